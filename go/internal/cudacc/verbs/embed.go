package verbs

import (
	"flag"
	"os"
	"strconv"
)

// embedVerb writes a file's bytes as the items of a C++ array.
type embedVerb struct{ input string }

func (v *embedVerb) declare(flags *flag.FlagSet) { flags.StringVar(&v.input, "input", "", "") }

func (v *embedVerb) run(shared *arguments) (int, error) {
	content, err := os.ReadFile(v.input)
	if err != nil {
		return 0, err
	}
	const itemsInLine = 32
	var text []byte
	for i, item := range content {
		text = append(strconv.AppendUint(text, uint64(item), 10), ',')
		if (i+1)%itemsInLine == 0 {
			text = append(text, '\n')
		}
	}
	return 0, os.WriteFile(shared.output, append(text, '\n'), 0o666)
}
