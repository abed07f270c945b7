package gpushare

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"cuda_configure/go/internal/cuda/gpu"
)

// Survey is what Bazel must know about this machine to skip and queue GPU tests. cuda/private/repo/gpus.bzl reads it.
type Survey struct {
	// HasGPU is also set if the GPUs are hidden or cannot be listed, so that their tests fail instead of being skipped.
	HasGPU bool `json:"has_gpu"`
	// GPUMebibytes holds the size of each GPU that tests can use, or 0 where the size is unknown.
	GPUMebibytes []int64 `json:"gpu_mebibytes"`
	// HostMebibytes is the machine's RAM, or 0 if it is not known.
	HostMebibytes int64 `json:"host_mebibytes"`
	// Watch lists the files whose change makes Bazel repeat the survey.
	Watch []string `json:"watch"`
}

// TakeSurvey examines this machine. It never fails, since a machine with a broken driver can still build.
func TakeSurvey() Survey {
	searchPath := filepath.SplitList(os.Getenv("PATH"))
	all, err := gpu.Installed(searchPath)
	visible, _ := gpu.Visible(all)
	survey := Survey{
		HasGPU:        len(all) > 0 || len(visible) > 0 || err != nil,
		GPUMebibytes:  []int64{},
		HostMebibytes: hostBytes(os.DirFS("/")) >> 20,
	}
	for _, dir := range gpu.SmiDirs(searchPath) {
		survey.Watch = append(survey.Watch, filepath.Join(dir, "nvidia-smi"))
	}
	for _, device := range visible {
		survey.GPUMebibytes = append(survey.GPUMebibytes, device.Bytes>>20)
	}
	return survey
}

// hostBytes returns the memory that Bazel sees: the machine's RAM, or a container's limit if that is lower.
func hostBytes(root fs.FS) int64 {
	content := func(name string) string {
		text, _ := fs.ReadFile(root, name)
		return strings.TrimSpace(string(text))
	}
	_, total, _ := strings.Cut(content("proc/meminfo"), "MemTotal:")
	total, _, _ = strings.Cut(total, "kB")
	kibibytes, _ := strconv.ParseInt(strings.TrimSpace(total), 10, 64)
	bytes := kibibytes << 10
	for _, name := range []string{"sys/fs/cgroup/memory.max", "sys/fs/cgroup/memory/memory.limit_in_bytes"} {
		if limit, err := strconv.ParseInt(content(name), 10, 64); err == nil {
			bytes = min(bytes, limit)
		}
	}
	return bytes
}
