// This file reads and writes the configuration files, and has the driver's helpers for other files.

package config

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
)

// Encode returns the JSON text of a configuration file.
func Encode(content any) string {
	text, _ := json.MarshalIndent(content, "", "  ")
	return string(text) + "\n"
}

// Read decodes a configuration file into content.
func Read(file string, content any) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, content); err != nil {
		return fmt.Errorf("%s is damaged; refetch its repository: %w", file, err)
	}
	return nil
}

// ReadLines returns the non-empty lines of a file, such as a parameter file that Bazel wrote.
func ReadLines(file string) ([]string, error) {
	text, err := os.ReadFile(file)
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' }), err
}

// Exists reports whether a file or directory exists, after following links.
func Exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

// IsSameFile reports whether two paths lead to one existing file.
func IsSameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}
