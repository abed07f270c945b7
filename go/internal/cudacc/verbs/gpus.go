package verbs

import (
	"encoding/json"
	"os"

	"cuda_configure/go/internal/tools/gpushare"
)

func surveyGPUsVerb(*options) runFunc {
	return func() (int, error) { return 0, json.NewEncoder(os.Stdout).Encode(gpushare.TakeSurvey()) }
}
