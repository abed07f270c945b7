package bazelrc

import "testing"

func TestAValueStaysOneWord(t *testing.T) {
	for value, want := range map[string]string{
		"/opt/cuda":   `build --repo_env=X=/opt/cuda`,
		"/my toolkit": `build --repo_env="X=/my toolkit"`,
		`C:\a"b`:      `build --repo_env="X=C:\\a\"b"`,
		"/a#b":        `build --repo_env="X=/a#b"`,
	} {
		got := Line("", RepoEnv("X", value))
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
