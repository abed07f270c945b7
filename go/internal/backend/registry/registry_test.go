package registry

import (
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cuda_configure/go/internal/backend"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/fixture"
	"cuda_configure/go/internal/settings"
)

// These tests check every back end against the contract of package backend.

// installs has a tree for each back end.
var installs = map[string]string{
	"cuda": "usr/local/cuda: toolkit 12.4",
	"sycl": "opt/intel/oneapi/{bin/icpx,lib/libsycl.so}",
}

func configure(t *testing.T, each backend.Backend, tree string, variables map[string]string) backend.Configuration {
	machine := host.New(host.Linux, fixture.Build(t, tree).Root)
	return each.Configure(backend.Request{Machine: machine, Input: settings.Input{Variables: variables}})
}

func TestEverySettingIsDeclared(t *testing.T) {
	for _, each := range All {
		description := each.Describe()
		if !slices.Contains(description.Settings, description.Switch) {
			t.Errorf("%s's switch is not one of its settings", description.Title)
		}
		names := slices.Clone(description.Hints)
		for _, variable := range description.Settings {
			names = append(names, variable.Names()...)
		}
		for _, name := range names {
			if !slices.Contains(description.Declared, name) {
				t.Errorf("%s would not refetch %s", name, description.Title)
			}
		}
	}
}

func TestTheSameTemplatesLoadWhenOffFailedOrConfigured(t *testing.T) {
	for _, each := range All {
		name := each.Describe().Name
		off := each.Off(host.Linux)
		if len(off.Links) > 0 {
			t.Errorf("%s is off, and links %v", name, off.Links)
		}
		offKeys := slices.Sorted(maps.Keys(off.Substitutions))
		for tree, fails := range map[string]bool{installs[name]: false, "empty/": true} {
			c := configure(t, each, tree, nil)
			if c.Failed() != fails || (len(c.Errors()) > 0) != fails {
				t.Errorf("%s in %q: failed is %v, with the errors %q", name, tree, c.Failed(), c.Errors())
			}
			difference := cmp.Diff(offKeys, slices.Sorted(maps.Keys(c.Plan().Substitutions)))
			if difference != "" {
				t.Errorf("%s in %q has other keys than when off:\n%s", name, tree, difference)
			}
		}
	}
}

func TestAMistakeAffectsOnlyItsOwnBackend(t *testing.T) {
	for _, mistaken := range All {
		variables := map[string]string{mistaken.Describe().Switch.Name: "maybe"}
		for _, each := range All {
			c := configure(t, each, installs[each.Describe().Name], variables)
			if c.Failed() != (each == mistaken) {
				t.Errorf("with %v, %s has the errors %q", variables, each.Describe().Title, c.Errors())
			}
		}
	}
}

func TestNoTwoBackendsShareAKeyOfTheReport(t *testing.T) {
	taken := map[string]bool{"release": true, "healthy": true, "problems": true, "bazelrc": true}
	for _, each := range All {
		name := each.Describe().Name
		for key := range configure(t, each, installs[name], nil).Examine().Facts {
			if taken[key] {
				t.Errorf("%s uses the key %q, which is taken", name, key)
			}
			taken[key] = true
		}
	}
}
