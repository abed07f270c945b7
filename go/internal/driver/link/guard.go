// This file makes a forgotten device link fail the host link with a readable error.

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

// missingLink is a function that nothing defines. Its name is the error message, since cudacc does not run the host
// link of the user's own C++ toolchain.
const missingLink = "device_link_missing__depend_on_rdc_libraries_through_cuda_device_link"

// Guard returns the job that makes an archive to put at the end of a host link. The archive defines the symbols that a
// device link of the objects would. The linker uses it only if there was no device link, and then fails at missingLink.
func Guard(tools *config.Toolchain, r *request.Request, objects []string) (*run.Job, error) {
	// The symbol is hidden, so that the link of a shared library fails too.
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
	job.Then(func() error { return writeArchive(r.Output, Object(job), symbols) })
	return job, nil
}

// CompileGenerated returns the job that compiles C++ text with the host compiler, into Object(job).
func CompileGenerated(tools *config.Toolchain, r *request.Request, source string) *run.Job {
	job := run.NewJob(tools.HostCompiler.Path, r.Output)
	job.AddForGcc(generatedCodeFlags(r))
	job.Add("-w", "-c", job.File(".cc", source), "-o", Object(job))
	return job
}

// writeArchive writes one object as a static library. A C++ toolchain's archiver may not take GNU's flags.
func writeArchive(output, objectFile string, symbols []string) error {
	object, err := os.ReadFile(objectFile)
	if err != nil {
		return err
	}
	const magic = "!<arch>\n"
	objectAt := len(magic) + len(member("/", symbolTable(symbols, 0)))
	content := append([]byte(magic), member("/", symbolTable(symbols, objectAt))...)
	content = append(content, member("guard.o/", object)...)
	return os.WriteFile(output, content, 0o666)
}

// symbolTable returns an archive's symbol table in GNU's format: the count, each symbol's member offset, and the names.
func symbolTable(symbols []string, objectAt int) []byte {
	table := binary.BigEndian.AppendUint32(nil, uint32(len(symbols)))
	for range symbols {
		table = binary.BigEndian.AppendUint32(table, uint32(objectAt))
	}
	for _, symbol := range symbols {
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
