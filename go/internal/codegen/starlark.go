package codegen

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"cuda_configure/go/internal/backend"
	"cuda_configure/go/internal/backend/cuda/redist"
	"cuda_configure/go/internal/backend/registry"
	"cuda_configure/go/internal/base/address"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/jsonfile"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/repo"
	"cuda_configure/go/internal/repo/starlark"
	"cuda_configure/go/internal/settings"
)

func isList(variable *settings.Variable) bool {
	lists := []settings.Kind{settings.Paths, settings.Capabilities, settings.URLs, settings.Entries}
	return slices.Contains(lists, variable.Kind)
}

// generatedBzl returns the constants that the repository rules need before, or without, running cudaconf.
func generatedBzl() string {
	text := `"""` + notice + `"""` + "\n"
	define := func(name, value string) { text += "\n" + name + " = " + value + "\n" }
	var lists, withURLs []string
	for _, each := range registry.All {
		about := each.Describe()
		prefix := strings.ToUpper(about.Name)
		define(prefix+"_VARIABLES", starlark.Value(about.Declared))
		define(prefix+"_ATTRIBUTES", attributes(about.Settings))
		define(prefix+"_SWITCHES", starlark.Value(about.Switch.Names()))
		for _, variable := range about.Settings {
			if isList(variable) && !slices.Contains(lists, variable.Attribute) {
				lists = append(lists, variable.Attribute)
			}
			if variable.Kind == settings.URLs || variable.Kind == settings.Entries {
				withURLs = append(withURLs, variable.Name, variable.Attribute)
			}
		}
	}
	var libraries, addOns, tools []string
	for _, row := range redist.Libraries() {
		libraries = append(libraries, row.Name)
	}
	for _, row := range redist.AddOns() {
		addOns = append(addOns, row.Name)
	}
	for _, tool := range catalog.Tools {
		tools = append(tools, tool.Name)
	}
	switchWords := starlark.Dict{}
	for word, on := range settings.SwitchWords {
		switchWords[word] = on
	}
	define("PINNED_LIBRARIES", starlark.Value(libraries))
	define("PINNED_ADD_ONS", starlark.Value(addOns))
	define("PINNED_TOOLS", starlark.Value(tools))
	define("PIN_SETTINGS", starlark.Value(pinSettings()))
	define("LIST_ATTRIBUTES", starlark.Value(lists))
	define("SETTINGS_WITH_URLS", starlark.Value(withURLs))
	define("PUBLIC_PARAMETERS", starlark.Value(address.PublicParameters))
	define("WITHHELD", starlark.Value(settings.Withheld))
	define("WITHHELD_PREFIX", starlark.Value(settings.WithheldPrefix))
	define("SWITCH_WORDS", starlark.Value(switchWords))
	define("BYTE_ORDER_MARK", "\"\ufeff\"")
	return text
}

// pinSettings returns the variable of each attribute that decides what a pinned toolkit downloads.
func pinSettings() starlark.Dict {
	variables := append(redist.VersionSettings(), settings.Mirrors, settings.CrossTarget, settings.CrossCompiler)
	byAttribute := starlark.Dict{}
	for _, variable := range variables {
		byAttribute[variable.Attribute] = variable.Name
	}
	return byAttribute
}

// attributes returns a Starlark dictionary with a repository rule's attribute for each setting.
func attributes(variables []*settings.Variable) string {
	var lines strings.Builder
	for _, variable := range variables {
		kind := "string"
		if isList(variable) {
			kind = "string_list"
		} else if variable.Kind == settings.Switch {
			kind = "bool"
		}
		fmt.Fprintf(&lines, "    %s = attr.%s(doc = %s),\n", variable.Attribute, kind, starlark.Value(variable.Help()))
	}
	return "dict(\n" + lines.String() + ")"
}

// offPlans returns off.json, from which a repository rule writes a switched-off back end without running cudaconf.
// The other systems' substitutions hold only what differs from Linux's.
func offPlans(each backend.Backend) string {
	linux := each.Off(host.Linux)
	plans := map[host.OS]*repo.Plan{host.Linux: linux}
	for _, system := range []host.OS{host.Darwin, host.Windows} {
		plan := each.Off(system)
		maps.DeleteFunc(plan.Substitutions, func(key, value string) bool { return linux.Substitutions[key] == value })
		plans[system] = plan
	}
	return string(jsonfile.Encode(plans))
}
