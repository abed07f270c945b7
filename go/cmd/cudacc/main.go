// Command cudacc is the compiler and linker of the generated C++ toolchain.
package main

import (
	"os"

	"cuda_configure/go/internal/cudacc"
)

func main() { os.Exit(cudacc.Main(os.Args)) }
