package verbs

import (
	"flag"
	"regexp"
	"strings"
	"testing"

	"cuda_configure/go/internal/fixture"
)

func helpOf(t *testing.T, args ...string) string {
	var text strings.Builder
	if status, err := Run(append(args, "--help"), &text); status != 0 || err != nil {
		t.Fatalf("%s --help: status %d, %v", args, status, err)
	}
	return text.String()
}

func TestHelpGivesEachOptionsMeaningFormatAndDefault(t *testing.T) {
	meaningAndDefault := regexp.MustCompile(`(?s)^[A-Z].{10,}\. (Required.*|Default: .+)\.$`)
	for _, verb := range verbs {
		if !strings.HasSuffix(verb.summary, ".") {
			t.Errorf("the verb %s has no summary", verb.name)
		}
		fixture.Contains(t, "the list of verbs", helpOf(t), verb.name+" ", verb.summary)
		var o options
		verb.declare(&o)
		for _, each := range o.declared {
			name, format, _ := strings.Cut(each.spelling, "=")
			_, isSwitch := o.flags.Lookup(name).Value.(interface{ IsBoolFlag() bool })
			if isSwitch != (format == "") || !meaningAndDefault.MatchString(each.help) {
				t.Errorf("%s --%s lacks its meaning, format or default: %q", verb.name, each.spelling, each.help)
			}
		}
		help := helpOf(t, verb.name)
		o.flags.VisitAll(func(each *flag.Flag) { fixture.Contains(t, verb.name+" --help", help, "  --"+each.Name) })
	}
}
