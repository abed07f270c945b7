package detect

// This file finds nvcc and the programs that it runs, and asks nvcc for its version and options.

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/binfile"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/capability"
	"cuda_configure/go/internal/cuda/nvcchelp"
)

// Programs lists the toolkit's programs that are linked into the virtual root's bin directory, if they are installed.
var Programs = []string{
	"nvcc", "cudafe++", "cudafe", "ptxas", "fatbinary", "nvlink",
	"bin2c", "nvprune", "cuobjdump", "nvdisasm", "__nvcc_device_query",
}

// optionsOfInterest are the options that cudacc uses only if this nvcc has them.
var optionsOfInterest = []string{
	"--generate-dependencies-with-compile", "--frandom-seed", "--threads", "--allow-unsupported-compiler",
	"--Wno-deprecated-gpu-targets", "--dlink-time-opt", "--dopt", "--use-local-env", "--fdevice-syntax-only",
}

// versionProbe is the result of `nvcc --version`.
type versionProbe struct {
	version version.V
	output  string
	err     error
}

var (
	nvccRelease = regexp.MustCompile(`release ([0-9]+\.[0-9]+)(?:, V([0-9]+\.[0-9]+\.[0-9]+))?`)
	nvccHome    = regexp.MustCompile(`(?m)^#\$ _HERE_=(.+)$`)
)

func parseNvccVersion(output string) version.V {
	match := nvccRelease.FindStringSubmatch(output)
	if match == nil {
		return nil
	}
	return version.OrUnknown(cmp.Or(match[2], match[1]))
}

func (f *Finder) probeVersion(nvcc string) versionProbe {
	probe, asked := f.nvccs[nvcc]
	if !asked {
		probe.output, probe.err = f.host.CachedOutput(nvcc, "--version")
		probe.version = parseNvccVersion(probe.output)
		if probe.err == nil && probe.version == nil {
			probe.err = errors.New("it printed no release number")
		}
		f.nvccs[nvcc] = probe
	}
	return probe
}

// realNvcc returns the nvcc that a wrapper script, or a link to ccache, finally runs.
func (f *Finder) realNvcc(nvcc string) string {
	resolved := f.host.Resolve(nvcc)
	isWrapper := f.host.StartsWith(nvcc, "#!") || !f.host.OS.Match("nvcc*", path.Base(resolved))
	if isWrapper && f.host.IsThisMachine() && f.probeVersion(nvcc).err == nil {
		output, _ := f.host.Output(nvcc, "--dryrun", "-E", "-x", "cu", "probe.cu")
		home := nvccHome.FindStringSubmatch(output)
		if home != nil {
			found := f.host.Programs("nvcc", []string{f.host.OS.Clean(home[1])})
			if len(found) > 0 {
				return f.host.Resolve(found[0])
			}
		}
	}
	return resolved
}

func (f *Finder) nvccIn(places []*place) string {
	for _, p := range places {
		found := f.host.Programs("nvcc", p.bin)
		if len(found) > 0 {
			return found[0]
		}
	}
	return ""
}

// nvccElsewhere searches other installs for an nvcc of the given release, since pip's wheels may lack one. If there is
// none, others describes the nvccs of other releases.
func (f *Finder) nvccElsewhere(cuda version.V) (nvcc string, others []string) {
	for step := range f.defaultSteps {
		for _, prefix := range step.prefixes {
			p := f.place(prefix)
			nvcc = f.nvccIn([]*place{p})
			if nvcc == "" {
				continue
			}
			release := f.versionAt(p)
			if f.host.IsThisMachine() {
				release = f.probeVersion(nvcc).version
			}
			if release == nil {
				continue
			}
			if release.Matches(cuda) {
				return nvcc, nil
			}
			const format = "%s is from CUDA %s, and cannot be used with this toolkit."
			others = appendNew(others, fmt.Sprintf(format, nvcc, release.First(2)))
		}
	}
	return "", others
}

