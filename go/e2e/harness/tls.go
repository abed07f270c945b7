//go:build e2e

package harness

import (
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"sync"
)

// localCertificate is the file of the one certificate that every server of httptest has.
var localCertificate = sync.OnceValue(func() string {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	file := Must(os.Create(Scratch + "/local.pem"))
	defer file.Close()
	Must(file.Write(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	return file.Name()
})

// TrustLocalServersEnv is the variable that makes cudaconf trust those servers.
func TrustLocalServersEnv() string { return "SSL_CERT_FILE=" + localCertificate() }

const OnlyLocalServers = "allow 127.0.0.1\nblock *\n"

// TrustLocalServers lets Bazel download from those servers, and from no other.
func (w *Workspace) TrustLocalServers() {
	store := w.Path("../trusted.p12")
	Succeeds(w.TB, exec.Command(Installed(w.TB, "bazel-7.7.1")+"/lib/jvm/bin/keytool", "-importcert", "-noprompt",
		"-file", localCertificate(), "-keystore", store, "-storepass", "public"))
	w.Write("downloader.cfg", OnlyLocalServers)
	w.Write(".bazelrc", w.Read(".bazelrc")+fmt.Sprintf(`
startup --host_jvm_args=-Djavax.net.ssl.trustStore=%s --host_jvm_args=-Djavax.net.ssl.trustStorePassword=public
common --experimental_downloader_config=%s
`, store, w.Path("downloader.cfg")))
}

func ChecksumOf(file string) string { return fmt.Sprintf("%x", sha256.Sum256(Must(os.ReadFile(file)))) }
