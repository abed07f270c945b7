package configure

import (
	"strings"
	"testing"

	"cuda_configure/go/internal/backend/cuda/detect"
	"cuda_configure/go/internal/backend/cuda/redist"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/jsonfile"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/fixture"
	"cuda_configure/go/internal/settings"
)

// inputOf reads words of the form NAME=value.
func inputOf(variables string) settings.Input {
	input := settings.Input{Variables: map[string]string{}}
	for _, word := range strings.Fields(variables) {
		name, value, _ := strings.Cut(word, "=")
		input.Variables[name] = value
	}
	return input
}

func run(machine *host.Machine, input settings.Input, options Options) *Configuration {
	s, problems := settings.Read(machine, input)
	return Run(machine, s, problems, options)
}

func fakeMachine(t *testing.T, files string) *host.Machine {
	return host.New(host.Linux, fixture.Build(t, files).Root)
}

// samplePin is CUDA 12.4 with cuBLAS, cuSPARSE and nvJitLink, and neither cuFFT nor cuDNN.
func samplePin() *Pinned {
	lock := &redist.Lock{Format: 2, Cuda: version.V{12, 4, 1}, Packages: map[string]redist.Package{}}
	for _, name := range []string{"cuda_cudart", "cuda_nvcc", "libcublas", "libcusparse", "libnvjitlink"} {
		archives := map[string]redist.Archive{redist.X86: {}, redist.SBSA: {}}
		lock.Packages[name] = redist.Package{Version: version.V{12, 4, 5, 8}, Archives: archives}
	}
	return &Pinned{Lock: lock, Archives: "/archives", CrossArchives: "/for_arm"}
}

const unpackedCore = `
archives/cuda_cudart/include/cuda.h: cuda 12.4
archives/cuda_cudart/lib/libcudart.so.12: soname
archives/cuda_nvcc/{bin/nvcc,bin/ptxas,nvvm/bin/cicc,include/crt/host_config.h}
`

const installedBesideThePin = `
usr/local/cuda: toolkit 12.4
usr/local/cuda/include/cufft.h: version CUFFT_VER 11.2.1
usr/local/cuda/lib64/libcufft.so.11: soname
usr/include/cudnn.h: version CUDNN 9.1.0
usr/include/nccl.h: version NCCL 2.21.5
usr/lib/{libcudnn.so.9,libnccl.so.2}: soname
`

func runPinned(t *testing.T, files, variables string) *Configuration {
	t.Helper()
	c := run(fakeMachine(t, files), inputOf(variables), Options{Pinned: samplePin()})
	if c.Failed() {
		t.Fatal(c.Diagnostics.Errors(""))
	}
	return c
}

func TestAPinnedToolkitIsMadeOfItsArchives(t *testing.T) {
	c := runPinned(t, unpackedCore, "HERMETIC_CUDA_VERSION=12.4.1")
	fixture.Equal(t, "what chose it", c.ChosenBy, "the pinned CUDA 12.4.1")
	fixture.Equal(t, "nvcc", c.Nvcc.Path, "/archives/cuda_nvcc/bin/nvcc")
	fixture.Equal(t, "the runtime", c.Components["cudart"].Library, "/archives/cuda_cudart/lib/libcudart.so.12")
	fixture.Equal(t, "the advice", c.Diagnostics.NonErrors().String(), "")
	for name, soname := range map[string]string{"cublas": "libcublas.so.12", "cublaslt": "libcublasLt.so.12"} {
		found := c.Components[name]
		if found == nil || !found.Deferred || found.Soname != soname || found.Version.String() != "12.4.5" {
			t.Errorf("%s is %+v, want it deferred as %s", name, found, soname)
		}
	}
}

