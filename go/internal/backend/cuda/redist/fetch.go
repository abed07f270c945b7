package redist

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/jsonfile"
)

// AnswerTime is how long a mirror may take to start answering, and to send a manifest.
const AnswerTime = 30 * time.Second

// Client fetches for `cudaconf lock`. Builds use Bazel's downloader, but for the manifests of plain http mirrors.
type Client struct{ transport *http.Transport }

// NewClient returns a client for http, https and file URLs.
func NewClient() Client {
	transport := &http.Transport{
		Proxy:                 http.ProxyFromEnvironment,
		ResponseHeaderTimeout: AnswerTime,
		TLSHandshakeTimeout:   AnswerTime,
	}
	transport.RegisterProtocol("file", http.NewFileTransport(http.Dir("/")))
	return Client{transport}
}

// first hands the first answer of some URLs to use. Otherwise it says what each did.
func (c Client) first(method string, urls []string, limit time.Duration, use func(io.Reader) error) (string, []string) {
	var failures []string
	for _, url := range urls {
		err := c.ask(method, url, limit, use)
		if err == nil {
			return url, nil
		}
		failures = append(failures, url+": "+err.Error())
	}
	return "", failures
}

func (c Client) ask(method, url string, limit time.Duration, use func(io.Reader) error) error {
	request, err := http.NewRequest(method, url, nil)
	if err != nil {
		return err
	}
	client := http.Client{Transport: c.transport, Timeout: limit}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	return use(response.Body)
}

// Manifest serves as the reader of NewLock.
func (c Client) Manifest(m Manifest) (data []byte, source string, problem *diag.Diagnostic) {
	source, failures := c.first(http.MethodGet, m.URLs, AnswerTime, func(body io.Reader) (err error) {
		data, err = jsonfile.ReadAll(body)
		return err
	})
	if failures != nil {
		return nil, "", m.unknown().Looked("it", failures)
	}
	return data, source, nil
}

// Downloaded returns a reader for NewLock that takes what Bazel put in a directory, and asks only plain http
// mirrors itself.
func (c Client) Downloaded(dir string) func(Manifest) ([]byte, string, *diag.Diagnostic) {
	return func(m Manifest) ([]byte, string, *diag.Diagnostic) {
		data, problem := jsonfile.Load(filepath.Join(dir, m.Product+".json"), "manifest")
		if problem == nil && len(data) > 0 {
			return data, strings.Join(m.URLs, " or "), nil
		}
		isForBazel := func(url string) bool { return !strings.HasPrefix(url, "http://") }
		plain := m
		plain.URLs = slices.DeleteFunc(slices.Clone(m.URLs), isForBazel)
		data, source, problem := c.Manifest(plain)
		if problem == nil && source != "" {
			return data, source, nil
		}
		return nil, "", m.unknown()
	}
}

// Check makes sure that a mirror has an archive and, if asked to download it, that its checksum holds.
func (c Client) Check(d Download, download bool) *diag.Diagnostic {
	method, actual := http.MethodHead, d.SHA256
	if download {
		method = http.MethodGet
	}
	url, failures := c.first(method, d.URLs, 0, func(body io.Reader) error {
		sum := sha256.New()
		_, err := io.Copy(sum, body)
		if download {
			actual = hex.EncodeToString(sum.Sum(nil))
		}
		return err
	})
	switch {
	case failures != nil:
		return diag.New(diag.ArchiveNotFound, "The manifest names an archive of %s that no mirror has.", d.Directory).
			Looked("it", failures).
			WithFix("Add it to the mirror, or name another in CUDA_REDIST_MIRRORS.")
	case actual != d.SHA256:
		const format = "%s has the sha256 %s, but the manifest says %s."
		return diag.New(diag.WrongChecksum, format, url, actual, d.SHA256).WithFix(repairMirror)
	}
	return nil
}
