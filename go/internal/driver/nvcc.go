package driver

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cuda_configure/go/internal/backend/cuda/capability"
)

// mostThreads bounds how many architectures one action compiles at once; Bazel counts it as one core.
const mostThreads = 4

func (s Site) nvccJob(output string) *Job {
	job := newJob(s.root("bin/nvcc"), output)
	if s.msvc() {
		job.Program += ".exe"
	}
	hostCompiler := s.Host.Path
	if !isPlain(hostCompiler) && !s.msvc() {
		hostCompiler = job.link(path.Base(hostCompiler), hostCompiler)
	}
	// nvcc ignores CC, and left to itself can probe one gcc and compile with another.
	job.add("-ccbin", hostCompiler, "--keep", "--keep-dir", job.Scratch)
	if s.nvccHas("--Wno-deprecated-gpu-targets") {
		job.add("--Wno-deprecated-gpu-targets")
	}
	if s.AllowUnsupported || s.Device != Nvcc {
		if s.nvccHas("--allow-unsupported-compiler") {
			job.add("--allow-unsupported-compiler")
		}
	}
	return job
}

func (s Site) compileWithNvcc(k *kernel) (*Job, error) {
	job, err := s.nvccDeviceSide(k)
	if err != nil {
		return nil, err
	}
	switch {
	case len(k.take(func(o option) bool { return o.name == "-E" })) > 0:
		job.add("-E")
	case k.emit != "":
		job.add("--" + k.emit)
	default:
		job.add("-c")
	}
	if s.nvccHas("--frandom-seed") && !s.msvc() {
		// Without the relative path too, the names of anonymous namespaces depend on the directory.
		job.add("-frandom-seed="+digest(k.output), "-Xcudafe", "--orig_src_path_name="+digest(k.source))
		k.take(func(o option) bool { return strings.HasPrefix(o.name, "-frandom-seed=") })
	}
	hostSide := s.nvccHostSide
	if s.msvc() {
		hostSide = s.nvccClSide
	}
	if err := hostSide(job, k); err != nil {
		return nil, err
	}
	source := k.source
	if !isPlain(source) {
		source = job.file(".cu", includeLine(source))
	}
	job.add("-x", "cu", source)
	if output := k.output; output != "" {
		if !isPlain(output) {
			output = job.Scratch + "/output" + path.Ext(output)
			job.then(func() error { return os.Rename(output, k.output) })
		}
		job.add("-o", output)
	}
	return job, nil
}

// includeLine stands in for a file whose name nvcc would hand to a shell.
func includeLine(name string) string { return `#include "` + name + "\"\n" }

// nvccDeviceSide adds what is the same for every host compiler.
func (s Site) nvccDeviceSide(k *kernel) (*Job, error) {
	for _, o := range k.clangOnly {
		if o.name != "-Xarch_host" {
			return nil, refuse(o.String(), "only clang has it, and this build uses nvcc.").WithFix("Put it under if_cuda_clang(), or build with --config=cuda_clang.")
		}
		k.host = append(k.host, split([]string{o.value})...)
	}
	if k.lto && !s.nvccHas("--dlink-time-opt") {
		return nil, refuse("-dlto", "the nvcc of CUDA %s has no device link-time optimisation.", s.Support.CUDA)
	}
	archs, err := k.architectures(s.Config)
	if err != nil {
		return nil, err
	}
	job := s.nvccJob(k.output)
	for _, c := range archs {
		job.add(gencode(c, k)...)
	}
	for _, d := range k.archs.nvccStyle {
		job.add(d.word())
	}
	if len(archs) > 1 && s.nvccHas("--threads") && !k.hasDevice("--threads") {
		job.add("--threads=" + strconv.Itoa(min(len(archs), mostThreads)))
	}
	for _, choice := range []struct {
		flag string
		on   bool
	}{{"-rdc=true", k.rdc}, {"-G", k.deviceDebug}, {"-lineinfo", k.lineInfo && !k.deviceDebug}} {
		if choice.on {
			job.add(choice.flag)
		}
	}
	// As clang does, and as nvcc did before 13.0: code written for either should compile.
	defaults := []deviceOption{{name: "--expt-relaxed-constexpr"}}
	if s.Support.CUDA.AtLeast(13) {
		defaults = append(defaults, deviceOption{name: "--static-global-template-stub", value: "false"}, deviceOption{name: "--device-entity-has-hidden-visibility", value: "false"})
	}
	for _, d := range defaults {
		if !k.hasDevice(d.name) {
			job.add(d.word())
		}
	}
	allowDeviceLambdas(job, k)
	for _, d := range k.device {
		if strings.ContainsAny(d.value, "$`;&|<>\n") {
			return nil, refuse(d.written, "nvcc would hand its value to a shell.")
		}
		job.add(d.word())
	}
	return job, nil
}

