// This file chooses the flags of a device link.

package link

import (
	"slices"

	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/nvcc"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/run"
)

// readLinkopts parses a target's device_linkopts, and refuses the flags that nvcc does not have.
func readLinkopts(tools *config.Toolchain, linkopts []string) (*request.Request, error) {
	own, err := request.Parse(tools.KernelDialect(), linkopts)
	if err != nil {
		return nil, err
	}
	for _, option := range slices.Concat(own.HostFlags, own.ClangFlags) {
		switch {
		case option.IsInput():
			return nil, request.Refuse(option.String(), "device_linkopts takes flags, and this is none.").
				WithFix("Put objects and archives in srcs, or in a cc_import in deps.")
		case option.Is("-o") || option.StopsBeforeLinking():
			return nil, request.Refuse(option.String(), "the device link makes one object, which Bazel names.").
				WithFix("Remove it from device_linkopts.")
		case option.IntendedNvccOption() != "" || !option.ForHost && !option.IsKnownToNvcc():
			return nil, request.Refuse(option.String(), "it is in device_linkopts, and nvcc has no such option.").
				WithFix("Correct it. A flag of nvlink goes after -Xnvlink, and one of the host linker in linkopts.")
		}
	}
	return own, nil
}

// addFlags gives nvcc all of device_linkopts, which own holds, and the flags of r that affect a device link. It returns
// the flags for the host compiler.
func addFlags(job *run.Job, tools *config.Toolchain, r, own *request.Request) ([]string, error) {
	if r.DeviceDebug || own.DeviceDebug {
		job.Add("-G")
	}
	if own.LineInfo {
		job.Add("-lineinfo")
	}
	flags := slices.DeleteFunc(slices.Clone(r.DeviceFlags), func(option argv.DeviceOption) bool {
		return !option.ReachesDeviceLink()
	})
	flags = append(flags, own.DeviceFlags...)
	forHost := generatedCodeFlags(r)
	for _, option := range own.HostFlags {
		if option.ForHost {
			forHost = append(forHost, option.Words...)
			continue
		}
		for _, word := range option.Words {
			flags = append(flags, argv.DeviceOption{Name: word, Written: option.String()})
		}
	}
	job.Add(keepEveryKernel(tools, flags)...)
	return forHost, nvcc.AddDeviceFlags(job, flags...)
}
