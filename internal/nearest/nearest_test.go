package nearest

import (
	"slices"
	"strings"
	"testing"
)

func TestMatches(t *testing.T) {
	known := []string{"rules", "rule", "targets", "rule", "ignore", "a"}
	for name, want := range map[string][]string{
		"rulse": {"rule", "rules"}, "TARGETS": {"targets"}, "ingore": {"ignore"}, "colour": nil, "b": nil, "": nil, strings.Repeat("rule", 200): nil,
	} {
		if got := Matches(name, known, 2); !slices.Equal(got, want) {
			t.Errorf("%q is near %q, want %q", name, got, want)
		}
	}
	if got := Hint("target", known) + Hint("colour", known); got != `; did you mean "targets"?` {
		t.Errorf("got %q", got)
	}
}
