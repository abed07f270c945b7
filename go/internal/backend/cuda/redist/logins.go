package redist

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/address"
	"cuda_configure/go/internal/settings"
)

// Logins holds the user's passwords and tokens. All other URLs in this package have none, so they may be printed or
// stored.
type Logins struct {
	// addresses holds the listed archives' URLs, and then the mirrors' from longest to shortest, so that the most
	// specific matches first.
	addresses []address.Address
	netrcFile string
	netrc     map[string]netrcEntry
}

// NewLogins collects the secrets from the URLs in the settings, and from the user's .netrc.
func NewLogins(s *settings.Settings) *Logins {
	logins := &Logins{netrcFile: filepath.Join(s.Raw("HOME"), ".netrc")}
	if named := s.Raw("NETRC"); named != "" {
		logins.netrcFile = s.Absolute(named)
	}
	text, _ := os.ReadFile(logins.netrcFile) // The file is optional. The error for a 401 names it.
	logins.netrc = parseNetrc(string(text))
	for _, word := range slices.Concat(s.Get(settings.PinnedArchives).Entries...) {
		if archive, err := address.Parse(word); err == nil {
			logins.addresses = append(logins.addresses, archive)
		}
	}
	mirrors := slices.Clone(s.Get(settings.Mirrors).Addresses)
	slices.SortStableFunc(mirrors, func(a, b address.Address) int { return len(b.URL) - len(a.URL) })
	logins.addresses = append(logins.addresses, mirrors...)
	return logins
}

// secretsFor returns the address, with its secrets, of the listed archive or mirror that a public URL came from.
func (l *Logins) secretsFor(public string) address.Address {
	for _, written := range l.addresses {
		directory, _ := splitMirror(written.URL)
		hasSecret := written.Login != nil || written.Query != ""
		if hasSecret && (written.URL == public || strings.HasPrefix(public, directory+"/")) {
			return written
		}
	}
	return address.Address{}
}

// authorization returns the Authorization header for a URL, or "".
func (l *Logins) authorization(public string) string {
	if login := l.secretsFor(public).Login; login != nil {
		password, _ := login.Password()
		return basicAuth(login.Username(), password)
	}
	parsed, err := url.Parse(public)
	if err != nil || parsed.Scheme == "file" {
		return ""
	}
	entry, isListed := l.netrc[strings.ToLower(parsed.Hostname())]
	if !isListed {
		entry = l.netrc[anyHost]
	}
	return entry.authorization()
}

// AuthorizationHeaders returns the Authorization header of each URL that needs one. Bazel prints the URLs that it
// downloads, so a token from a query is sent as a bearer token instead.
func (l *Logins) AuthorizationHeaders(urls []string) map[string]string {
	headers := map[string]string{}
	for _, public := range urls {
		written := l.secretsFor(public)
		query, _ := url.ParseQuery(strings.ReplaceAll(written.Query, "+", "%2B"))
		token := cmp.Or(query.Get("access_token"), query.Get("private_token"), query.Get("token"))
		if token != "" && written.Login == nil {
			headers[public] = "Bearer " + strings.TrimSpace(token)
		} else if header := l.authorization(public); header != "" {
			headers[public] = header
		}
	}
	return headers
}

func basicAuth(name, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(name+":"+password))
}
