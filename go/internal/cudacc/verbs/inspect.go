package verbs

import (
	"errors"
	"flag"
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

// inspectVerb takes the arguments of a compile, and fills a directory with what that makes on its way.
type inspectVerb struct {
	compileVerb
	// kind is "ptx", "cubin" or "intermediates". With cubins comes the table of their resources.
	kind, directory, table string
}

func (v *inspectVerb) declare(flags *flag.FlagSet) {
	v.compileVerb.declare(flags)
	flags.StringVar(&v.kind, "kind", "", "")
	flags.StringVar(&v.directory, "directory", "", "")
	flags.StringVar(&v.table, "table", "", "")
}

func (v *inspectVerb) run(shared *arguments) (int, error) {
	tools, c, err := v.request(shared, "", "object.o")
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
		if status, err := v.compileFor(shared, arch, report); status != 0 || err != nil {
			return status, err
		}
	}
	if v.table == "" {
		return 0, nil
	}
	return 0, os.WriteFile(v.table, []byte(report.Table(v.source)), 0o666)
}

func awaitsDeviceLink(c *request.Compile) bool {
	keepsIR := func(option argv.DeviceOption) bool { return strings.Contains(option.Value, "lto_") }
	return c.Relocatable || c.LinkTimeOpt || slices.ContainsFunc(c.Archs.NvccOptions, keepsIR)
}

func (v *inspectVerb) request(shared *arguments, emit, file string) (*config.Toolchain, *request.Compile, error) {
	tools, r, err := v.read(shared)
	if err != nil {
		return nil, nil, err
	}
	v.emit = emit
	c, err := v.ofKernels(tools, r)
	if err != nil {
		return nil, nil, err
	}
	keepSeed(c)
	c.Output = v.directory + "/" + file
	c.Take(argv.Option.IsCoverage)
	c.DependencyFlag = "" // The list of headers is an output of the real compile.
	return tools, c, nil
}

// keepSeed makes nvcc invent the names of the real compile, although the output is another.
func keepSeed(c *request.Compile) {
	const flag = "-frandom-seed="
	c.Take(func(option argv.Option) bool { return option.Is(flag + c.Output) })
	c.HostFlags = append(argv.SplitGcc(flag+digest.Short(c.Output)), c.HostFlags...)
}

func (v *inspectVerb) compileFor(shared *arguments, arch capability.Arch, report *inspect.Report) (int, error) {
	tools, c, err := v.request(shared, v.kind, arch.String()+"."+v.kind)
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
		jobs[0].Filter, jobs[0].MessagesOnStdout = report.Apply, false
	}
	return run.Jobs(jobs, c.ShowCommands)
}

// disassembleVerb writes the machine code of each cubin in a directory as text.
type disassembleVerb struct{ nvdisasm, cubins string }

func (v *disassembleVerb) declare(flags *flag.FlagSet) {
	flags.StringVar(&v.nvdisasm, "nvdisasm", "", "")
	flags.StringVar(&v.cubins, "cubins", "", "")
}

func (v *disassembleVerb) run(shared *arguments) (int, error) {
	cubins, err := os.ReadDir(v.cubins)
	for _, cubin := range cubins {
		err = errors.Join(err, v.disassemble(cubin.Name(), shared.output))
	}
	return 0, err
}

func (v *disassembleVerb) disassemble(cubin, directory string) error {
	command := exec.Command(v.nvdisasm, "--print-code", "--print-line-info", path.Join(v.cubins, cubin))
	command.Stderr = os.Stderr
	text, err := command.Output()
	if err != nil {
		return fmt.Errorf("%s: %w", v.nvdisasm, err)
	}
	return os.WriteFile(path.Join(directory, strings.TrimSuffix(cubin, ".cubin")+".sass"), text, 0o666)
}
