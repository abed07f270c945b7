package hostcc

import (
	"os"
	"slices"
	"sort"
	"strings"

	"cuda_configure/go/internal/base/host"
)

// mostVariables is how many a compiler may need, beyond those that every action has.
const mostVariables = 8

func isInEveryAction(entry string) bool {
	return strings.HasPrefix(entry, "PATH=") || strings.HasPrefix(entry, "TMPDIR=")
}

// runAsAnAction runs a compiler with only the variables that a build gives it, and some more.
// The directory is the root, so that no answer names the workspace.
func (p *Prober) runAsAnAction(program string, more []string, args ...string) (string, error) {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool { return !isInEveryAction(entry) })
	return p.host.Run(host.Command{
		Program: program, Args: args, Dir: "/", Env: append(env, more...), ReplaceEnv: true,
		Cacheable: len(more) == 0, // The user's variables may hold secrets.
	})
}

// neededVariables returns the fewest of the user's variables with which a compiler runs, as NAME=value.
// It returns none if no choice of them helps.
func (p *Prober) neededVariables(program string) []string {
	runsWith := func(entries ...[]string) bool {
		_, err := p.runAsAnAction(program, slices.Concat(entries...), "-E", "-x", "c++", os.DevNull)
		return err == nil
	}
	candidates := slices.DeleteFunc(os.Environ(), isInEveryAction)
	slices.Sort(candidates)
	if !runsWith(candidates) {
		return nil
	}
	var needed []string
	for len(needed) <= mostVariables {
		// The last of the shortest list that is enough must be needed.
		enough := sort.Search(len(candidates), func(count int) bool { return runsWith(needed, candidates[:count]) })
		if enough == 0 {
			return needed
		}
		needed, candidates = append(needed, candidates[enough-1]), candidates[:enough-1]
	}
	return nil
}

// variablesOf returns what neededVariables found for a compiler that did not run without them.
func (p *Prober) variablesOf(program string) []string {
	stored, _ := p.variables.Load(program)
	entries, _ := stored.([]string)
	return entries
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
