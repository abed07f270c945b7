package configure

import (
	"strings"
	"testing"

	"cuda_configure/go/internal/backend/cuda/redist"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/fixture"
	"cuda_configure/go/internal/settings"
)

func TestTheTargetOfCrossBuilds(t *testing.T) {
	h := fakeMachine(t, "")
	for variables, want := range map[string]string{
		"":                            "",
		"CUDA_CROSS_TARGET=SBSA":      redist.SBSA,
		"CUDA_CROSS_TARGET=aarch64":   redist.SBSA,
		"CUDA_CROSS_TARGET=tegra":     redist.Jetson,
		"CUDA_CROSS_COMPILER_PATH=cc": redist.SBSA,
		"CUDA_CROSS_COMPILER_PATH=cc CUDA_CROSS_TARGET=jetson": redist.Jetson,
	} {
		s, _ := settings.Read(h, inputOf(variables))
		platform, problem := CrossPlatform(s)
		fixture.Equal(t, "the platform with "+variables, platform, want)
		fixture.Equal(t, "the problem with "+variables, problem, nil)
	}
}

const nativeToolkit = `
usr/local/cuda: toolkit 12.4
usr/local/cuda/include/cublas_api.h: version CUBLAS_VER 12.4.5
usr/local/cuda/lib64/libcublas.so.12: soname
usr/local/cuda/targets/x86_64-linux/lib -> ../../lib64
`

func runCross(t *testing.T, files, variables string) *Configuration {
	t.Helper()
	c := run(fakeMachine(t, nativeToolkit+files), inputOf(variables), Options{})
	if c.Failed() || c.Cross == nil {
		t.Fatalf("there is no cross build: %s", c.Diagnostics.Errors(""))
	}
	return c
}

func TestWhereTheLibrariesForArmAreFound(t *testing.T) {
	const bothTargets = "usr/local/cuda/targets/{sbsa,aarch64}-linux/lib"
	for _, c := range []struct{ dirs, variables, want string }{
		{bothTargets, "", "/usr/local/cuda/targets/sbsa-linux/lib"},
		{bothTargets, "CUDA_CROSS_TARGET=jetson", "/usr/local/cuda/targets/aarch64-linux/lib"},
		{"arm/lib", "CUDA_CROSS_PATHS=/arm", "/arm/lib"},
		{"arm/usr/local/cuda/lib64", "CUDA_CROSS_SYSROOT=/arm", "/arm/usr/local/cuda/lib64"},
		{"arm/usr/lib/aarch64-linux-gnu", "CUDA_CROSS_SYSROOT=/arm", "/arm/usr/lib/aarch64-linux-gnu"},
	} {
		got := runCross(t, c.dirs+"/libcudart.so.12: soname arm", "CUDA_CROSS_TARGET=sbsa "+c.variables)
		fixture.Equal(t, "Arm's runtime", libraryOf(got.Cross.Components, "cudart"), c.want+"/libcudart.so.12")
		fixture.Equal(t, "the native one", libraryOf(got.Components, "cudart"), "/usr/local/cuda/lib64/libcudart.so.12")
	}
}

func TestALibraryThatArmLacksBreaksOnlyBuildsForArm(t *testing.T) {
	c := runCross(t, "arm/lib/libcudart.so.12: soname arm", "CUDA_CROSS_TARGET=sbsa CUDA_CROSS_PATHS=/arm")
	fixture.Equal(t, "cuBLAS for Arm", libraryOf(c.Cross.Components, "cublas"), "")
	fixture.Contains(t, "its error", c.Cross.Diagnostics.Errors("cublas").String(),
		"it is for x86_64, not aarch64", "CUDA_CROSS_PATHS")
	fixture.Equal(t, "the native error", c.Diagnostics.Errors("cublas").String(), "")
}

func TestAWrongCrossSettingIsAnError(t *testing.T) {
	for variables, want := range map[string]string{
		"CUDA_CROSS_TARGET=riscv":                         "CUDA_CROSS_TARGET=riscv is neither sbsa nor jetson",
		"CUDA_CROSS_TARGET=sbsa CUDA_CROSS_SYSROOT=/gone": "CUDA_CROSS_SYSROOT",
	} {
		c := run(fakeMachine(t, nativeToolkit), inputOf(variables), Options{})
		fixture.Contains(t, "the error with "+variables, c.Diagnostics.Errors("").String(), want)
	}
}

func TestAToolkitForArmNeedsNoCrossBuild(t *testing.T) {
	h := fakeMachine(t, "usr/local/cuda: toolkit 12.4\nusr/local/cuda/lib64/libcudart.so.12: soname arm")
	c := run(h, inputOf("CUDA_CROSS_TARGET=sbsa"), Options{})
	if c.Failed() || c.CPU != "aarch64" || c.Cross != nil {
		t.Errorf("the cross build is %+v: %s", c.Cross, c.Diagnostics.Errors(""))
	}
}

func TestAPinnedCrossBuildUsesOnlyItsArchives(t *testing.T) {
	const forArm = "{for_arm/cuda_cudart,installed}/lib/libcudart.so.12: soname arm"
	c := runPinned(t, unpackedCore+forArm, "CUDA_CROSS_TARGET=sbsa CUDA_CROSS_PATHS=/installed")
	fixture.Equal(t, "the runtime", libraryOf(c.Cross.Components, "cudart"), "/for_arm/cuda_cudart/lib/libcudart.so.12")
	fixture.Equal(t, "the error of a deferred library", c.Cross.Diagnostics.Errors("cublas").String(), "")
}

func TestTheCrossCompilerIsChecked(t *testing.T) {
	root := fixture.Build(t, `
cuda: toolkit 12.4
cuda/include/crt/host_config.h: limits 13
bin/x86-12: gcc 12.2
bin/x86-14: gcc 14.1
bin/clang: clang 19.1 sm_52
bin/arm-12: script $ROOT/bin/x86-12 "$@" | sed s/x86_64/aarch64/
bin/arm-14: script $ROOT/bin/x86-14 "$@" | sed s/x86_64/aarch64/`).Root
	const usual = "CUDA_TOOLKIT_PATH=$ROOT/cuda GCC_HOST_COMPILER_PATH=$ROOT/bin/x86-12 " +
		"CLANG_CUDA_COMPILER_PATH=$ROOT/bin/clang CUDA_CROSS_COMPILER_PATH=$ROOT/bin/"
	for variables, want := range map[string]string{
		"arm-12": "",
		"arm-14": "accepts gcc up to 13",
		"x86-12": "compiles for x86_64-linux-gnu, not for aarch64",
		"absent": "does not exist",

		"arm-14 CUDA_ALLOW_UNSUPPORTED_COMPILER=1": "",
	} {
		c := run(host.New(host.Linux, ""), inputOf(strings.ReplaceAll(usual+variables, "$ROOT", root)), Options{})
		if len(c.Blocking(compilers.Nvcc)) > 0 || c.Cross == nil {
			t.Fatalf("%s: there is no cross build, or no native one: %s", variables, c.Blocking(compilers.Nvcc))
		}
		problem := c.Cross.Diagnostics.Errors(compilers.Nvcc).String()
		if want != "" {
			fixture.Contains(t, "the error of "+variables, problem, want, "CUDA_CROSS_COMPILER_PATH")
			fixture.Lacks(t, "the error of "+variables, problem, "GCC_HOST_COMPILER_PATH")
		} else if problem != "" || c.Cross.HostCompiler == nil {
			t.Errorf("%s is refused: %s", variables, problem)
		}
	}
}
