// This file has the verbs that make one file from others, and need no compiler.

package verbs

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strconv"
	"strings"

	"cuda_configure/go/internal/base/binfile"
)

// convert returns a runFunc that reads input, passes its bytes through edit, and writes the result to --output.
func convert(o *options, input *string, mode os.FileMode, edit func(content []byte) ([]byte, error)) runFunc {
	output := o.text("output=FILE", "The file to make. Required.")
	return func() (int, error) {
		content, err := os.ReadFile(*input)
		if err == nil {
			content, err = edit(content)
		}
		if err != nil {
			return 0, err
		}
		return 0, os.WriteFile(*output, content, mode)
	}
}

func digestVerb(o *options) runFunc {
	list := o.text("files=FILE", "Lists the files to hash, one on each line. Required.")
	return convert(o, list, 0o666, func(names []byte) (sums []byte, err error) {
		for file := range strings.FieldsFuncSeq(string(names), func(r rune) bool { return r == '\n' }) {
			content, err := os.ReadFile(file)
			if err != nil {
				return nil, err
			}
			sums = fmt.Appendf(sums, "%x %s\n", sha256.Sum256(content), file)
		}
		return sums, nil
	})
}

func embedVerb(o *options) runFunc {
	input := o.text("input=FILE", "The file to embed. Required.")
	return convert(o, input, 0o666, func(content []byte) (text []byte, err error) {
		const itemsInLine = 32
		for i, item := range content {
			text = append(strconv.AppendUint(text, uint64(item), 10), ',')
			if (i+1)%itemsInLine == 0 {
				text = append(text, '\n')
			}
		}
		return append(text, '\n'), nil
	})
}

// unhideVerb lets Bazel link the static CUDA runtime into a shared library that exports its functions.
func unhideVerb(o *options) runFunc {
	input := o.text("input=FILE", "The static library to copy. Required.")
	return convert(o, input, 0o666, func(content []byte) ([]byte, error) {
		if err := binfile.UnhideDefinitions(content); err != nil {
			return nil, fmt.Errorf("cannot read the symbols of %s: %w", *input, err)
		}
		return content, nil
	})
}
