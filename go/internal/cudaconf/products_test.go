package cudaconf

import (
	"testing"

	"cuda_configure/go/internal/fixture"
)

// systemPackages has NVIDIA's packages for two majors of CUDA side by side, and the machine's own driver.
const systemPackages = `
usr/local/cuda: toolkit 12.4
in usr
include/{nvshmem_12,nvshmem_13}/{nvshmem.h,host/nvshmem_api.h}
include/libcudss/{12,13}/cudss.h: version CUDSS_VERSION 0.7.1
lib/x86_64-linux-gnu/nvshmem/{12,13}/{libnvshmem_host.so.3,nvshmem_transport_ibrc.so.4}: soname
lib/x86_64-linux-gnu/nvshmem/{12,13}/{libnvshmem_device.a,libnvshmem_device.bc}
lib/x86_64-linux-gnu/libcudss/{12,13}/libcudss.so.0: soname
lib/x86_64-linux-gnu/libcuda.so.1: soname
`

func TestAnAddOnIsTakenFromTheDirectoryOfTheToolkitsMajor(t *testing.T) {
	root := fixture.Build(t, systemPackages).Root
	got := run(nil, "detect", "--root", root, "--os", "linux")
	for component, want := range map[string]string{
		"nvshmem":         "nvshmem/12/libnvshmem_host.so.3",
		"nvshmem_device":  "nvshmem/12/libnvshmem_device.a",
		"nvshmem_bitcode": "nvshmem/12/libnvshmem_device.bc",
		"cudss":           "libcudss/12/libcudss.so.0",
	} {
		fixture.Equal(t, component, got.lookUp("components", component, "library"), "/usr/lib/x86_64-linux-gnu/"+want)
	}
	generated := generateTargets(t, nil, "--root", root, "--os", "linux")
	generated.expectFiles("nvshmem", "plugins", "cuda/lib/nvshmem_transport_ibrc.so.4")
	generated.expectFiles("nvshmem_bitcode", "data", "cuda/lib/libnvshmem_device.bc")
}

func TestTheCompatibilityDriverIsNeverTheMachinesOwn(t *testing.T) {
	root := fixture.Build(t, systemPackages).Root
	generateTargets(t, []string{"TF_CUDA_PATHS=/usr/local/cuda,/usr"}, "--root", root, "--os", "linux").
		expect("cuda_compat", "tags", "manual")

	for dir, environ := range map[string][]string{
		"usr/local/cuda/compat": nil,
		"opt/driver":            {"CUDA_COMPAT_INSTALL_PATH=/opt/driver"},
	} {
		root := fixture.Build(t, "usr/local/cuda: toolkit 12.4\n"+dir+"/libcuda.so.1: soname").Root
		generateTargets(t, environ, "--root", root, "--os", "linux").
			expectFiles("cuda_compat", "shared", "cuda/compat/libcuda.so.1")
	}
}

// A pinned toolkit's runtime archive has no other library's headers, so an installed runtime must have none either.
func TestAnInstalledRuntimeLacksTheHeadersOfOtherLibraries(t *testing.T) {
	root := fixture.Build(t, `
usr/local/cuda: toolkit 12.4
usr/local/cuda/include/{nvFatbin.h,cusparseLt.h,cutensor.h,cudss.h,nvshmem.h}
usr/local/cuda/lib64/libnvfatbin.so.12: soname`).Root
	const include = "third_party/gpus/cuda/include/"
	generated := generateTargets(t, nil, "--root", root, "--os", "linux")
	generated.expectFiles("cudart_own_headers", "hdrs", include+"cuda.h")
	generated.expectFiles("nvfatbin_own_headers", "hdrs", include+"nvFatbin.h")
}
