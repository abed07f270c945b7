package hostcc

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/settings"
)

// MSVCs returns the installed toolsets of Visual C++ in order of preference. It finds them as Bazel
// does, but reads their directories in place of running vcvarsall.bat.
func (p *Prober) MSVCs() ([]*Compiler, *diag.Diagnostic) {
	dirs, source, problem := p.visualCDirs()
	if problem != nil {
		return nil, problem
	}
	wanted := p.settings.Get(settings.VisualCVersion)
	var found []*Compiler
	for _, vc := range dirs {
		for _, toolset := range newestFirst(p.host.Glob(vc, "Tools/MSVC/*")) {
			release := version.OrUnknown(path.Base(toolset))
			c := p.toolset(toolset, "bin/Hostx64/x64", "lib/x64", release, source)
			if c != nil && release.Matches(wanted.Version) {
				found = append(found, c)
			}
		}
		// Visual Studio 2015, the newest that CUDA 8 accepts, has one toolset and another layout.
		c := p.toolset(vc, "bin/amd64", "lib/amd64", version.V{14, 0}, source)
		if c != nil && !wanted.IsSet() {
			found = append(found, c)
		}
	}
	if len(found) == 0 {
		message := "Visual C++ was not found"
		if wanted.IsSet() {
			message += " in the version that " + wanted.String() + " asks for"
		}
		return nil, diag.New(diag.CompilerNotFound, "%s.",
			message).Looked("Tools/MSVC/*/bin/Hostx64/x64/cl.exe (from "+source+")", dirs).
			WithFix(`Install Visual Studio's "Desktop development with C++", or set BAZEL_VC to its VC directory.`)
	}
	sdk, problem := p.windowsSDK()
	if problem != nil {
		return nil, problem
	}
	for _, c := range found {
		c.IncludeDirs = append(c.IncludeDirs, sdk.include...)
		list := func(dirs ...string) string { return strings.ReplaceAll(strings.Join(dirs, ";"), "/", `\`) }
		systemRoot := cmp.Or(p.settings.Raw("SystemRoot"), "C:/Windows")
		c.Env["INCLUDE"] = list(c.IncludeDirs...)
		c.Env["LIB"] = list(append([]string{c.Env["LIB"]}, sdk.lib...)...)
		c.Env["PATH"] = list(path.Dir(c.Path), sdk.bin, systemRoot+"/System32")
		c.Env["SYSTEMROOT"] = list(systemRoot)
		c.Env["TMP"] = list(cmp.Or(p.settings.Raw("TMP"), systemRoot+"/Temp"))
		c.Env["VSLANG"] = "1033" // Bazel reads /showIncludes only in English.
	}
	return found, nil
}

func (p *Prober) programFiles() []string {
	return []string{
		p.host.OS.Clean(cmp.Or(p.settings.Raw("ProgramFiles"), "C:/Program Files")),
		p.host.OS.Clean(cmp.Or(p.settings.Raw("ProgramFiles(x86)"), "C:/Program Files (x86)")),
	}
}

func (p *Prober) visualCDirs() (dirs []string, source string, problem *diag.Diagnostic) {
	for _, variable := range []*settings.Variable{settings.VisualC, settings.VisualStudio} {
		value := p.settings.Get(variable)
		if value.IsSet() {
			if !p.host.IsDir(value.Paths[0]) {
				return nil, "", diag.New(diag.PathNotFound, "%s names %s, which does not exist.",
					value.Source, value.Paths[0]).
					WithFix("Correct %s, or unset it to search for Visual Studio.", value.Source)
			}
			return []string{value.Paths[0], p.host.OS.Join(value.Paths[0], "VC")}, value.Source, nil
		}
	}
	homes := p.programFiles()
	vswhere := p.host.OS.Join(homes[1], "Microsoft Visual Studio/Installer/vswhere.exe")
	if p.host.IsFile(vswhere) {
		output, _ := p.host.Output(vswhere, "-products", "*", "-sort", "-utf8", "-requires",
			"Microsoft.VisualStudio.Component.VC.Tools.x86.x64", "-property", "installationPath")
		for line := range strings.Lines(output) {
			dir := p.host.OS.Join(strings.TrimSpace(line), "VC")
			if strings.TrimSpace(line) != "" && p.host.IsDir(dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	visualStudio2015 := p.host.OS.Join(homes[1], "Microsoft Visual Studio 14.0/VC") // vswhere does not list it.
	if len(dirs) > 0 {
		return append(dirs, visualStudio2015), "vswhere", nil
	}
	for _, home := range homes {
		installed := p.host.Glob(home, "Microsoft Visual Studio/*/*/VC")
		slices.Reverse(installed)
		dirs = append(dirs, installed...)
	}
	return append(dirs, visualStudio2015), "the standard places", nil
}

func newestFirst(dirs []string) []string {
	slices.SortStableFunc(dirs, func(a, b string) int {
		return slices.Compare(version.OrUnknown(path.Base(b)), version.OrUnknown(path.Base(a)))
	})
	return dirs
}

func (p *Prober) toolset(dir, bin, lib string, release version.V, source string) *Compiler {
	join := p.host.OS.Join
	cl := join(dir, bin, "cl.exe")
	if release == nil || !p.host.IsFile(cl) {
		return nil
	}
	sum := sha256.New()
	p.host.Fingerprint(sum, cl)
	p.host.Watch(cl)
	return &Compiler{
		Path: cl, Executable: cl, ChosenBy: source, Kind: compilers.KindMSVC, Triple: "x86_64-pc-windows-msvc",
		Identity:    hex.EncodeToString(sum.Sum(nil)),
		Version:     append(version.V{release.Major() + 5}, release[1:]...), // Toolset 14.29 has compiler 19.29.
		IncludeDirs: []string{join(dir, "include")},
		Tools: map[string]string{"ld": join(dir, bin, "link.exe"), "ar": join(dir, bin, "lib.exe"),
			"as": join(dir, bin, "ml64.exe")},
		Env: map[string]string{"LIB": join(dir, lib)},
	}
}

type sdkDirs struct {
	include, lib []string
	bin          string
}

func (p *Prober) windowsSDK() (sdkDirs, *diag.Diagnostic) {
	join := p.host.OS.Join
	kits := join(cmp.Or(p.settings.Raw("WindowsSdkDir"), join(p.programFiles()[1], "Windows Kits/10")))
	wanted := p.settings.Get(settings.WindowsSDKVersion)
	for _, include := range newestFirst(p.host.Glob(kits, "Include/*")) {
		release := path.Base(include)
		if !version.OrUnknown(release).Matches(wanted.Version) || !p.host.IsDir(join(include, "ucrt")) ||
			!p.host.IsDir(join(include, "um")) {
			continue
		}
		return sdkDirs{
			include: []string{join(include, "ucrt"), join(include, "shared"), join(include, "um"),
				join(include, "winrt")},
			lib: []string{join(kits, "Lib", release, "ucrt/x64"), join(kits, "Lib", release, "um/x64")},
			bin: join(kits, "bin", release, "x64"),
		}, nil
	}
	return sdkDirs{}, diag.New(diag.CompilerNotFound, "The Windows SDK %s was not found.",
		cmp.Or(wanted.Text, "10 or 11")).
		Looked("ucrt and um", []string{join(kits, "Include/*")}).
		WithFix("Install it with Visual Studio's installer, set WindowsSdkDir, or correct BAZEL_WINSDK_FULL_VERSION.")
}
