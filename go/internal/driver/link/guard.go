package link

import (
	"encoding/binary"
	"fmt"
	"os"
	"slices"

	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/run"
)

// missingLink is a function that nothing defines. A linker that is not ours can show no message but a symbol's name.
const missingLink = "device_link_missing__depend_on_rdc_libraries_through_cuda_device_link"

// Guard returns the job that makes an archive for the end of a link. It defines what a device link of the objects would
// define, so a linker takes it only if there was none, and then stops at missingLink.
func Guard(tools *config.Toolchain, r *request.Request, objects []string) (*run.Job, error) {
	// Hidden, so that a shared library cannot leave it undefined either.
	source := `extern "C" __attribute__((visibility("hidden"))) void ` + missingLink + "();\n"
	inputs, _, err := findRelocatable(objects, tools.LibraryDir())
	if err != nil {
		return nil, err
	}
	var symbols []string
	for _, input := range inputs {
		for _, module := range input.modules {
			if slices.Contains(symbols, module.RegistrationSymbol()) {
				continue
			}
			symbols = append(symbols, module.RegistrationSymbol())
			source += fmt.Sprintf("extern \"C\" __attribute__((weak)) void %s() { %s(); }\n",
				module.RegistrationSymbol(), missingLink)
		}
	}
	job := CompileGenerated(tools, r, source)
	job.Then(archive{object: Object(job), symbols: symbols, output: r.Output})
	return job, nil
}

// CompileGenerated returns the job that compiles generated C++ to its Object.
func CompileGenerated(tools *config.Toolchain, r *request.Request, source string) *run.Job {
	job := run.NewJob(tools.HostCompiler.Path, r.Output)
	job.AddForGcc(glueFlags(r))
	job.Add("-w", "-c", job.File(".cc", source), "-o", Object(job))
	return job
}

// archive puts one object into an archive. A C++ toolchain's own archiver may not take GNU's flags.
type archive struct {
	object  string
	symbols []string
	output  string
}

func (a archive) Do() error {
	object, err := os.ReadFile(a.object)
	if err != nil {
		return err
	}
	const magic = "!<arch>\n"
	objectAt := len(magic) + len(member("/", a.index(0)))
	content := append([]byte(magic), member("/", a.index(objectAt))...)
	content = append(content, member("guard.o/", object)...)
	return os.WriteFile(a.output, content, 0o666)
}

// index is GNU's table of symbols: their count, the offset of each one's member, and their names.
func (a archive) index(objectAt int) []byte {
	table := binary.BigEndian.AppendUint32(nil, uint32(len(a.symbols)))
	for range a.symbols {
		table = binary.BigEndian.AppendUint32(table, uint32(objectAt))
	}
	for _, symbol := range a.symbols {
		table = append(table, symbol+"\x00"...)
	}
	return table
}

func member(name string, content []byte) []byte {
	header := fmt.Appendf(nil, "%-16s%-12d%-6d%-6d%-8o%-10d`\n", name, 0, 0, 0, 0o644, len(content))
	whole := append(header, content...)
	if len(whole)%2 == 1 {
		whole = append(whole, '\n')
	}
	return whole
}
