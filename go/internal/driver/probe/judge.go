package probe

import (
	"errors"
	"os"
	"path"
	"strconv"
	"strings"

	"cuda_configure/go/internal/base/bazelrc"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
)

// CPU returns the processor that a compiler compiles for, as toolkits name it. It is empty for cl.exe.
func CPU(triple string) string {
	cpu, _, _ := strings.Cut(triple, "-")
	return strings.NewReplacer("powerpc64le", "ppc64le", "arm64", "aarch64", "amd64", "x86_64").Replace(cpu)
}

// JudgeForNvcc returns why nvcc would reject the host compiler, or nil.
func JudgeForNvcc(tools *config.Toolchain, said compilers.Info) error {
	if tools.Toolkit.AllowUnsupported {
		return nil
	}
	limits, cuda, compiler := tools.Toolkit.HostLimits, tools.Toolkit.Support.CUDA, tools.HostCompiler.Title()
	const anyway = "or set the attribute allow_unsupported_compiler to try it anyway"
	objection := limits.Objection(said.Kind, said.Version)
	if objection != "" {
		const format = "nvcc of CUDA %s %s, but the compiler of the C++ toolchain is %s."
		return diag.New(diag.HostCompilerRejected, format, cuda, objection, compiler).
			WithFix("Use a C++ toolchain that fits, compile kernels with %s, %s.", bazelrc.WithClang, anyway)
	}
	usesLibcxx := said.Macros["_LIBCPP_VERSION"] != "" && said.Macros[compilers.AllowLibcxx] == ""
	if usesLibcxx && limits.RefusesLibcxx && CPU(said.Triple) == "x86_64" {
		const format = "nvcc of CUDA %s refuses libc++ on x86, which the C++ toolchain gives to %s."
		return diag.New(diag.HostCompilerRejected, format, cuda, compiler).
			WithFix("Give the toolchain libstdc++, compile kernels with %s, %s.", bazelrc.WithClang, anyway)
	}
	return nil
}

// ChooseClang settles which clang compiles device code: the one that the user named, else the C++ toolchain's,
// else the machine's. On entry tools.Clang is the one that cudaconf found.
func ChooseClang(tools *config.Toolchain, said compilers.Info) error {
	host := tools.HostCompiler
	if said.Kind != compilers.KindClang || tools.Clang.Named {
		tools.Clang.DiffersFromHost = tools.Clang.Path != host.Path
		if tools.Clang.Problem != "" {
			return errors.New(tools.Clang.Problem)
		}
		return nil
	}
	listing, _ := Compiler{Path: host.Path}.ask("", compilers.AskNVPTX(os.DevNull)...)
	facts := compilers.DeviceClang{Version: said.Version, NVPTX: compilers.ParseNVPTX(listing)}
	facts.NVPTX.KeepDriverArchs(os.DevNull, func(args ...string) bool {
		_, err := Compiler{Path: host.Path}.ask("", args...)
		return err == nil
	})
	for _, dir := range said.IncludeDirs {
		if text, err := os.ReadFile(path.Join(dir, compilers.WrapperHeader)); err == nil {
			facts.Wrapper = string(text)
			break
		}
	}
	cuda := tools.Toolkit.Support.CUDA
	objection := facts.Objection(cuda)
	if objection != "" {
		const format = "%s, the compiler of the C++ toolchain, cannot compile device code with CUDA %s: %s."
		return diag.New(diag.ClangUnusable, format, host.Title(), cuda, objection).
			WithFix("Compile kernels with nvcc, or name another clang for them in CLANG_CUDA_COMPILER_PATH.")
	}
	tools.Clang = config.Clang{Compiler: host, Support: facts.Support(tools.Toolkit.Support), Flags: facts.Flags(cuda)}
	return nil
}

// JudgeCxxLibrary returns why the chosen clang cannot compile device code with the host compiler's libstdc++, or nil.
func JudgeCxxLibrary(tools *config.Toolchain, host Compiler, said compilers.Info) error {
	release, _ := strconv.Atoi(said.Macros["_GLIBCXX_RELEASE"])
	clang := host
	if tools.Clang.DiffersFromHost {
		flags, err := host.FlagsToFollow(said.Triple)
		if err != nil {
			return err
		}
		clang = Compiler{Path: tools.Clang.Path, Flags: argv.SplitGcc(flags...)}
	}
	problem := clang.asClang(tools.Clang.Title(), tools.Clang.Version).CheckRelease(release)
	if problem != nil {
		return problem
	}
	return nil
}
