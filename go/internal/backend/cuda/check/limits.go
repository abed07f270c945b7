// Package check chooses compilers and GPU architectures that suit the toolkit, and checks the machine around it.
package check

import (
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/hostcc"
)

// Limits are the toolkit's limits on host compilers, with the path of the header that states them.
type Limits struct {
	compilers.HostLimits
	header string
}

func (l Limits) violatedBy(c *hostcc.Compiler) string { return l.ViolatedLimit(c.Kind, c.Version) }

// ReadLimits reads which host compilers the toolkit accepts.
func (k Checker) ReadLimits() Limits {
	header, hostConfig := k.readRuntimeHeader("host_config.h")
	_, hostDefines := k.readRuntimeHeader("host_defines.h")
	return Limits{compilers.ParseHostLimits(hostConfig, hostDefines), header}
}

// readRuntimeHeader looks in include/crt, and then in include, where the header is before CUDA 9.
func (k Checker) readRuntimeHeader(name string) (file, text string) {
	for _, entryName := range []string{"crt", name} {
		for _, entry := range k.Toolkit.Headers[catalog.Runtime] {
			if entry.Name != entryName {
				continue
			}
			file = entry.Path
			if entry.IsDir {
				file = k.Machine.OS.Join(file, name)
			}
			if text, ok := k.Machine.ReadText(file); ok {
				return file, text
			}
		}
	}
	return "", ""
}
