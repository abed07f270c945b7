// This file finds the relocatable device code in a link's inputs. A module is the device code of one source.

package link

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"cuda_configure/go/internal/base/binfile"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/driver/config"
)

// relocatable is an input of a link whose device code still needs a device link.
type relocatable struct {
	file string
	// member is set if only one object of an archive needs the device link.
	member  *binfile.Member
	modules []binfile.Module
	// inToolkit is set for one of NVIDIA's libraries.
	inToolkit bool
}

func (input relocatable) isArchive() bool {
	return input.member == nil && input.modules[0].Member != binfile.Member{}
}

func (input relocatable) title() string {
	if input.member == nil {
		return input.file
	}
	return input.file + ":" + input.member.Name
}

func (input relocatable) readMember() (string, error) {
	file, err := os.Open(input.file)
	if err != nil {
		return "", err
	}
	defer file.Close()
	content, err := io.ReadAll(input.member.Content(file))
	return string(content), err
}

func readDeviceCode(name string) (binfile.DeviceCode, error) {
	file, err := os.Open(name)
	if err != nil {
		return binfile.DeviceCode{}, err
	}
	defer file.Close()
	code, err := binfile.ReadDeviceCode(file)
	if err != nil {
		return code, fmt.Errorf("cannot look for device code in %s: %w", name, err)
	}
	return code, nil
}

// findRelocatable returns the inputs that need a device link, with each module only once, as a host linker takes it. If
// any file has relocatable code, it also returns the modules of the device runtime in libraryDir.
func findRelocatable(files []string, libraryDir string) (needed []relocatable, runtime []binfile.Module, err error) {
	inputs, linked, err := readInputs(files)
	if err != nil || len(inputs) == 0 {
		return nil, nil, err
	}
	// Skip the modules that a prebuilt library or a cuda_device_link has linked, and the runtime, which nvcc adds.
	runtime = modulesIn(path.Join(libraryDir, deviceRuntime))
	done := map[string]bool{}
	for _, module := range runtime {
		done[module.ID] = true
	}
	for _, id := range linked {
		done[id] = true
	}
	for _, input := range inputs {
		input.inToolkit = input.isArchive() && isCopyOf(input, path.Join(libraryDir, path.Base(input.file)))
		var left []binfile.Module
		for _, module := range input.modules {
			if !done[module.ID] {
				left = append(left, module)
				done[module.ID] = true
			}
		}
		needed = append(needed, input.narrowedTo(left)...)
	}
	return needed, runtime, nil
}

// RefuseRelocatable fails if one of the objects needs a device link. The objects belong to libraries that the program
// links as shared libraries, which the program's device link cannot serve.
func RefuseRelocatable(tools *config.Toolchain, objects []string) error {
	inputs, _, err := findRelocatable(objects, tools.LibraryDir())
	if err != nil || len(inputs) == 0 {
		return err
	}
	const format = "%s has relocatable device code, and this program links its library as a shared library."
	return diag.New(diag.DeviceLinkFailed, format, inputs[0].title()).
		WithFix("Set rdc = True or linkstatic = True on that library.")
}

// readInputs returns the files that have relocatable code, and the IDs of the modules that are already device-linked.
func readInputs(files []string) (inputs []relocatable, linked []string, err error) {
	seen := map[string]bool{}
	for len(files) > 0 {
		name := files[0]
		files = files[1:]
		if seen[name] {
			continue
		}
		seen[name] = true
		code, err := readDeviceCode(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue // The host linker reports a missing file.
		}
		if err != nil {
			return nil, nil, err
		}
		if len(code.Modules) > 0 {
			inputs = append(inputs, relocatable{file: name, modules: code.Modules})
		}
		linked = append(linked, code.Linked...)
		files = slices.Concat(membersOfThin(name, code.ThinMembers), files)
	}
	return inputs, linked, nil
}

// membersOfThin returns the paths of a thin archive's members. They are relative to the archive or, if the archive is a
// symbolic link, perhaps to its target.
func membersOfThin(archive string, names []string) []string {
	var files []string
	for _, name := range names {
		file := name
		if !path.IsAbs(name) {
			file = path.Dir(archive) + "/" + name
		}
		if resolved, err := filepath.EvalSymlinks(archive); err == nil && !config.Exists(file) {
			file = filepath.Dir(resolved) + "/" + name
		}
		files = append(files, file)
	}
	return files
}

// modulesIn returns a file's relocatable modules, or none if the file cannot be read.
func modulesIn(file string) []binfile.Module {
	code, _ := readDeviceCode(file)
	return code.Modules
}

func isCopyOf(input relocatable, file string) bool {
	return slices.EqualFunc(input.modules, modulesIn(file), func(a, b binfile.Module) bool { return a.ID == b.ID })
}

// narrowedTo returns the parts of the input that hold the given modules: the whole input, or some archive members.
func (input relocatable) narrowedTo(modules []binfile.Module) []relocatable {
	if len(modules) == 0 {
		return nil
	}
	if len(modules) == len(input.modules) || !input.isArchive() {
		return []relocatable{input}
	}
	var members []relocatable
	for _, module := range modules {
		last := len(members) - 1
		if last >= 0 && *members[last].member == module.Member {
			members[last].modules = append(members[last].modules, module)
			continue
		}
		members = append(members, relocatable{input.file, &module.Member, []binfile.Module{module}, input.inToolkit})
	}
	return members
}
