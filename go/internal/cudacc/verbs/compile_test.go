package verbs

import (
	"strings"
	"testing"

	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/fixture"
)

const (
	lists         = " --declared-headers=declared --toolchain-files=of_toolchain --unused-headers=unused "
	compileKernel = "compile --source=k.cu --output=k.o" + lists
	// A host source is named in the flags too, as the C++ toolchain's command line has it.
	compileC = "compile --host-program=tools/cc --source=a.c --output=a.o" + lists +
		"--flag=-c --flag=a.c --flag=-o --flag=a.o "
)

const sources = `
{k.cu,used.h,other.h,of_toolchain}
a.c: text #include <stdio.h>\n#include "used.h"\nint a, class; /* Only C allows that name. */
declared: text used.h\nother.h
tools/cc: script exec gcc "$@"
`

func TestTypedArgumentsReachNvcc(t *testing.T) {
	root := enterExecRoot(t, sources)
	root.toolkit.NvccOptions = []string{"--dlink-time-opt"}
	root.mustProbe(fixture.Gxx(t))
	for _, c := range []struct{ args, has, lacks string }{
		{"", "code=sm_75 -c k.cu", "-rdc -G -lineinfo"},
		{"--rdc", "-rdc=true", "lto_75"},
		{"--flag=-rdc=true", "-rdc=true", ""},
		{"--lto", "-rdc=true code=lto_75", ""},
		{"--device-debug", "-G", ""},
		{"--line-info", "-lineinfo", ""},
		{"--emit=ptx", "--ptx code=compute_75", ""},
		{"--build-archs=sm_80", "code=sm_80", "sm_75"},
		{"--archs=sm_90 --build-archs=sm_80", "code=sm_90", "sm_80 sm_75"},
		{"--flag=-DA=1 --flag=-std=c++17 --flag=--use_fast_math", "-DA=1 -std=c++17 --use_fast_math", ""},
	} {
		root.mustRun(compileKernel + c.args)
		fixture.Contains(t, "the command for "+c.args, root.read("nvcc.log"), strings.Fields(c.has)...)
		fixture.Lacks(t, "the command for "+c.args, root.read("nvcc.log"), strings.Fields(c.lacks)...)
	}
}

func TestACompileLeavesItsOutputsAndNothingElse(t *testing.T) {
	root := enterExecRoot(t, sources)
	root.mustProbe(fixture.Gxx(t))
	root.mustRun(compileKernel + "--by-product=k.dwo")
	fixture.Equal(t, "the object", root.read("k.o"), "made by nvcc\n")
	fixture.Equal(t, "the by-product", root.read("k.dwo"), "")
	fixture.Equal(t, "the unused headers", root.read("unused"), "other.h\n")
	fixture.Equal(t, "whether the scratch directory stays", config.Exists("k.o.tmp"), false)
}

func TestAFailedCompileHasTheCompilersStatus(t *testing.T) {
	root := enterExecRoot(t, sources)
	root.mustProbe(fixture.Gxx(t))
	root.Write("R/toolkit/cuda/bin/nvcc", "#!/bin/sh\nexit 7\n")
	if status, err := root.run(compileKernel); status != 7 || err != nil {
		t.Errorf("status %d, %v", status, err)
	}
	fixture.Equal(t, "whether headers were listed", config.Exists("unused"), false)
}

func TestTheHeadersThatARealCompilerReadsAreChecked(t *testing.T) {
	root := enterExecRoot(t, sources+"flags.rsp: text -DA")
	root.mustProbe(fixture.Gxx(t))
	root.Write("declared", "used.h\nother.h\nflags.rsp\n")
	root.mustRun(compileC + "--flag=@flags.rsp --flag=-MD --flag=-MF --flag=a.d")
	fixture.Contains(t, "the object", fixture.Run(t, "nm a.o"), " a\n")
	fixture.Equal(t, "the unused headers", root.read("unused"), "other.h\n")

	root.mustRun(compileC + "--also-reads=other.h")
	fixture.Equal(t, "what is unused beside a further input", root.read("unused"), "flags.rsp\n")

	root.Write("declared", "other.h\n")
	_, err := root.run(compileC)
	fixture.Fails(t, "an undeclared header", err, "a.c includes files that its target does not declare", "used.h")
}

func TestAssemblyKeepsEveryHeader(t *testing.T) {
	root := enterExecRoot(t, sources+"a.s: text .text")
	root.mustProbe(fixture.Gxx(t))
	root.mustRun("compile --host-program=tools/cc --source=a.s --output=a.o" + lists +
		"--flag=-c --flag=a.s --flag=-oa.o")
	fixture.Equal(t, "the unused headers", root.read("unused"), "")
}
