// Command generate rewrites the files that follow from the Go sources. Run it from the repository's root.
package main

import (
	"log"
	"maps"
	"os"

	"cuda_configure/go/internal/codegen"
)

func main() {
	files, err := codegen.GoBuildFiles(".")
	if err != nil {
		log.Fatal(err)
	}
	maps.Copy(files, codegen.Files())
	for name, content := range files {
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			log.Fatal(err)
		}
	}
}
