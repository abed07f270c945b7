package verbs

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
)

// digestVerb writes the checksum of each of some files, so that one input can stand for them all.
type digestVerb struct{ list string }

func (v *digestVerb) declare(flags *flag.FlagSet) { flags.StringVar(&v.list, "files", "", "") }

func (v *digestVerb) run(shared *arguments) (int, error) {
	files, err := readLines(v.list)
	if err != nil {
		return 0, err
	}
	var sums []byte
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			return 0, err
		}
		sums = fmt.Appendf(sums, "%x %s\n", sha256.Sum256(content), file)
	}
	return 0, os.WriteFile(shared.output, sums, 0o666)
}