// allowDeviceLambdas passes their flag only where it is needed: it makes a small kernel take two thirds longer.
// One in a header or behind a macro shows when nvcc asks for the flag.
func allowDeviceLambdas(job *Job, k *kernel) {
	const flag = "--expt-extended-lambda"
	if k.hasDevice(flag) || k.hasDevice("--extended-lambda") {
		return
	}
	var source []byte
	if info, err := os.Stat(k.source); err == nil && info.Mode().IsRegular() { // Reading a pipe would empty it.
		source, _ = os.ReadFile(k.source)
	}
	// Compiled here, so that plain C++ actions do not pay for it when cudacc starts.
	if regexp.MustCompile(`\]\s*__(device|host)__`).Match(source) {
		job.add(flag)
	} else {
		job.IfAskedFor = flag
	}
}

func gencode(c capability.Capability, k *kernel) []string {
	virtual := "compute_" + c.Digits()
	codes := []string{c.Arch.String()}
	switch {
	case k.emit == "ptx":
		codes = []string{virtual}
	case k.emit == "cubin":
	case k.lto:
		codes = []string{"lto_" + c.Digits()}
	case c.PTX:
		codes = append(codes, virtual)
	}
	var flags []string
	for _, code := range codes {
		flags = append(flags, "-gencode=arch="+virtual+",code="+code)
	}
	return flags
}

// nvccHostSide passes on the flags of a gcc or clang host.
func (s Site) nvccHostSide(job *Job, k *kernel) error {
	var forHost []string
	defines := map[string]string{}
	var defined []string
	for _, o := range k.host {
		switch {
		case o.name == "-D" || o.name == "-U":
			// nvcc reorders these, so only each macro's last word is kept.
			name, _, _ := strings.Cut(o.value, "=")
			if defines[name] = o.value; o.name == "-U" {
				delete(defines, name)
				forHost = append(forHost, "-U"+name)
			} else if !slices.Contains(defined, name) {
				defined = append(defined, name)
			}
		case o.name == "-include":
			// Not for the host: it would include the file again in the code that nvcc has preprocessed.
			header := o.value
			if !isPlain(header) {
				header = job.file(".h", includeLine(header))
			}
			job.add("-include", header)
		case strings.HasPrefix(o.name, "-std="):
		case o.name == "-w" || o.name == "-m64" || o.name == "-Wno-deprecated-declarations" || hasAnyPrefix(o.name, "-ftemplate-depth=", "-ftemplate-backtrace-limit="):
			job.add(o.name) // nvcc gives these to both sides.
		case o.name == "-funsigned-char" || o.name == "-fsigned-char":
			job.add("-Xcudafe", "--"+strings.TrimSuffix(o.name[2:], "-char")+"_chars")
			forHost = append(forHost, o.name)
		case hasAnyPrefix(o.name, "-fshort-wchar", "-fshort-enums", "-fpack-struct", "-m32", "-mx32"):
			return refuse(o.name, "it changes how types are laid out, and nvcc cannot apply it to device code.")
		case o.name == "-M" || o.name == "-MM" || o.name == "-fsyntax-only":
			return refuse(o.name, "under nvcc a CUDA source can only be compiled or preprocessed.")
		default:
			forHost = append(forHost, o.raw...)
		}
	}
	for _, name := range defined {
		if definition, ok := defines[name]; ok && isPlain(definition) {
			job.add("-D" + definition)
		} else if ok {
			forHost = append(forHost, "-D"+definition)
		}
	}
	if standard := lastStandard(k.host); standard != "" {
		job.add("-std=" + isoName(standard))
		if strings.HasPrefix(standard, "gnu") {
			forHost = append(forHost, "-std="+standard)
		}
	}
	if k.depFlag != "" {
		// Each of nvcc's preprocessor runs then leaves a list in the scratch directory.
		// Unlike nvcc's own -MD, this works in every release.
		forHost = append(forHost, k.depFlag)
		job.then(func() error { return s.mergeDependencies(job, k, "*.cpp[0-9].d") })
	}
	forHost = append(append(forHost, s.includeFlags()...), "-iquote", ".")
	job.passToHost(forHost)
	return nil
}

func lastStandard(options []option) (standard string) {
	for _, o := range options {
		if value, ok := strings.CutPrefix(o.name, "-std="); ok {
			standard = value
		}
	}
	return standard
}

// isoName returns the one spelling of a language standard that nvcc knows.
var isoName = strings.NewReplacer("gnu++", "c++", "98", "03", "0x", "11", "1y", "14", "1z", "17", "2a", "20", "2b", "23").Replace

// passToHost hands arguments to the host compiler. nvcc splits them at commas and runs them
// through a shell, so all but plain ones travel in response files.
func (j *Job) passToHost(args []string) {
	if totalLength(args) > longestCommand {
		j.add("-Xcompiler", "@"+j.file(".rsp", gccResponse(args)))
		return
	}
	var words []string
	for len(args) > 0 {
		if isPlain(args[0]) && args[0] != "" {
			words, args = append(words, args[0]), args[1:]
			continue
		}
		run := 1
		for run < len(args) && !isPlain(args[run]) {
			run++
		}
		words, args = append(words, "@"+j.file(".rsp", gccResponse(args[:run]))), args[run:]
	}
	j.add("-Xcompiler", strings.Join(words, ","))
}
