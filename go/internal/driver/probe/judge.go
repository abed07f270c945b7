package probe

import (
	"errors"
	"os"
	"strconv"

	"cuda_configure/go/internal/base/bazelrc"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
)

// JudgeForNvcc returns why nvcc would reject the C++ toolchain's compiler, or nil.
func JudgeForNvcc(tools *config.Toolchain, info compilers.Info) error {
	if tools.Toolkit.AllowUnsupported {
		return nil
	}
	limits, cuda, title := tools.Toolkit.HostLimits, tools.Toolkit.Support.CUDA, tools.HostCompiler.Title()
	const anyway = "or set the attribute allow_unsupported_compiler to try it anyway"
	problem := limits.Check(cuda, info.Kind, info.Version, "the compiler of the C++ toolchain is "+title)
	if problem != nil {
		return problem.WithFix("Use a C++ toolchain that fits, compile kernels with %s, %s.", bazelrc.WithClang, anyway)
	}
	if limits.RejectsLibcxx(info) {
		const format = "nvcc of CUDA %s refuses libc++ on x86, which the C++ toolchain gives to %s."
		return diag.New(diag.HostCompilerRejected, format, cuda, title).
			WithFix("Give the toolchain libstdc++, compile kernels with %s, %s.", bazelrc.WithClang, anyway)
	}
	return nil
}

// ChooseClang sets the clang that compiles device code: the one that the user named, else the C++ toolchain's compiler
// if that is clang, else the machine's. On entry, tools.Clang is the clang that cudaconf found.
func ChooseClang(tools *config.Toolchain, info compilers.Info) error {
	host := tools.HostCompiler
	if info.Kind != compilers.KindClang || tools.Clang.Named {
		tools.Clang.DiffersFromHost = tools.Clang.Path != host.Path
		if tools.Clang.Problem != "" {
			return errors.New(tools.Clang.Problem)
		}
		return nil
	}
	clang := Compiler{Path: host.Path}.runner("").DescribeDeviceClang(info, "", func(file string) (string, bool) {
		text, err := os.ReadFile(file)
		return string(text), err == nil
	})
	cuda := tools.Toolkit.Support.CUDA
	if problem := clang.Check(cuda, host.Title()+", the compiler of the C++ toolchain"); problem != nil {
		return problem.WithFix("Compile kernels with nvcc, or name another clang for them in CLANG_CUDA_COMPILER_PATH.")
	}
	tools.Clang = config.Clang{Compiler: host, Support: clang.Support(tools.Toolkit.Support), Flags: clang.Flags(cuda)}
	return nil
}

// JudgeCxxLibrary returns why the chosen clang cannot compile device code with the host compiler's libstdc++, or nil.
func JudgeCxxLibrary(tools *config.Toolchain, host Compiler, info compilers.Info) error {
	release, _ := strconv.Atoi(info.Macros["_GLIBCXX_RELEASE"])
	clang := host
	if tools.Clang.DiffersFromHost {
		flags, err := host.FlagsToFollow(info.Triple)
		if err != nil {
			return err
		}
		clang = Compiler{Path: tools.Clang.Path, Flags: argv.SplitGcc(flags...)}
	}
	problem := clang.runner("").CheckLibstdcxx(tools.Clang.Title(), tools.Clang.Version, release)
	if problem != nil {
		return problem
	}
	return nil
}
