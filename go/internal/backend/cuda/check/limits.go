// Package check decides whether what was found fits together, and chooses the compilers that do.
package check

import (
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/hostcc"
)

// limits are the toolkit's, with the header that states them.
type limits struct {
	compilers.HostLimits
	header string
}

func (l limits) objection(c *hostcc.Compiler) string { return l.Objection(c.Kind, c.Version) }

// HostLimits returns the host compilers that the toolkit accepts.
func (k Checker) HostLimits() compilers.HostLimits { return k.readLimits().HostLimits }

func (k Checker) readLimits() limits {
	header, hostConfig := k.readRuntimeHeader("host_config.h")
	_, hostDefines := k.readRuntimeHeader("host_defines.h")
	return limits{compilers.ParseHostLimits(hostConfig, hostDefines), header}
}

// readRuntimeHeader looks in crt, and then outside it, where these headers are before CUDA 9.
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
