package verbs

import (
	"encoding/json"
	"flag"
	"os"

	"cuda_configure/go/internal/tools/gpushare"
)

// surveyVerb prints what the tests of this machine can count on.
type surveyVerb struct{}

func (*surveyVerb) declare(*flag.FlagSet) {}

func (*surveyVerb) run(*arguments) (int, error) {
	return 0, json.NewEncoder(os.Stdout).Encode(gpushare.TakeSurvey())
}