func TestWhatIsInstalledDoesNotReachAPinnedToolkit(t *testing.T) {
	want := runPinned(t, unpackedCore, "")
	for variables, overruled := range map[string]string{
		"CUDA_HOME=/usr/local/cuda TF_CUDA_VERSION=12 TF_CUBLAS_VERSION=12": "",
		"LOCAL_CUDA_PATH=/usr/local/cuda CUDNN_INSTALL_PATH=/usr":           "LOCAL_CUDA_PATH, CUDNN_INSTALL_PATH.",
		"CUDA_TOOLKIT_PATH=/gone TF_CUDA_PATHS=/gone":                       "CUDA_TOOLKIT_PATH, TF_CUDA_PATHS.",
		"TF_CUDA_VERSION=11.8 TF_CUDNN_VERSION=8 TF_CUBLAS_VERSION=11":      "TF_CUDA_VERSION, TF_CUBLAS_VERSION.",
	} {
		got := runPinned(t, unpackedCore+installedBesideThePin, variables)
		fixture.Equal(t, "the toolkit with "+variables, encode(got.Toolkit), encode(want.Toolkit))
		fixture.Equal(t, "the number of warnings", len(got.Diagnostics.NonErrors()), min(1, len(overruled)))
		fixture.Contains(t, "the warning", got.Diagnostics.NonErrors().String(), overruled)
	}
}

func TestXLAsLocalPathsOverridePins(t *testing.T) {
	input := inputOf("HERMETIC_CUDA_VERSION=12.4.1 HERMETIC_CUDNN_VERSION=9.1 LOCAL_CUDNN_PATH=/usr")
	input.Attributes = map[string]string{"hermetic_repositories": "1"}
	input.Decided = map[string]settings.Value{"CUDA_KEEP_CC_TOOLCHAIN": {Source: "USE_HERMETIC_CC_TOOLCHAIN", On: true}}
	h := fakeMachine(t, unpackedCore+installedBesideThePin)
	c := run(h, input, Options{Pinned: samplePin()})
	fixture.Equal(t, "cuDNN", libraryOf(c.Components, "cudnn"), "/usr/lib/libcudnn.so.9")
	fixture.Equal(t, "whether the toolchain is kept", c.KeepCcToolchain, true)

	// What the repository rule decided counts, whatever the variables say.
	input.Variables["LOCAL_CUDA_PATH"], input.Variables["CUDA_KEEP_CC_TOOLCHAIN"] = "/usr/local/cuda", "1"
	input.Decided["CUDA_KEEP_CC_TOOLCHAIN"], input.PrefersLocalToolkit = settings.Value{}, true
	c = run(h, input, Options{})
	fixture.Equal(t, "the warning", c.Diagnostics.NonErrors().String(),
		"warning[ignored-setting]: Installed libraries "+
			"are used because LOCAL_CUDA_PATH is set, so these have no effect: "+
			"HERMETIC_CUDA_VERSION, HERMETIC_CUDNN_VERSION.")
	fixture.Equal(t, "whether the toolchain is kept", c.KeepCcToolchain, false)
}

func TestWhatAPinLacksBreaksOnlyItsUsers(t *testing.T) {
	c := runPinned(t, unpackedCore+installedBesideThePin, "")
	for name, want := range map[string]string{
		"cufft":        "The manifests have no cuFFT for CUDA 12.4.1",
		"cufft_static": "The manifests have no cuFFT for CUDA 12.4.1",
		"cudnn":        "Set HERMETIC_CUDNN_VERSION",
		"nccl":         "install it, and set NCCL_INSTALL_PATH.",
	} {
		fixture.Contains(t, "the error of "+name, c.Diagnostics.Errors(name).String(), want)
		if c.Components[name] != nil {
			t.Errorf("%s was found", name)
		}
	}
}

func TestAnAddOnThatIsNotPinnedComesFromItsOwnSetting(t *testing.T) {
	c := runPinned(t, unpackedCore+installedBesideThePin, "NCCL_INSTALL_PATH=/usr")
	fixture.Equal(t, "NCCL", libraryOf(c.Components, "nccl"), "/usr/lib/libnccl.so.2")
	fixture.Equal(t, "cuDNN, which is beside it", libraryOf(c.Components, "cudnn"), "")
}

func TestEmptyArchivesDoNotFallBackToAnInstalledToolkit(t *testing.T) {
	c := run(fakeMachine(t, installedBesideThePin), inputOf(""), Options{Pinned: samplePin()})
	fixture.Contains(t, "the error", c.Diagnostics.Errors("").String(), "the pinned CUDA 12.4.1", "/archives")
}

