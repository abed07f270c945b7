package catalog

import "cuda_configure/go/internal/base/version"

// These functions are the values of Component.Suffix: NVIDIA's rules for the version in each library's soname.

func runtimeSuffix(cuda, _ version.V) version.V {
	switch {
	case cuda.AtLeast(12):
		return cuda.First(1)
	case cuda.AtLeast(11):
		return version.V{11, 0}
	}
	return cuda
}

func releaseSuffix(cuda, _ version.V) version.V {
	if cuda.AtLeast(12) {
		return cuda.First(1)
	}
	return cuda
}

func nvrtcSuffix(cuda, own version.V) version.V {
	if cuda.Major() == 11 && cuda.AtLeast(11, 2) {
		return version.V{11, 2}
	}
	return releaseSuffix(cuda, own)
}

func mathSuffix(cuda, own version.V) version.V {
	switch {
	case cuda.AtLeast(11):
		return own.First(1)
	case cuda.AtLeast(10, 1):
		return version.V{10}
	}
	return cuda
}

func ownSuffix(_, own version.V) version.V { return own.First(1) }
