package adapter

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/request"
)

// All compiles of a C++ toolchain have the same inputs. The files of //device cannot be among those, or plain C++ would
// be rebuilt for every change of architectures. A CUDA source depends on the files in one of two other ways:
//   - Under `-x cuda` the toolchain adds their digest to the command line.
//   - A dependency on CUDA declares them as headers, which Bazel ignores unless the dependency file lists them.
//
// An include directory that ends in inputsDir shows that the target has such a dependency. In it, archsFile has the
// value of the flag //:archs, and digestFile has a digest of the toolkit's files if actions declare them.
const (
	inputsDir  = "/device/for_adapter"
	archsFile  = "archs.txt"
	digestFile = "toolkit_digest.txt"
)

// readDeviceFiles is the loader of a real command line. It reads the files into tools.
func readDeviceFiles(tools *config.Toolchain, adapterFile string, r *request.Request) error {
	repository, err := config.FindRepository(adapterFile, "crosstool/any/"+config.AdapterFile)
	if err != nil {
		return err
	}
	if err := repository.LinkToolkit(); err != nil || r == nil {
		return err
	}
	if err := repository.Read(config.ToolkitFile, &tools.Toolkit); err != nil || !r.HasKernels() {
		return err
	}
	err = repository.Read(config.KernelsFile, &tools.Kernels)
	dir := repository.Staged + "/"
	files := []string{dir + config.KernelsFile, dir + config.ToolkitFile}
	if tools.UsesClang() {
		err = cmp.Or(err, repository.Read(config.ClangFile, &tools.Clang))
		files = slices.Insert(files, 0, dir+config.ClangFile)
	}
	return cmp.Or(err, addDeviceDependencies(r, files))
}

// addDeviceDependencies records what a CUDA source's dependency file must list, given the files of //device that were
// read. It also reads the flag //:archs, unless the command line has it.
func addDeviceDependencies(r *request.Request, files []string) error {
	i := slices.IndexFunc(r.HostFlags, func(option argv.Option) bool {
		return option.IsIncludeDir() && strings.HasSuffix(option.Value, inputsDir)
	})
	if i < 0 && r.HasCacheKey {
		return nil
	}
	if i < 0 {
		r.ExtraDependencies = files
		return refuseUndeclaredKernel(r)
	}
	dir := r.HostFlags[i].Value + "/"
	if r.HasCacheKey {
		r.ExtraDependencies = []string{dir + digestFile}
		return nil
	}
	text, err := os.ReadFile(dir + archsFile)
	r.Archs.FromBuildFlag = string(text)
	r.ExtraDependencies = append(files, dir+archsFile, dir+digestFile)
	return err
}

// refuseUndeclaredKernel refuses a Bazel compile whose cache key lacks the toolkit and the architectures. Other build
// systems may run cudacc too. Only Bazel passes the object's path as -frandom-seed.
func refuseUndeclaredKernel(r *request.Request) error {
	if !r.Has("-frandom-seed=" + r.Output) {
		return nil
	}
	const format = "%s is a kernel in a target that does not depend on CUDA, " +
		"so a cache could serve it for another toolkit or architecture."
	return diag.New(diag.UndeclaredKernel, format, strings.Join(r.Inputs, " ")).
		WithFix("Use cuda_library, or add //cuda:cudart of the CUDA repository to the target's deps.")
}
