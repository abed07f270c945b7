// Package address separates the URLs that users write from the logins and tokens in them.
package address

import (
	"errors"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// PublicParameters are the query parameters that only choose a file or its format. Any other may carry a token.
var PublicParameters = []string{"alt", "at", "dl", "download", "format", "inline", "raw", "ref", "ref_type"}

// Address is an http, https or file URL.
type Address struct {
	// URL has no login, no fragment and only public parameters. It is the only field that may be printed or stored.
	URL string
	// Login is nil if the URL has none.
	Login *url.Userinfo
	// Query is the original query, if it has parameters that were removed from URL.
	Query string
}

// String returns the public URL, so that formatting an Address shows no secret.
func (a Address) String() string { return a.URL }

// These errors do not quote the URL, because any part of a malformed URL may be a password.
var (
	errScheme    = errors.New("is not an http, https or file URL")
	errMalformed = errors.New("is a URL whose host, port or path cannot be read")
	errAmbiguous = errors.New("has an @ that may be in its login or in its path; " +
		"write %2F, %3F and %23 for /, ? and # in a login, and %40 for @ in a path")
)

// Parse splits a URL into its public part and its secrets.
func Parse(text string) (Address, error) {
	scheme, rest, isURL := strings.Cut(EscapeLogins(text), "://")
	scheme = strings.ToLower(scheme)
	if !isURL || !slices.Contains([]string{"http", "https", "file"}, scheme) {
		return Address{}, errScheme
	}
	end := strings.IndexAny(rest+"/", "/?#")
	authority, rest := rest[:end], rest[end:]
	if strings.Contains(rest, "@") && !isSurelyAHost(authority) {
		return Address{}, errAmbiguous
	}
	var parsed Address
	if at := strings.LastIndex(authority, "@"); at >= 0 {
		name, password, _ := strings.Cut(authority[:at], ":")
		parsed.Login, authority = url.UserPassword(unescape(name), unescape(password)), authority[at+1:]
	}
	rest, _, _ = strings.Cut(strings.ReplaceAll(rest, " ", "%20"), "#")
	path, query, _ := strings.Cut(rest, "?")
	parsed.URL = scheme + "://" + authority + path
	public := publicPart(query)
	if public != "" {
		parsed.URL += "?" + public
	}
	if public != query {
		parsed.Query = query
	}
	if checked, err := url.Parse(parsed.URL); err != nil || scheme != "file" && checked.Hostname() == "" {
		return Address{}, errMalformed
	}
	return parsed, nil
}

// isSurelyAHost reports whether the text before a URL's first slash must be a host. Otherwise it could be the first
// half of a login that contains a slash.
func isSurelyAHost(authority string) bool {
	host, _, err := net.SplitHostPort(authority)
	if err != nil {
		host = authority
	}
	isDomain := strings.Contains(authority, ".") && !strings.ContainsAny(authority, ":@")
	return isDomain || authority == "" || host == "localhost" || net.ParseIP(host) != nil
}

// unescape decodes percent escapes. Text with an invalid escape, such as "100%", is returned unchanged.
func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

func publicPart(query string) string {
	isSecret := func(parameter string) bool {
		name, _, _ := strings.Cut(parameter, "=")
		return !slices.Contains(PublicParameters, name)
	}
	return strings.Join(slices.DeleteFunc(strings.Split(query, "&"), isSecret), "&")
}

var (
	nameAndPassword = regexp.MustCompile(`://([^\s/?#:,;\[]*):([^\n@]*)@`)
	port            = regexp.MustCompile(`^[0-9]+[\s/?#,;"']`)
)

// EscapeLogins percent-encodes the passwords of the URLs in a text, so that a slash, comma or space in a password is
// not taken for a separator.
func EscapeLogins(text string) string {
	var escaped strings.Builder
	for {
		at := nameAndPassword.FindStringSubmatchIndex(text)
		if at == nil {
			return escaped.String() + text
		}
		start, end := at[4], at[5]
		escaped.WriteString(text[:start])
		if password := text[start:end]; port.MatchString(password) || strings.Contains(password, "://") {
			end = start
		}
		escaped.WriteString(url.PathEscape(unescape(text[start:end])))
		text = text[end:]
	}
}

var (
	checksumPrefix = regexp.MustCompile(`sha256[:=]`)
	secretSign     = regexp.MustCompile(`[@?=]|:[0-9]*[^/0-9]`)
)

// MayHoldSecret reports whether a text could contain a login or a token, even in a misspelt URL. Keep it in step with
// may_hold_secret in cuda/private/repo/secrets.bzl.
func MayHoldSecret(text string) bool {
	return secretSign.MatchString(checksumPrefix.ReplaceAllString(text, ""))
}
