// Package digest makes short, stable names for use in file names, symbols and cache keys.
package digest

import (
	"crypto/sha256"
	"fmt"
)

// Short returns the first 16 hexadecimal digits of a text's SHA-256.
func Short(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }
