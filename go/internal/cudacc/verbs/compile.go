package verbs

import (
	"cmp"

	"cuda_configure/go/internal/driver/compile"
)

// sourceOptions are the options of every verb that reads a source. All actions of one source get the same values.
type sourceOptions struct {
	compilerOptions
	action                                          compile.Action
	emit, archs, archsSource, buildArchs            string
	relocatable, linkTimeOpt, deviceDebug, lineInfo bool
}

func declareSourceOptions(o *options) *sourceOptions {
	s := &sourceOptions{}
	s.declare(o)
	o.add(&s.action.Source, "source=FILE", "The source to compile. Required.")
	o.add(&s.action.HostProgram, "host-program=PROGRAM", "The compiler of C or assembly. Default: compiles CUDA.")
	o.add(&s.emit, "emit=ptx|cubin|fatbin|optixir", "Makes only device code, in this format. Default: an object.")
	o.add(&s.archs, "archs=LIST", "The target's GPU architectures, such as sm_80,compute_90. Default: --build-archs.")
	o.add(&s.archsSource, "archs-source=TEXT", `What errors call --archs. Default: "The attribute archs".`)
	o.add(&s.buildArchs, "build-archs=LIST", "The build flag //:archs. Default: those in --flag, or as configured.")
	o.add(&s.relocatable, "rdc", "Makes relocatable device code.")
	o.add(&s.linkTimeOpt, "lto", "Makes relocatable device code for link-time optimisation.")
	o.add(&s.deviceDebug, "device-debug", "Makes device code that can be debugged, as nvcc -G does.")
	o.add(&s.lineInfo, "line-info", "Adds line numbers to device code, for profilers.")
	h := &s.action.Headers
	o.add(&h.DeclaredList, "declared-headers=FILE", "Lists all headers, one on each line. Required to compile.")
	o.add(&h.ToolchainList, "toolchain-files=FILE", "Lists the C++ toolchain's paths. Required to compile.")
	o.add(&h.OtherInputs, "also-reads=FILE", "A declared input that is not a header, and so is never unused.")
	o.add(&h.OwnList, "own-headers=FILE", "Lists the target's own headers. Default: no layering_check.")
	o.add(&h.DirectList, "direct-headers=FILE", "Lists direct dependencies' headers. Required with --own-headers.")
	o.add(&h.UnusedList, "unused-headers=FILE", "Gets the declared headers that were not read. Required to compile.")
	return s
}

// newAction loads the tools, and adds the typed options to the request that the flags make.
func (s *sourceOptions) newAction() (*compile.Action, error) {
	tools, r, err := s.load()
	if err != nil {
		return nil, err
	}
	r.Emit = s.emit
	r.Archs.FromTarget = cmp.Or(s.archs, r.Archs.FromTarget)
	r.Archs.TargetSource = s.archsSource
	r.Archs.FromBuildFlag = s.buildArchs
	r.LinkTimeOpt = r.LinkTimeOpt || s.linkTimeOpt
	r.Relocatable = r.Relocatable || s.relocatable
	r.DeviceDebug = r.DeviceDebug || s.deviceDebug
	r.LineInfo = r.LineInfo || s.lineInfo
	action := s.action
	action.Tools, action.Request = tools, r
	return &action, nil
}

// withAction returns a runFunc that does work on the action which the options describe.
func (s *sourceOptions) withAction(work func(*compile.Action) (int, error)) runFunc {
	return func() (int, error) {
		action, err := s.newAction()
		if err != nil {
			return 0, err
		}
		return work(action)
	}
}

func compileVerb(o *options) runFunc {
	s := declareSourceOptions(o)
	var pieces, byProducts []string
	var onlyListsHeaders bool
	o.add(&pieces, "piece=FILE", "An output of an earlier action of a split compile.")
	o.add(&byProducts, "by-product=FILE", "A further output, which is left empty if the compiler does not write it.")
	o.add(&onlyListsHeaders, "M", "Only prints the source's headers as a make rule, for hedron_compile_commands.")
	o.add(new(bool), "print-missing-file-dependencies", "Has no effect: --M always lists missing headers too.")
	return s.withAction(func(action *compile.Action) (int, error) {
		if onlyListsHeaders {
			return compile.ListHeaders(action.Tools, action.Request, action.Source)
		}
		return action.Run(pieces, byProducts)
	})
}
