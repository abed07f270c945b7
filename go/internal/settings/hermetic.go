package settings

import "slices"

// These variables have their meaning only with HermeticRepositories.
const (
	// LocalToolkitPath is a name of ToolkitPath that then beats a pin.
	LocalToolkitPath = "LOCAL_CUDA_PATH"
	// hermeticCcToolchain then says whether the C++ toolchain is kept. It is on by default.
	hermeticCcToolchain = "USE_HERMETIC_CC_TOOLCHAIN"
)

// IsLocal reports whether a path was given by the hermetic generation's name, such as LOCAL_CUDNN_PATH, and has that
// generation's meaning: it beats a pin.
func (s *Settings) IsLocal(path *Variable) bool {
	return s.Get(HermeticRepositories).On && slices.Contains(path.Aliases, s.Get(path).Source)
}

// PrefersLocalToolkit reports whether an installed toolkit is used even if one is pinned.
func (s *Settings) PrefersLocalToolkit() bool { return s.input.PrefersLocalToolkit }
