// This file has the verbs that show a source's device code: inspect and disassemble.

package verbs

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/digest"
	"cuda_configure/go/internal/cuda/capability"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/compile"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/run"
	"cuda_configure/go/internal/tools/inspect"
)

// inspectOptions are the options of the compile to repeat, and what to collect from it.
type inspectOptions struct {
	*sourceOptions
	kind, directory, table string
}

func inspectVerb(o *options) runFunc {
	v := &inspectOptions{sourceOptions: declareSourceOptions(o)}
	o.add(&v.kind, "kind=ptx|cubin|intermediates", "What to collect. Required.")
	o.add(&v.directory, "directory=DIR", "Gets the collected files. Required.")
	o.add(&v.table, "table=FILE", "Gets each kernel's registers and memory, with --kind=cubin. Default: no table.")
	return v.run
}

func (v *inspectOptions) run() (int, error) {
	tools, c, err := v.request("", "object.o")
	if err != nil {
		return 0, err
	}
	if v.kind == "intermediates" && tools.UsesClang() {
		c.ClangFlags = append(c.ClangFlags, argv.SplitGcc("-save-temps=obj")...)
		return compileWith(tools, c, nil, nil)
	}
	if v.kind == "intermediates" {
		return compileWith(tools, c, []string{"--keep", "--keep-dir=" + v.directory}, nil)
	}
	archs, err := c.AllArchitectures(tools)
	if err != nil {
		return 0, err
	}
	report := &inspect.Report{AwaitsDeviceLink: awaitsDeviceLink(c)}
	for _, arch := range archs {
		if status, err := v.compileFor(arch, report); status != 0 || err != nil {
			return status, err
		}
	}
	if v.table == "" {
		return 0, nil
	}
	return 0, os.WriteFile(v.table, []byte(report.Table(v.action.Source)), 0o666)
}

func awaitsDeviceLink(c *request.Compile) bool {
	keepsIR := func(option argv.DeviceOption) bool { return strings.Contains(option.Value, "lto_") }
	return c.Relocatable || c.LinkTimeOpt || slices.ContainsFunc(c.Archs.NvccOptions, keepsIR)
}

// request returns the compile's request, changed to write one file of the output directory in the format emit.
func (v *inspectOptions) request(emit, file string) (*config.Toolchain, *request.Compile, error) {
	action, err := v.newAction()
	if err != nil {
		return nil, nil, err
	}
	action.Request.Emit = emit
	c, err := action.CudaRequest()
	if err != nil {
		return nil, nil, err
	}
	keepSeed(c)
	c.Output = v.directory + "/" + file
	c.Take(argv.Option.IsCoverage)
	c.DependencyFlag = "" // The list of headers is an output of the real compile.
	return action.Tools, c, nil
}

// keepSeed makes nvcc generate the same symbol names as in the real compile, although the output differs.
func keepSeed(c *request.Compile) {
	const flag = "-frandom-seed="
	c.Take(argv.Named(flag + c.Output))
	c.HostFlags = append(argv.SplitGcc(flag+digest.Short(c.Output)), c.HostFlags...)
}

func (v *inspectOptions) compileFor(arch capability.Arch, report *inspect.Report) (int, error) {
	tools, c, err := v.request(v.kind, arch.String()+"."+v.kind)
	if err != nil {
		return 0, err
	}
	c.Archs = request.Archs{FromTarget: arch.String()}
	if v.kind == "ptx" {
		return compileWith(tools, c, nil, nil)
	}
	return compileWith(tools, c, []string{"-Xptxas=-v"}, report)
}

func compileWith(tools *config.Toolchain, c *request.Compile, flags []string, report *inspect.Report) (int, error) {
	if err := c.Add(tools.KernelDialect().Split(flags...)); err != nil {
		return 0, err
	}
	jobs, err := compile.Kernels(tools, c)
	if err != nil {
		return 0, err
	}
	if report != nil {
		jobs[0].Filters = slices.Insert(jobs[0].Filters, 0, report.Apply)
	}
	return run.Jobs(jobs, c.ShowCommands)
}

func disassembleVerb(o *options) runFunc {
	nvdisasm := o.text("nvdisasm=PROGRAM", "The toolkit's disassembler. Required.")
	cubins := o.text("cubins=DIR", "Has the cubins, and nothing else. Required.")
	output := o.text("output=DIR", "Gets a .sass file for each cubin. Required.")
	return func() (int, error) {
		entries, err := os.ReadDir(*cubins)
		for _, cubin := range entries {
			sass := path.Join(*output, strings.TrimSuffix(cubin.Name(), ".cubin")+".sass")
			err = errors.Join(err, disassemble(*nvdisasm, path.Join(*cubins, cubin.Name()), sass))
		}
		return 0, err
	}
}

func disassemble(nvdisasm, cubin, output string) error {
	command := exec.Command(nvdisasm, "--print-code", "--print-line-info", cubin)
	command.Stderr = os.Stderr
	text, err := command.Output()
	if err != nil {
		return fmt.Errorf("%s: %w", nvdisasm, err)
	}
	return os.WriteFile(output, text, 0o666)
}
