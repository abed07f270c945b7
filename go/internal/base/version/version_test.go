package version

import (
	"slices"
	"testing"
)

func TestCompareUsesNumbersAndSharedParts(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want int
	}{
		{"12.10", "12.9", 1},
		{"9.2", "10.0", -1},
		{"12", "12.9.1", 0},
		{"1", "12.2", -1},
		{"v12.2.1", "12.2", 0},
		{"", "8.0", 0},
	} {
		got := Compare(OrUnknown(c.a), OrUnknown(c.b))
		if got != c.want {
			t.Errorf("Compare(%s, %s) = %d, want %d", c.a, c.b, got, c.want)
		}
	}
}

func TestAnUnknownVersionIsNotAtLeastAnyRelease(t *testing.T) {
	for text, want := range map[string]bool{"": false, "12.9": false, "13": true, "13.0.1": true, "14.0": true} {
		if OrUnknown(text).AtLeast(13) != want {
			t.Errorf("%q is at least 13: want %v", text, want)
		}
	}
	if (V{12, 9}).First(0).AtLeast(13) {
		t.Error("a version without parts is at least 13")
	}
}

func TestParseRejectsWhatIsNoVersion(t *testing.T) {
	for _, text := range []string{"", "12.", "12,9", "12.x", "-1", "99999999999999999999"} {
		if v, err := Parse(text); err == nil {
			t.Errorf("Parse(%q) = %v", text, v)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("12.9.86")
	f.Fuzz(func(t *testing.T, text string) {
		if v, err := Parse(text); err == nil && !slices.Equal(OrUnknown(v.String()), v) {
			t.Errorf("%q does not survive printing", text)
		}
	})
}
