// This file finds the files that a host link reads, by following the linker's own search for libraries.

package link

import (
	"os"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/binfile"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/request"
)

func isFullyStatic(r *request.Request) bool { return r.Has("-static", "-static-pie") }

// staticInputs returns the objects and archives of a link.
func staticInputs(r *request.Request) []string {
	return slices.DeleteFunc(linkedFiles(r), func(file string) bool { return !isObjectOrArchive(file) })
}

// linkedFiles returns the regular files that the linker reads, however the command line names them.
func linkedFiles(r *request.Request) []string {
	options := argv.ForLinker(r.HostFlags)
	var files, dirs []string
	for _, option := range options {
		if option.Is("-L") {
			dirs = append(dirs, option.Value)
		}
	}
	// The linker's -Bstatic state, as a stack for --push-state and --pop-state.
	onlyStatic := []bool{isFullyStatic(r)}
	for _, option := range options {
		last := len(onlyStatic) - 1
		switch {
		case option.IsInput():
			files = append(files, option.Value)
		case option.Is("-l"):
			files = append(files, findLibrary(option.Value, dirs, onlyStatic[last]))
		case option.Is("-Bstatic", "-Bdynamic"):
			onlyStatic[last] = option.Is("-Bstatic")
		case option.Is("-push-state"):
			onlyStatic = append(onlyStatic, onlyStatic[last])
		case option.Is("-pop-state") && last > 0:
			onlyStatic = onlyStatic[:last]
		}
	}
	return slices.DeleteFunc(files, func(file string) bool {
		info, err := os.Stat(file)
		return err != nil || !info.Mode().IsRegular()
	})
}

func isObjectOrArchive(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	return binfile.IsObjectOrArchive(file)
}

func findLibrary(name string, dirs []string, onlyStatic bool) string {
	names := []string{"lib" + name + ".so", "lib" + name + ".a"}
	if exact, ok := strings.CutPrefix(name, ":"); ok {
		names = []string{exact}
	} else if onlyStatic {
		names = names[1:]
	}
	for _, dir := range dirs {
		for _, name := range names {
			if config.Exists(dir + "/" + name) {
				return dir + "/" + name
			}
		}
	}
	return ""
}
