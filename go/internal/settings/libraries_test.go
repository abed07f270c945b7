package settings

import (
	"slices"
	"testing"

	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/fixture"
)

// undefinedSettings returns the names in a row that are not settings of the kind that the row needs.
func undefinedSettings(row *catalog.Component) []string {
	isValid := func(kind Kind) func(string) bool {
		return func(name string) bool { return name == "" || Named(name) != nil && Named(name).Kind == kind }
	}
	paths := slices.DeleteFunc(slices.Clone(row.PathSettings), isValid(Paths))
	return append(paths, slices.DeleteFunc([]string{row.VersionSetting, row.PinSetting}, isValid(Version))...)
}

func TestEverySettingThatTheCatalogNamesIsDefined(t *testing.T) {
	for _, row := range catalog.Components {
		if names := undefinedSettings(row); len(names) > 0 {
			t.Errorf("the row %s names %q: use the patterns of DefineForLibrary, or add to table.go", row.Name, names)
		}
	}
}

func TestAMisspeltSettingInTheCatalogIsNotDefined(t *testing.T) {
	row := &catalog.Component{
		Name: "cuwidget", PathSettings: []string{"CUWIGDET_INSTALL_PATH"}, VersionSetting: "TF_CUWIDGET_VERSON",
		PinSetting: "CUDA_HOME",
	}
	DefineForLibrary(row)
	fixture.Equal(t, "the undefined settings", undefinedSettings(row),
		[]string{"CUWIGDET_INSTALL_PATH", "TF_CUWIDGET_VERSON", "CUDA_HOME"})
}
