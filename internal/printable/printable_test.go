package printable_test

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/olmlint/olmlint/internal/printable"
)

func TestLine(t *testing.T) {
	for in, want := range map[string]string{
		"":                         "",
		`plain "text" \ 100% <a>`:  `plain "text" \ 100% <a>`,
		"größe 日本語 🙂 \ufffd":       "größe 日本語 🙂 \ufffd",
		"a\tb":                     "a b",
		"a\r\nb":                   `a\r\nb`,
		"\x1b[31m\x00\x7f":         `\x1b[31m\x00\x7f`,
		"\u009b\u0085\u2028":       `\u009b\u0085\u2028`,
		"a\u202eb\u2066\u200b":     `a\u202eb\u2066\u200b`,
		"\xff\xc3":                 `\xff\xc3`,
		"::error::x":               `:\:error::x`,
		" \t\u00a0::error::x":      "  \u00a0" + `:\:error::x`,
		"listens on [::]:9443":     "listens on [::]:9443",
		"a ##[group] ###[b ##vso[": `a ##\[group] ###\[b ##vso\[`,
	} {
		if got := printable.Line(in); got != want {
			t.Errorf("Line(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestLineOnEveryShortString(t *testing.T) {
	pieces := []string{":", "#", "[", " ", "\t", "\n", "\u200b", "\xff", "日"}
	var extend func(s string, depth int)
	extend = func(s string, depth int) {
		for _, piece := range pieces {
			got := printable.Line(s + piece)
			switch {
			case !utf8.ValidString(got), strings.ContainsFunc(got, unicode.IsControl):
				t.Fatalf("Line(%q) = %q is not printable", s+piece, got)
			case strings.HasPrefix(strings.TrimSpace(got), "::"), strings.Contains(got, "##["):
				t.Fatalf("Line(%q) = %q is a workflow command", s+piece, got)
			case !strings.HasPrefix(got, printable.Line(s)):
				t.Fatalf("Line(%q) = %q does not start with Line(%q)", s+piece, got, s)
			case printable.Line(got) != got:
				t.Fatalf("Line(%q) = %q changes on a second pass", s+piece, got)
			}
			if depth > 1 {
				extend(s+piece, depth-1)
			}
		}
	}
	extend("", 5)
}
