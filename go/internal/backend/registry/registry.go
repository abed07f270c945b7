// Package registry lists the back ends. It is separate from package backend, which they all import.
package registry

import (
	"cuda_configure/go/internal/backend"
	"cuda_configure/go/internal/backend/cuda"
	"cuda_configure/go/internal/backend/sycl"
)

var (
	// Default serves a command that names no back end. Its repository has the doctor.
	Default backend.Backend = cuda.Backend{}
	// Others are each selected by a flag of their name.
	Others = []backend.Backend{sycl.Backend{}}
	// All starts with Default.
	All = append([]backend.Backend{Default}, Others...)
)
