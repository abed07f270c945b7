// This file has the verbs for relocatable device code: device-link and link-guard.

package verbs

import (
	"cmp"
	"slices"

	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/link"
	"cuda_configure/go/internal/driver/run"
)

func deviceLinkVerb(o *options) runFunc {
	var c compilerOptions
	var inputs, sharedObjects []string
	var deviceDebug bool
	c.declare(o)
	o.add(&inputs, "input=FILE", "An object, archive or shared library of the host link.")
	o.add(&sharedObjects, "of-shared-library=FILE", "An object of a shared library, where rdc code is an error.")
	o.add(&deviceDebug, "device-debug", "Keeps the debug information of device code, as nvcc -G does.")
	return func() (int, error) {
		// The rules mark the target's device_linkopts among the flags of the C++ toolchain and the build.
		before, linkopts, after := cutBlock(argv.SeparateValues(c.flags), "linkopts")
		c.flags = slices.Concat(before, after)
		tools, r, err := c.load()
		if err != nil {
			return 0, err
		}
		r.DeviceDebug = r.DeviceDebug || deviceDebug
		if err := cmp.Or(link.CheckTargetCPU(tools), link.RefuseRelocatable(tools, sharedObjects)); err != nil {
			return 0, err
		}
		job, err := link.DeviceToOutput(tools, r, inputs, linkopts)
		if err != nil {
			return 0, err
		}
		return run.Jobs([]*run.Job{job}, r.ShowCommands)
	}
}

func linkGuardVerb(o *options) runFunc {
	var c compilerOptions
	var inputs []string
	c.declare(o)
	o.add(&inputs, "input=FILE", "An object that may have relocatable device code.")
	return func() (int, error) {
		tools, r, err := c.load()
		if err != nil {
			return 0, err
		}
		job, err := link.Guard(tools, r, inputs)
		if err != nil {
			return 0, err
		}
		return run.Jobs([]*run.Job{job}, r.ShowCommands)
	}
}
