// Command standin answers as nvcc.exe, cl.exe or vswhere.exe, by its name, and prints what reached it.
package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func main() {
	name := strings.ToLower(filepath.Base(os.Args[0]))
	switch {
	case name == "vswhere.exe":
		fmt.Print("C:\\Program Files\\Microsoft Visual Studio\\2022\\Community\r\nC:\\Program Files (x86)\\Microsoft " +
			"Visual Studio\\2019\\BuildTools\r\n")
	case os.Args[1] == "--version":
		fmt.Print("Cuda compilation tools, release 11.2, V11.2.152\r\n")
	case os.Args[1] == "--help":
		fmt.Print("\r\n--use-local-env (-use-local-env)\r\n")
	default:
		record(name)
	}
}

func record(name string) {
	fmt.Printf("%s got [%s]\n", name, strings.Join(os.Args[1:], "] ["))
	for _, arg := range os.Args[1:] {
		if file, ok := strings.CutPrefix(arg, "@"); ok {
			text, _ := os.ReadFile(file)
			fmt.Printf("%.300s\n", text)
		}
	}
	if name == "nvcc.exe" {
		dir, _ := os.Getwd()
		for _, header := range []string{"mine.h", `external\local_config_cuda\toolkit\cuda\include\cuda.h`, "mine.h"} {
			fmt.Fprintf(os.Stderr, "Note: including file: %s\\%s\r\n", dir, header)
		}
	}
}
