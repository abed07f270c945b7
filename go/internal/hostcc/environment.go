package hostcc

import (
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"
)

// maxVariables limits how many variables a compiler may need besides PATH and TMPDIR.
const maxVariables = 8

func isInEveryAction(entry string) bool {
	return strings.HasPrefix(entry, "PATH=") || strings.HasPrefix(entry, "TMPDIR=")
}

// neededVariables returns the fewest of the user's variables with which a compiler runs, as NAME=value.
// It returns nil if the compiler fails even with all of the user's variables.
func (p *Prober) neededVariables(program string) []string {
	runsWith := func(entries ...[]string) bool {
		_, err := p.runWith(slices.Concat(entries...), program, "-E", "-x", "c++", os.DevNull)
		return err == nil
	}
	candidates := slices.DeleteFunc(os.Environ(), isInEveryAction)
	slices.Sort(candidates)
	if !runsWith(candidates) {
		return nil
	}
	var needed []string
	for len(needed) <= maxVariables {
		// Find the shortest prefix of the candidates that is enough. Its last variable must be needed.
		enough := sort.Search(len(candidates), func(count int) bool { return runsWith(needed, candidates[:count]) })
		if enough == 0 {
			return needed
		}
		needed, candidates = append(needed, candidates[enough-1]), candidates[:enough-1]
	}
	return nil
}

// variablesOf returns what neededVariables found for a compiler, or nil if the compiler needs none.
func (p *Prober) variablesOf(program string) []string {
	stored, _ := p.variables.Load(program)
	entries, _ := stored.([]string)
	return entries
}

// MayBeSecret reports whether the value of a variable that a compiler needs could be a licence key or a login. Only a
// list of existing absolute paths is known not to be.
func MayBeSecret(value string) bool {
	return slices.ContainsFunc(filepath.SplitList(value), func(item string) bool {
		_, err := os.Stat(item)
		return item != "" && (err != nil || !filepath.IsAbs(item))
	})
}

func byName(entries []string) map[string]string {
	if len(entries) == 0 {
		return nil
	}
	values := map[string]string{}
	for _, entry := range entries {
		name, value, _ := strings.Cut(entry, "=")
		values[name] = value
	}
	return values
}
