//go:build e2e && matrix

package compiling

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "cuda_configure/go/e2e/harness"
	"cuda_configure/go/internal/cuda/nvcchelp"
	"cuda_configure/go/internal/driver/argv"
)

// sampleValues has a value for each option whose help lists no usable one.
var sampleValues = map[string]string{
	"--archive-options": "D", "--compiler-options": "-fno-strict-aliasing", "--compress-mode": "size",
	"--define-macro": "SAMPLE=2", "--diag-error": "177", "--diag-suppress": "177", "--diag-warn": "177",
	"--entries": "Plain", "--generate-code": "arch=compute_90,code=sm_90", "--gpu-architecture": "sm_90",
	"--gpu-code": "sm_86", "--include-path": "sample", "--maxrregcount": "32", "--nvlink-options": "-w",
	"--options-file": "options.txt", "--output-file": "k.o", "--pre-include": "sample.h", "--ptxas-options": "-O1",
	"--system-include": "sample", "--undefine-macro": "SAMPLE", "--dependency-output": "list.d", "--x": "cu",
	"--keep-dir": "bare.cudacc.tmp",
}

// companionFlags are the flags that an option needs beside it, in place of the usual architecture.
var companionFlags = map[string]string{
	"--dlink-time-opt": "-arch=sm_80 -rdc=true", "--lto": "-arch=sm_80 -rdc=true",
	"--gen-opt-lto": "-arch=sm_80 -rdc=true -dlto", "--split-compile-extended": "-arch=sm_80 -rdc=true -dlto",
	"--gpu-architecture": "-w", "--gpu-code": "-arch=compute_80", "--source-in-ptx": "-arch=sm_80 -lineinfo",
	"--dependency-output": "-arch=sm_80 -MD",
}

// spellings returns each way to write an option, with each value of a switch.
func spellings(option nvcchelp.Option, help string) map[string][]string {
	values := []string{"2"}
	switch {
	case sampleValues[option.Long] != "":
		values = []string{sampleValues[option.Long]}
	case !option.TakesValue:
		values = []string{""}
	case strings.Contains(help, "\n"+option.Long+" {true|false}"):
		values = []string{"true", "false"}
	case len(option.Allowed) > 0:
		values = option.Allowed
	}
	byValue := map[string][]string{}
	for _, value := range values {
		for _, name := range strings.Fields(option.Long + " " + option.Short) {
			if value == "" {
				byValue[value] = append(byValue[value], name, "-nvcc_options="+name[1:])
			} else {
				byValue[value] = append(byValue[value], name+"="+value, name+" "+value,
					"-nvcc_options="+name[1:]+"="+value)
			}
		}
	}
	return byValue
}

// plan holds, as "tool flag", what `nvcc --dryrun` would run.
type plan map[string]bool

var (
	fileOfRun = regexp.MustCompile(`[^ =",]*(tmpxft|\.cudacc\.tmp|/cuda-1\d\.\d|external/cuda)[^ ",]*`)
	seedValue = regexp.MustCompile(`seed=[0-9a-f]{8,}`)
)

func readPlan(dryRun string) plan {
	steps := plan{}
	for line := range strings.Lines(dryRun) {
		command, ok := strings.CutPrefix(line, "#$ ")
		words := argv.GccWords(seedValue.ReplaceAllString(fileOfRun.ReplaceAllString(command, "FILE"), "seed"))
		if !ok || strings.Contains(words[0], "=") || words[0] == "rm" || words[0] == "--" {
			continue
		}
		tool := path.Base(words[0])
		if tool != "gcc" && !strings.Contains(tool, "-gcc") {
			for _, word := range words[1:] {
				steps[tool+" "+strings.ReplaceAll(word, " ", "")] = true
			}
			continue
		}
		for _, option := range argv.SplitGcc(words[1:]...) {
			steps["host "+option.Name+option.Value] = true
		}
	}
	return steps
}

func (p plan) without(others ...plan) plan {
	rest := maps.Clone(p)
	for _, other := range others {
		maps.DeleteFunc(rest, func(step string, _ bool) bool { return other[step] })
	}
	return rest
}

