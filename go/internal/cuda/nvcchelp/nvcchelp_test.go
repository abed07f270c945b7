package nvcchelp

import (
	"strings"
	"testing"

	"cuda_configure/go/internal/fixture"
)

const help = `
Usage  : nvcc [options] <inputfile>

--plain                                    (-p)
        Mentions --other, which is no heading.

--count <file name>                        (-n)
--kinds <kind>,...                         (-k)
        Allowed values for this option:  'one','two-words',
        'c++17'.
        Default value:  'one'.

--long-only                                --long-only
--touching {true|false}(-t)
`

func TestEveryShapeOfHeadingIsRead(t *testing.T) {
	want := []string{
		"--plain -p", "--count -n =", "--kinds -k =one,two-words,c++17", "--long-only", "--touching -t =",
	}
	for _, lineEnd := range []string{"\n", "\r\n"} {
		var got []string
		for _, option := range Parse(strings.ReplaceAll(help, "\n", lineEnd)) {
			text, _ := option.MarshalText()
			got = append(got, string(text))

			var again Option
			if err := again.UnmarshalText(text); err != nil {
				t.Fatal(err)
			}
			textAgain, _ := again.MarshalText()
			fixture.Equal(t, "the option that was stored", string(textAgain), string(text))
		}
		fixture.Equal(t, "the options", got, want)
	}
}
