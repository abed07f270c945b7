// Command cudacc compiles and links CUDA inside Bazel's actions. `cudacc --help` lists its verbs.
package main

import (
	"os"

	"cuda_configure/go/internal/cudacc"
)

func main() { os.Exit(cudacc.Main(os.Args)) }
