package redist

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/jsonfile"
	"cuda_configure/go/internal/settings"
)

// Client downloads manifests and archives for `cudaconf lock`. Builds use BazelDownloader instead.
type Client struct {
	// IdleTimeout is how long a mirror may send nothing. Progress is reported every third of this time.
	IdleTimeout time.Duration
	// Progress receives messages about the archives being verified.
	Progress io.Writer

	transport *http.Transport
	logins    *Logins
}

// NewClient returns a client for http, https and file URLs, with the user's logins.
func NewClient(s *settings.Settings) *Client {
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableCompression: true}
	transport.RegisterProtocol("file", http.NewFileTransport(http.Dir("/")))
	return &Client{
		IdleTimeout: 30 * time.Second,
		Progress:    io.Discard,
		transport:   transport,
		logins:      NewLogins(s),
	}
}

// RoundTrip adds logins and tokens at the last moment, so that the URLs in the errors of net/http contain none. After a
// redirect to another server, it sends only that host's own entry of .netrc.
func (c *Client) RoundTrip(request *http.Request) (*http.Response, error) {
	first := request
	for first.Response != nil {
		first = first.Response.Request
	}
	sent := request.Clone(request.Context())
	if query := c.logins.secretsFor(first.URL.String()).Query; query != "" && request == first {
		sent.URL.RawQuery = query
	}
	header := c.logins.netrc[strings.ToLower(request.URL.Hostname())].authorization()
	if request.URL.Scheme == first.URL.Scheme && request.URL.Host == first.URL.Host {
		header = c.logins.authorization(first.URL.String())
	}
	if header != "" {
		sent.Header.Set("Authorization", header)
	}
	response, err := c.transport.RoundTrip(sent)
	if err != nil {
		return nil, withoutProxyAddress(err)
	}
	response.Request = request
	if _, err := response.Location(); err != nil && !errors.Is(err, http.ErrNoLocation) {
		response.Body.Close()
		return nil, errors.New("it redirects to a URL that cannot be read") // net/http would quote it.
	}
	if response.StatusCode == http.StatusUnauthorized && header == "" {
		const format = " (%s has no password for `machine %s`)"
		response.Status += fmt.Sprintf(format, c.logins.netrcFile, request.URL.Hostname())
	}
	return response, nil
}

// withoutProxyAddress hides the proxy's host, which may be part of a password if the proxy variable is misspelt.
func withoutProxyAddress(err error) error {
	if failure := (*net.OpError)(nil); errors.As(err, &failure) && failure.Op == "proxyconnect" {
		return errors.New("the proxy of HTTPS_PROXY or HTTP_PROXY could not be reached")
	}
	return err
}

// statusError is an HTTP status other than 200. A 404 matches fs.ErrNotExist.
type statusError struct{ *http.Response }

func (e statusError) Error() string { return e.Status }

func (e statusError) Is(target error) bool {
	return target == fs.ErrNotExist && e.StatusCode == http.StatusNotFound
}

// progressReader reports the size of each read.
type progressReader struct {
	io.Reader
	arrived func(bytes int)
}

func (b progressReader) Read(into []byte) (int, error) {
	count, err := b.Reader.Read(into)
	b.arrived(count)
	return count, err
}

// get passes the response's body to use. It fails if the mirror sends nothing for IdleTimeout.
func (c *Client) get(address string, use func(body io.Reader) error) error {
	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	silence := time.AfterFunc(c.IdleTimeout, func() { cancel(fmt.Errorf("it sent nothing for %v", c.IdleTimeout)) })
	defer silence.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	response, err := (&http.Client{Transport: c}).Do(request)
	if ofURL := (*url.Error)(nil); errors.As(err, &ofURL) {
		return cmp.Or(context.Cause(ctx), ofURL.Err) // The caller names the URL.
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return statusError{response}
	}
	if err := use(progressReader{response.Body, func(int) { silence.Reset(c.IdleTimeout) }}); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return nil
}

// Manifest is a FetchFunc.
func (c *Client) Manifest(address string) (data []byte, err error) {
	err = c.get(address, func(body io.Reader) (err error) {
		data, err = jsonfile.ReadAll(body)
		return err
	})
	return data, err
}

var errOtherChecksum = errors.New("its sha256 is")

func (c *Client) verify(d Download, body io.Reader) error {
	fmt.Fprintf(c.Progress, "Verifying %s\n", d.File)
	total, reported := 0, time.Now()
	report := func(bytes int) {
		total += bytes
		if time.Since(reported) > c.IdleTimeout/3 {
			fmt.Fprintf(c.Progress, "  %d MiB so far\n", total>>20)
			reported = time.Now()
		}
	}
	sum := sha256.New()
	if _, err := io.Copy(sum, progressReader{body, report}); err != nil {
		return err
	}
	if actual := hex.EncodeToString(sum.Sum(nil)); actual != d.SHA256 {
		return fmt.Errorf("%w %s", errOtherChecksum, actual)
	}
	return nil
}

// Check confirms that a mirror has an archive. If download is set, it also verifies the checksum.
func (c *Client) Check(d Download, download bool) *diag.Diagnostic {
	var failures []string
	sawOtherChecksum := false
	for _, address := range d.URLs {
		// Some mirrors refuse HEAD, so the download is started either way.
		err := c.get(address, func(body io.Reader) error {
			if !download {
				return nil
			}
			return c.verify(d, body)
		})
		if err == nil && sawOtherChecksum {
			return diag.New(diag.MirrorPassedOver, "Only a later mirror has the right %s.", d.File).
				Looked("it", failures)
		}
		if err == nil {
			return nil
		}
		failures = append(failures, address+": "+err.Error())
		sawOtherChecksum = sawOtherChecksum || errors.Is(err, errOtherChecksum)
	}
	if sawOtherChecksum {
		return diag.New(diag.WrongChecksum, "No mirror has %s with the sha256 %s.", d.File, d.SHA256).
			Looked("it", failures).WithFix("If you wrote that sha256, check it. " + mirrorAdvice)
	}
	return diag.New(diag.ArchiveNotFound, "No mirror served %s.", d.File).Looked("it", failures).
		WithFix(loginAdvice + mirrorAdvice)
}
