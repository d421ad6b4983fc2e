package namespace

import (
	"os/exec"
	"strings"
	"testing"
)

func TestCommandReachesKubectlUnchanged(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no shell")
	}
	for _, value := range []string{"", "plain", "two words", `it's "quoted"`, "$HOME `date` \\ * ; &", "line\nbreak\n", "\x1b[31m\t\u202e", "größe"} {
		command := Change{Key: Key{Annotation, "a.io/b"}, Value: value}.Command("ops")
		got, err := exec.Command("sh", "-c", `kubectl() { printf '%s|' "$@"; }; `+command).Output()
		if want := "annotate|--overwrite|namespace|ops|a.io/b=" + value + "|"; err != nil || string(got) != want {
			t.Errorf("%s: got %q and error %v, want %q", command, got, err, want)
		}
		if strings.ContainsAny(command, "\x1b\u202e") {
			t.Errorf("%q could steer a terminal", command)
		}
	}
}