func TestAPinnedToolkitIsDeclaredUnlessTheUserSaysNot(t *testing.T) {
	fixture.Equal(t, "by default", runPinned(t, unpackedCore, "").DeclareToolkit, true)
	fixture.Equal(t, "switched off", runPinned(t, unpackedCore, "CUDA_DECLARE_TOOLKIT=0").DeclareToolkit, false)
	installed := run(fakeMachine(t, installedBesideThePin), inputOf(""), Options{})
	fixture.Equal(t, "for an installed toolkit", installed.DeclareToolkit, false)
}

const unpackedCusparse = `
archives/libcusparse/include/cusparse.h: version CUSPARSE_VER 12.4.5
archives/libcusparse/lib/libcusparse_static.a
archives/libcusparse/lib/libcusparse.so.12: soname `

func TestOneLibraryIsFoundInItsOwnArchive(t *testing.T) {
	h := fakeMachine(t, installedBesideThePin+unpackedCusparse+"needs=libnvJitLink.so.12")
	c := RunLibrary(h, samplePin(), "cusparse", redist.X86)
	const lib = "/archives/libcusparse/lib/"
	fixture.Equal(t, "the shared library", libraryOf(c.Components, "cusparse"), lib+"libcusparse.so.12")
	fixture.Equal(t, "the static library", libraryOf(c.Components, "cusparse_static"), lib+"libcusparse_static.a")
	fixture.Equal(t, "what it needs", c.Components["cusparse"].Needs, []string{"nvjitlink"})
	fixture.Equal(t, "the number of rows with headers", len(c.Headers), 1)
}

// A library's archive has none of the core, which the main repository supplies.
func TestOneLibraryMayNeedTheCore(t *testing.T) {
	c := RunLibrary(fakeMachine(t, unpackedCusparse+"needs=libcudart.so.12"), samplePin(), "cusparse", redist.X86)
	fixture.Equal(t, "the shared library's error", c.Diagnostics.Errors("cusparse").String(), "")
	fixture.Equal(t, "what the static library needs", c.Components["cusparse_static"].Needs,
		[]string{"nvjitlink", "culibos", "cudart"})
}

func TestOneLibraryThatCannotWorkIsExplained(t *testing.T) {
	for _, c := range []struct{ description, platform, want string }{
		{"", redist.SBSA, "it is for x86_64, not aarch64"},
		{"arm", redist.X86, "it is for aarch64, not x86_64"},
		{"needs=libcufft.so.11", redist.X86, "cannot be loaded without libcufft.so.11"},
		{"needs=libnvJitLink.so.13", redist.X86, "cannot be loaded without libnvJitLink.so.13"},
	} {
		got := RunLibrary(fakeMachine(t, unpackedCusparse+c.description), samplePin(), "cusparse", c.platform)
		fixture.Contains(t, "the error", got.Diagnostics.Errors("cusparse").String(), c.want)
	}
}

func TestAWheelIsSearchedAndMustHoldItsStatedVersion(t *testing.T) {
	h := fakeMachine(t, `
archives/tensorrt/tensorrt_libs/libnvinfer.so.10: soname
archives/tensorrt+/TensorRT-10.9/include/NvInferVersion.h: version NV_TENSORRT 10.9.0`)
	pin := samplePin()
	list := func(release version.V) *Configuration {
		archives := map[string]redist.Archive{redist.X86: {URL: "file:///libs.whl"}}
		pin.Lock.Packages["tensorrt"] = redist.Package{Version: release, Archives: archives}
		return RunLibrary(h, pin, "tensorrt", redist.X86)
	}
	found := libraryOf(list(version.V{10, 9, 0, 34}).Components, "tensorrt")
	fixture.Equal(t, "the library", found, "/archives/tensorrt/tensorrt_libs/libnvinfer.so.10")
	problems := list(version.V{10, 8}).Diagnostics.Errors("tensorrt")
	fixture.Contains(t, "the error", problems.String(), "10.8 holds 10.9.0")
}

// libraryOf is empty for a component that was not found.
func libraryOf(components map[string]*detect.Component, name string) string {
	if found, ok := components[name]; ok {
		return found.Library
	}
	return ""
}

func encode(value any) string { return string(jsonfile.Encode(value)) }
