//go:build e2e

// This file makes Bazel and cudaconf trust the tests' https servers.

package harness

import (
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"testing"
)

// localCertificate returns a file with the certificate that all servers of httptest share.
func localCertificate(t testing.TB) string {
	server, file := httptest.NewTLSServer(nil), Scratch+"/local.pem"
	defer server.Close()
	WriteFile(t, file, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	return file
}

// TrustLocalServersEnv returns the variable that makes a Go program trust the servers of httptest.
func TrustLocalServersEnv(t testing.TB) string { return "SSL_CERT_FILE=" + localCertificate(t) }

// OnlyLocalServers is a configuration of Bazel's downloader.
const OnlyLocalServers = "allow 127.0.0.1\nblock *\n"

// TrustLocalServers lets Bazel download from the servers of httptest, and from no other.
func (w *Workspace) TrustLocalServers() {
	store := w.Path("../trusted.p12")
	Run(w.TB, Installed(w.TB, "bazel-7.7.1")+"/lib/jvm/bin/keytool", "-importcert", "-noprompt",
		"-file", localCertificate(w), "-keystore", store, "-storepass", "public")
	w.Write("downloader.cfg", OnlyLocalServers)
	w.Write(".bazelrc", w.Read(".bazelrc")+fmt.Sprintf(`
startup --host_jvm_args=-Djavax.net.ssl.trustStore=%s --host_jvm_args=-Djavax.net.ssl.trustStorePassword=public
common --experimental_downloader_config=%s
`, store, w.Path("downloader.cfg")))
}
