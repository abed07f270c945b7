// Command generate rewrites the files that follow from the Go tables. Run it from the repository's root.
package main

import (
	"fmt"
	"os"

	"cuda_configure/go/internal/codegen"
)

func main() {
	for name, content := range codegen.Files() {
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			fmt.Fprintln(os.Stderr, "generate:", err)
			os.Exit(1)
		}
	}
}