func (f *Finder) findCompiler(toolkit *Toolkit) {
	nvcc := f.nvccIn(f.chosen.places)
	var others []string
	if nvcc == "" {
		nvcc, others = f.nvccElsewhere(f.cuda)
	}
	if nvcc == "" {
		f.watchForInstall(f.chosen.places[0].prefix)
		f.Problems.Add(f.explainNoNvcc(toolkit, others))
		return
	}
	f.host.Watch(nvcc)
	unwrapped := f.realNvcc(nvcc)
	toolkit.Nvcc = &Nvcc{Path: unwrapped}
	f.compilerPlaces = []*place{f.place(f.enclosingPrefix(nvcc)), f.place(f.enclosingPrefix(unwrapped))}
	toolkit.Tools = f.findTools(unwrapped, slices.Concat(f.compilerPlaces, f.chosen.places))
	if !f.host.IsThisMachine() {
		return
	}
	probe := f.probeVersion(nvcc)
	toolkit.Nvcc.Version = probe.version
	switch {
	case probe.err != nil:
		f.Problems.Add(explainBrokenNvcc(toolkit, nvcc, probe))
	case !probe.version.Matches(f.cuda):
		f.Problems.Add(explainOtherNvcc(toolkit, nvcc, probe.version))
	default:
		f.readNvccHelp(toolkit.Nvcc, nvcc)
		f.checkNvvm(toolkit)
	}
}

// checkNvvm compares cicc's release with nvcc's. They can differ, since pip's nvcc wheel accepts any release of nvvm.
func (f *Finder) checkNvvm(toolkit *Toolkit) {
	cicc := toolkit.Tools["nvvm/bin/cicc"]
	if cicc == "" {
		return
	}
	release := parseNvccVersion(host.CachedFromFile(f.host, "release line", cicc, binfile.ReleaseLine))
	if release != nil && !release.Matches(f.cuda) {
		f.Problems.Add(explainOtherNvvm(toolkit, cicc, release))
	}
}

// readNvccHelp fills in the architectures and options that `nvcc --help` lists.
func (f *Finder) readNvccHelp(nvcc *Nvcc, program string) {
	// Only the help names the "a" and "f" architectures; --list-gpu-code leaves them out.
	help, _ := f.host.CachedOutput(program, "--help")
	var allowed strings.Builder
	for _, paragraph := range strings.Split(help, "Allowed values")[1:] {
		values, _, _ := strings.Cut(paragraph, ".")
		allowed.WriteString(values)
	}
	nvcc.Archs = capability.Mentioned(allowed.String())
	if len(nvcc.Archs) == 0 {
		code, _ := f.host.Output(program, "--list-gpu-code")
		virtual, _ := f.host.Output(program, "--list-gpu-arch")
		nvcc.Archs = capability.Mentioned(code + virtual)
	}
	for _, option := range nvcchelp.Parse(help) {
		if len(capability.Mentioned(strings.Join(option.Allowed, " "))) > 0 {
			option.Allowed = nil // Archs has them.
		}
		nvcc.Syntax = append(nvcc.Syntax, option)
	}
	for _, option := range optionsOfInterest {
		if _, ok := nvcchelp.Find(nvcc.Syntax, option); ok {
			nvcc.Options = append(nvcc.Options, option)
		}
	}
}

// findTools returns the programs and data files that nvcc and clang need, keyed by their paths in the virtual root.
func (f *Finder) findTools(nvcc string, places []*place) map[string]string {
	bins := []string{f.host.OS.Parent(nvcc)}
	var libdevices, nvvmLibs []string
	for _, p := range places {
		bins = appendNew(bins, p.bin...)
		libdevices = appendNew(libdevices, p.libdevice...)
		nvvmLibs = appendNew(nvvmLibs, f.join(p.prefix, "nvvm/lib64"))
	}
	tools := map[string]string{}
	first := func(name string, found []string) {
		if len(found) > 0 {
			tools[name] = f.host.Resolve(found[0])
			if tools[name] != found[0] {
				f.host.Watch(found[0]) // The link may be repointed.
			}
		}
	}
	for _, name := range Programs {
		first("bin/"+f.host.OS.Exe(name), f.host.Programs(name, bins))
	}
	first("nvvm/bin/"+f.host.OS.Exe("cicc"), f.host.Programs("cicc", bins))
	first("nvvm/lib64", slices.DeleteFunc(nvvmLibs, func(dir string) bool { return !f.host.IsDir(dir) }))
	for _, dir := range slices.Backward(bins) {
		stub := f.join(dir, "crt/link.stub")
		if f.host.IsFile(stub) {
			first("bin/crt/link.stub", []string{stub})
		}
	}
	for _, dir := range libdevices {
		names := f.host.Find(dir, []string{"libdevice*.bc"}, []string{"libdevice.10.bc"})
		for _, name := range names {
			first("nvvm/libdevice/"+name, []string{f.join(dir, name)})
		}
		if len(names) > 0 {
			break
		}
	}
	return tools
}

func (f *Finder) prefixesOf(places []*place, below string) []string {
	var dirs []string
	for _, p := range places {
		dirs = appendNew(dirs, f.join(p.prefix, below))
	}
	return dirs
}
