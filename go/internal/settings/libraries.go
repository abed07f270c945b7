package settings

import (
	"slices"
	"strings"

	"cuda_configure/go/internal/cuda/catalog"
)

func init() {
	for _, row := range catalog.Components {
		DefineForLibrary(row)
	}
}

// withLocalPath lists the libraries for which XLA also reads LOCAL_NAME_PATH.
var withLocalPath = []string{"cudnn", "nccl", "nvshmem"}

// DefineForLibrary defines the settings that a row of the catalog names, where the names follow the usual patterns.
// A setting with any other name needs a row in table.go.
func DefineForLibrary(row *catalog.Component) {
	upper := strings.ToUpper(row.Name)
	path := upper + "_INSTALL_PATH"
	if slices.Contains(row.PathSettings, path) && Named(path) == nil {
		variable := define(Variable{Name: path, Attribute: row.Name + "_path", Kind: Paths,
			Doc:     "The prefix of " + row.Title + ", or its library or include directory. Nowhere else is searched.",
			Default: "[searched for](detection.md#search-order)"})
		if slices.Contains(withLocalPath, row.Name) {
			variable.Aliases = []string{"LOCAL_" + upper + "_PATH"}
		}
		otherToolsVariables = append(otherToolsVariables, upper+"_VERSION")
		if !slices.Contains(AddOnHints, upper+"_ROOT") {
			AddOnHints = slices.Insert(AddOnHints, len(AddOnHints)-1, upper+"_ROOT") // LD_LIBRARY_PATH stays last.
		}
	}
	if row.VersionSetting == "TF_"+upper+"_VERSION" {
		versionOf(row.VersionSetting, row.Name+"_version", row.Title)
	}
	if row.PinSetting == "HERMETIC_"+upper+"_VERSION" {
		define(Variable{Name: row.PinSetting, Attribute: "hermetic_" + row.Name + "_version", Kind: Version,
			Doc:     "The " + row.Title + " release to download with a pinned toolkit.",
			Default: "that of `lock_file` or `hermetic_archives`, else none"})
	}
}

// Named returns the setting that a row of the catalog names. It returns nil for an empty or unknown name.
func Named(name string) *Variable {
	for _, variable := range Variables {
		if name != "" && variable.Name == name {
			return variable
		}
	}
	return nil
}

// GetNamed is Get for a setting that a row of the catalog names.
func (s *Settings) GetNamed(name string) Value { return s.Get(Named(name)) }
