package checks

import (
	"os"
	"strings"
	"testing"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/edit"
	"github.com/olmlint/olmlint/internal/pool"
	"github.com/olmlint/olmlint/internal/target"
)

func TestNarrowRange(t *testing.T) {
	narrowed := func(declared string, chosen []target.Target) string {
		b := (&bundle.Loader{Pool: pool.New(1)}).Load(t.Context(), os.DirFS(fixture(t, withRange(declared))), "bundle", true)
		edits := narrowRange(&pass{subject: newSubject(b, &settings{targets: chosen})}, target.WebhookCertMount.On).edits
		if len(edits) == 0 {
			return ""
		}
		_, value, _ := strings.Cut(edit.Apply(edits[0].File.Text, edits), bundle.OpenShiftVersionsKey+": ")
		return strings.Trim(value, "'\n")
	}
	for declared, want := range map[string]string{
		"v4.5": "v4.7", "v4.5,v4.6": "v4.7", "v4.6-v4.10": "v4.7-v4.10", "v4.6-v4.7": "=v4.7", "v4.6-v4.99": "v4.7-v4.99",
		"v4.7": "", "=v4.6": "", "v4.6,v4.8": "", "latest": "",
	} {
		if got := narrowed(declared, nil); got != want {
			t.Errorf("%s becomes %q, want %q", declared, got, want)
		}
	}
	if got := narrowed("v4.5", target.OpenShiftReleases()); got != "" {
		t.Errorf("with the user's own targets the range becomes %q", got)
	}
}
