// Command cudacc is the compiler and linker of the generated C++ toolchain.
package main

import (
	"os"

	"cuda_configure/go/internal/driver"
)

func main() { os.Exit(driver.Main(os.Args)) }
