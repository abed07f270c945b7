package settings

import (
	"fmt"
	"strings"
)

// SwitchWords are the words that a switch may be, in any case. It may also be a number, which is on unless it is zero.
// The repository rules read switches without cudaconf, so generated.bzl has a copy.
var SwitchWords = map[string]bool{
	"true": true, "yes": true, "y": true, "on": true,
	"false": false, "no": false, "n": false, "off": false,
}

// parseSwitch reads text that is not empty. parse_switch in machine.bzl accepts the same values.
func parseSwitch(text string) (bool, error) {
	isNumber := strings.Trim(text, "0123456789") == ""
	if isNumber {
		return strings.Trim(text, "0") != "", nil
	}
	on, ok := SwitchWords[strings.ToLower(text)]
	if !ok {
		return false, fmt.Errorf("%q is neither 1 nor 0", text)
	}
	return on, nil
}

// isPlainlyOff reports whether text is a switch that is off, as opposed to one that is on or cannot be read.
func isPlainlyOff(text string) bool {
	on, err := parseSwitch(text)
	return err == nil && !on
}

// AttributeIsOn reports whether a switch's attribute is set, whatever its variable says.
func (s *Settings) AttributeIsOn(variable *Variable) bool {
	text := s.attribute(variable)
	return text != "" && !isPlainlyOff(text)
}
