package hostcc

import (
	"os"
	"path"
	"strings"

	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/settings"
)

func (p *Prober) hostArgs(args ...string) []string {
	return p.withSysroot(append(args, "-v", "-x", "c++", os.DevNull)...)
}

func (p *Prober) withSysroot(args ...string) []string {
	sysroot := p.settings.Get(settings.Sysroot)
	if sysroot.IsSet() {
		args = append(args, "--sysroot="+sysroot.Paths[0])
	}
	return args
}

// describe returns the text for compilers.ParseInfo.
func (p *Prober) describe(executable string) (string, error) {
	if host, _, ok := p.askClangOnce(executable); ok {
		return host, nil
	}
	args := p.hostArgs("-E", "-dM")
	if !isNamedClang(executable) {
		// The toolchain gives gcc this flag, which changes how it spells its directories. clang rejects it.
		output, err := p.ask(executable, append(args, "-fno-canonical-system-headers")...)
		if err == nil || !strings.Contains(output, "unknown argument") {
			return output, err
		}
	}
	return p.ask(executable, args...)
}

func isNamedClang(executable string) bool { return strings.Contains(path.Base(executable), "clang") }

// askClangOnce has clang's driver describe the host while its back end describes the GPU, because
// starting clang is the most expensive step of configuring. A clang that cannot is asked each question apart.
func (p *Prober) askClangOnce(executable string) (host, gpu string, ok bool) {
	if !isNamedClang(executable) {
		return "", "", false
	}
	retarget := strings.Fields("-Xclang -triple -Xclang nvptx64-nvidia-cuda -Xclang -target-cpu -Xclang sm_75")
	output, err := p.ask(executable, p.hostArgs(append(retarget, compilers.ListFeatures(os.DevNull)...)...)...)
	host, gpu, ok = strings.Cut(output, "Available CPUs")
	return host, gpu, ok && err == nil && compilers.ParseInfo(host).Version != nil
}

// NVPTX asks a clang for its GPU architectures and PTX levels.
func (p *Prober) NVPTX(clang string) compilers.NVPTX {
	executable := p.executable(clang)
	_, output, ok := p.askClangOnce(executable)
	if !ok {
		output, _ = p.ask(executable, compilers.AskNVPTX(os.DevNull)...)
	}
	abilities := compilers.ParseNVPTX(output)
	abilities.KeepDriverArchs(os.DevNull, func(args ...string) bool {
		_, err := p.ask(executable, args...)
		return err == nil
	})
	return abilities
}