// harmlessDifferences are the differences that do not change an object, by the option that brings them.
var harmlessDifferences = map[string]*regexp.Regexp{
	// The host compiler lists the headers, in place of nvcc.
	"--generate-dependencies-with-compile":           regexp.MustCompile(`^host -MD$`),
	"--generate-nonsystem-dependencies-with-compile": regexp.MustCompile(`^host -MMD$`),
	"--dependency-output":                            regexp.MustCompile(`^host -MD$`),
	"--generate-dependency-targets":                  regexp.MustCompile(`^host -MP$`),
	// Bare nvcc names files of its own in these steps.
	"--preprocess":        regexp.MustCompile(`^host FILE$`),
	"--objdir-as-tempdir": regexp.MustCompile(`^host FILE$`),
	// It is gcc's flag too.
	"--Wreorder": regexp.MustCompile(`^host -Wreorder$`),
	// nvcc's last step only preprocesses the host code, which cudacc then compiles.
	"--Werror": regexp.MustCompile(`^host (-D__CUDA_(FTZ|PREC_\w+)=.|-Wno-psabi|-c|-ok\.o)$`),
}

func harmfulDifferences(option string, differing plan) []string {
	steps := slices.Sorted(maps.Keys(differing))
	if pattern := harmlessDifferences[option]; pattern != nil {
		return slices.DeleteFunc(steps, pattern.MatchString)
	}
	return steps
}

func dryRun(cmd *exec.Cmd) string {
	cmd.Env = append(cmd.Env, "NVCC_APPEND_FLAGS=--dryrun")
	printed, _ := cmd.CombinedOutput() // cudacc fails where it misses a file that nvcc would have made.
	return string(printed)
}

type difference struct{ added, lacked plan }

// compareDryRuns returns what is wrong with the dry run of cudacc, or "".
func compareDryRuns(option, ourRun, bareRun string, usual difference, documented string) string {
	ours, bare := readPlan(ourRun), readPlan(bareRun)
	if strings.Contains(ourRun, "error[flag-refused]") {
		if !strings.Contains(ourRun, "Fix: ") || !strings.Contains(documented, "`"+option+" ") {
			return "it is refused without a fix, or the docs lack it:\n" + ourRun
		}
		return ""
	}
	if len(ours) == 0 || len(bare) == 0 {
		if len(ours)+len(bare) > 0 || !strings.Contains(ourRun, "nvcc fatal") {
			return fmt.Sprintf("ours says\n%.300s\nand bare nvcc\n%.300s", ourRun, bareRun)
		}
		return ""
	}
	added := harmfulDifferences(option, ours.without(bare, usual.added))
	lacked := harmfulDifferences(option, bare.without(ours, usual.lacked))
	if len(added)+len(lacked) > 0 {
		return fmt.Sprintf("we add %q and lack %q", added, lacked)
	}
	return ""
}

func TestMatrixEveryOptionOfNvccIsHonouredOrRefused(t *testing.T) {
	documented := ReadFile(Checkout + "/docs/refusals.md")
	for _, toolkit := range []string{"cuda-12.9", "cuda-13.2"} {
		t.Run(toolkit, func(t *testing.T) {
			r := NewCudaccRunner(t, toolkit)
			r.Write("options.txt", "-DFROM_FILE --maxrregcount=48\n")
			r.Write("sample.h", "")
			r.Check(os.Mkdir(r.Path("bare.cudacc.tmp"), 0o777))
			help := r.Run(r.Toolkit+"/bin/nvcc", "--help").Text
			options := nvcchelp.Parse(help)
			if len(options) != strings.Count(help, "\n--") || len(options) < 120 {
				t.Fatalf("the help gave %d options", len(options))
			}
			// What cudacc adds to every compile, and how it differs from bare nvcc then.
			const files = " -c module.cu -o k.o"
			const defaults = "--keep --keep-dir bare.cudacc.tmp "
			ours := readPlan(dryRun(r.CudaccCommand("-arch=sm_80" + files)))
			bare := readPlan(dryRun(r.BareNvcc(defaults + "-arch=sm_80" + files)))
			usual := difference{added: ours.without(bare), lacked: bare.without(ours)}
			for _, option := range options {
				context := cmp.Or(companionFlags[option.Long], "-arch=sm_80") + " "
				for _, all := range spellings(option, help) {
					bare := dryRun(r.BareNvcc(defaults + context + all[0] + files))
					for _, spelling := range all {
						ours := dryRun(r.CudaccCommand(context + spelling + files))
						if problem := compareDryRuns(option.Long, ours, bare, usual, documented); problem != "" {
							t.Errorf("%s: %s", spelling, problem)
						}
					}
				}
			}
		})
	}
}
