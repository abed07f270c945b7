package settings

import (
	"testing"

	"cuda_configure/go/internal/base/host"
)

func TestSwitches(t *testing.T) {
	for text, want := range map[string]bool{
		"1": true, "02": true, "99999999999999999999999": true, "Yes": true, "ON": true, "y": true, "True": true,
		"0": false, "00": false, "No": false, "OFF": false, "n": false, "false": false,
	} {
		got, err := parseSwitch(text)
		if got != want || err != nil {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"maybe", "-1", "1.0", "1x1"} {
		if _, err := parseSwitch(text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}

func TestSyclIsOnByAnyOfItsNames(t *testing.T) {
	for _, c := range []struct {
		opencl, sycl, attribute string
		want                    bool
	}{
		{"0", "1", "", true},
		{"1", "0", "", true},
		{"", "off", "1", false},
		{"", "", "1", true},
	} {
		s, _ := ReadSycl(host.New(host.Linux, t.TempDir()), Input{
			Variables:  map[string]string{"TF_NEED_OPENCL": c.opencl, "TF_NEED_SYCL": c.sycl},
			Attributes: map[string]string{"enabled": c.attribute},
		})
		if s.Get(NeedSycl).On != c.want {
			t.Errorf("%+v", c)
		}
	}
}
