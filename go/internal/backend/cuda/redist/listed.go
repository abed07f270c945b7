package redist

// This file parses the attribute hermetic_archives (CUDA_REDIST_ARCHIVES), in which users list add-ons' archives by
// URL.

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/address"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/settings"
)

// listedArchive is one entry of that list.
type listedArchive struct {
	row     *catalog.Component
	release version.V
	// cuda is the major release of CUDA that the archive is for, or nil for any.
	cuda     version.V
	platform string
	archive  Archive
}

var (
	checksumWord  = regexp.MustCompile(`^(?:sha256[:=])?([0-9a-f]{64})$`)
	cudaWord      = regexp.MustCompile(`^cu(?:da)?([0-9]+)$`)
	platformWords = map[string]string{
		X86: X86, "x86_64": X86, SBSA: SBSA, "sbsa": SBSA, Jetson: Jetson, "jetson": Jetson,
	}
)

func entrySyntax(name string) string { return fmt.Sprintf(`"%s VERSION URL SHA256"`, name) }

// parseListed parses an entry: an add-on's name, and then the other words in any order.
func parseListed(s *settings.Settings, words []string) (listedArchive, error) {
	value := s.Get(settings.PinnedArchives)
	quote := func(i int) string { return value.Quote(words[i], fmt.Sprintf("its word %d", i+1)) }
	entry := listedArchive{row: catalog.Named(strings.ToLower(words[0])), platform: X86}
	if !slices.Contains(AddOns(), entry.row) {
		var names []string
		for _, row := range AddOns() {
			names = append(names, row.Name)
		}
		return entry, fmt.Errorf("%s is not one of %s", quote(0), strings.Join(names, ", "))
	}
	kinds := map[string]bool{}
	for i := 1; i < len(words); i++ {
		kind, err := entry.read(s, words[i])
		if err != nil {
			return entry, fmt.Errorf("%s %w", quote(i), err)
		}
		if kinds[kind] {
			return entry, fmt.Errorf("%s is its second %s", quote(i), kind)
		}
		kinds[kind] = true
	}
	switch {
	case entry.release == nil:
		return entry, errors.New("it has no version")
	case entry.archive.URL == "":
		return entry, errors.New("it has no URL")
	case entry.archive.SHA256 == "":
		return entry, errors.New("it has no sha256")
	}
	return entry, entry.archive.check()
}

// read stores one word in the field that its form indicates, and returns that field's name for messages.
func (g *listedArchive) read(s *settings.Settings, word string) (kind string, err error) {
	lower := strings.ToLower(word)
	switch {
	case strings.Contains(word, "://"):
		return "URL", g.readURL(word)
	case checksumWord.MatchString(lower):
		return "sha256", g.readChecksum(lower)
	case cudaWord.MatchString(lower):
		g.cuda = version.OrUnknown(cudaWord.FindStringSubmatch(lower)[1])
		return "major of CUDA", nil
	case platformWords[lower] != "":
		g.platform = platformWords[lower]
		return "platform", nil
	case version.OrUnknown(word) != nil:
		g.release = version.OrUnknown(word)
		return "version", nil
	case s.FileURL(word) != "":
		g.archive.URL = s.FileURL(word)
		return "URL", nil
	}
	return "", errors.New("is not a version, URL, existing file, sha256, CUDA major version or platform")
}

// readURL also accepts a checksum after #, as package indexes write it.
func (g *listedArchive) readURL(word string) error {
	parsed, err := address.Parse(word)
	g.archive.URL = parsed.URL
	if _, fragment, _ := strings.Cut(word, "#"); err == nil && fragment != "" {
		return g.readChecksum(strings.ToLower(fragment))
	}
	return err
}

// readChecksum rejects other algorithms and conflicting checksums, which would otherwise go unverified.
func (g *listedArchive) readChecksum(text string) error {
	match := checksumWord.FindStringSubmatch(text)
	switch {
	case match == nil:
		return errors.New("has something other than sha256=SHA256 after its #")
	case g.archive.SHA256 != "" && g.archive.SHA256 != match[1]:
		return errors.New("has a different sha256 from an earlier word")
	}
	g.archive.SHA256 = match[1]
	return nil
}

// listedPackages returns the listed packages that match the pinned versions, keyed by catalog row.
func listedPackages(s *settings.Settings, cuda version.V) (map[*catalog.Component]Package, *diag.Diagnostic) {
	value := s.Get(settings.PinnedArchives)
	packages := map[*catalog.Component]Package{}
	for i, words := range value.Entries {
		entry, err := parseListed(s, words)
		if err != nil {
			const fix = "Write %s, and if needed a major such as cuda12 and one of x86_64, sbsa and jetson."
			which := value.Quote(strings.Join(words, " "), fmt.Sprint("number ", i+1))
			return nil, diag.New(diag.BadSetting, "%s has the entry %s: %v.", value.Source, which, err).
				WithFix(fix, entrySyntax("nccl"))
		}
		if !entry.cuda.Matches(cuda) || !entry.release.Matches(s.GetNamed(entry.row.PinSetting).Version) {
			continue
		}
		listed, isListed := packages[entry.row]
		if !isListed {
			listed = Package{Version: entry.release, Archives: map[string]Archive{}}
			packages[entry.row] = listed
		}
		if !slices.Equal(listed.Version, entry.release) {
			const format = "%s has both %s and %s of %s."
			return nil, diag.New(diag.BadSetting, format, value.Source, listed.Version, entry.release, entry.row.Title).
				WithFix("Choose one with %s.", entry.row.PinSetting)
		}
		if first, isFurther := listed.Archives[entry.platform]; isFurther {
			first.Extra = append(first.Extra, entry.archive)
			entry.archive = first
		}
		listed.Archives[entry.platform] = entry.archive
	}
	return packages, nil
}
