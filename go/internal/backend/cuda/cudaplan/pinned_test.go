package cudaplan

import (
	"slices"
	"testing"

	"cuda_configure/go/internal/backend/cuda/configure"
	"cuda_configure/go/internal/backend/cuda/redist"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/fixture"
)

func samplePin() *configure.Pinned {
	lock := &redist.Lock{
		Cuda:     version.V{12, 4, 1},
		AddOns:   map[string]version.V{"cudnn": {9, 1, 0}},
		Packages: map[string]redist.Package{},
	}
	archives := map[string]redist.Archive{redist.X86: {}, redist.SBSA: {}}
	for name, release := range map[string]version.V{"libcublas": {12, 4, 5}, "cudnn": {9, 1, 0}} {
		lock.Packages[name] = redist.Package{Version: release, Archives: archives}
	}
	return &configure.Pinned{Lock: lock, Archives: "/archives", CrossArchives: "/for_arm"}
}

func planPinned(t *testing.T, variables string) planned {
	machine := host.New(host.Linux, fixture.Build(t, "archives/cuda_cudart: toolkit 12.4").Root)
	c := configureWith(machine, inputOf(variables), configure.Options{Pinned: samplePin()})
	return newPlanned(t, machine, New(c, "main", ""))
}

func planLibrary(t *testing.T, name, files string) planned {
	machine := host.New(host.Linux, fixture.Build(t, "in archives/"+name+files).Root)
	return newPlanned(t, machine, Library(configure.RunLibrary(machine, samplePin(), name, redist.X86), name, "main"))
}

func TestAPinnedLibraryIsFetchedOnlyForItsUsers(t *testing.T) {
	p := planPinned(t, "")
	for _, target := range []string{"cublas", "cublasLt", "cublas_static", "cublas_headers", "cublas_own_headers"} {
		p.expect(target, "actual", "@main_cublas//cuda:"+target)
		p.expect(target, "tags", "manual")
	}
	fixture.Equal(t, "cuDNN's file", p.Substitutions["%{cudnn_lib}"], "libcudnn.so.9")
	fixture.Equal(t, "whether cuda_headers has cuDNN's",
		slices.Contains(p.list("installed_headers"), ":cudnn_own_headers"), true)
	planPinned(t, "CUDA_CROSS_TARGET=sbsa").expect("cublas", "actual",
		defaultCondition+" @main_cublas//cuda:cublas "+crossCondition+" @main_cublas_aarch64//cuda:cublas")
}

func TestALibraryRepositoryHasEveryTargetThatTheMainOneAliases(t *testing.T) {
	p := planLibrary(t, "cublas", `
include/cublas_api.h: version CUBLAS_VER 12.4.5
lib/lib{cublas,cublasLt}.so.12: soname
lib/lib{cublas,cublasLt}_static.a`)
	p.expectNoDanglingLabels()
	var aliases []string
	for name, target := range planPinned(t, "").targets {
		if slices.Contains(target.Attributes["actual"], "@main_cublas//cuda:"+name) {
			aliases = append(aliases, name)
		}
	}
	slices.Sort(aliases)
	fixture.Equal(t, "the targets", sortedKeys(p.targets), aliases)
	p.expect("cublas", "deps", ":cublas_own_headers :cublasLt")
	p.expect("cublas_static", "deps", ":cublas_own_headers :cublasLt_static @main//cuda:culibos @main//cuda:cudart")
	p.expect("cublas_own_headers", "deps", "@main//cuda:cudart_own_headers")
	p.expect("cublas_headers", "deps", ":cublas_own_headers @main//cuda:cuda_config")
}

func TestALibraryOpensOthersThroughTheMainRepository(t *testing.T) {
	p := planLibrary(t, "cudnn", "\ninclude/cudnn.h: version CUDNN 9.1.0\nlib/libcudnn.so.9: soname")
	p.expectNoDanglingLabels()
	p.expect("cudnn", "opens", "@main//cuda:cublas")
}

func TestALibraryWithAnEmptyArchiveFailsWhenItIsBuilt(t *testing.T) {
	p := planLibrary(t, "cublas", "\nLICENSE")
	p.expectNoDanglingLabels()
	fixture.Contains(t, "the problem", p.text("cublas_own_headers", "problem"), "cuBLAS was not found")
}
