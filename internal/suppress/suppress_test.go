package suppress

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/olmlint/olmlint/internal/source"
)

const comment = "# olmlint:ignore rule why"

// In these texts, IGNORE stands for a comment. It must cover each word "in", and no word "out".
var scopes = []string{
	"a: out\nb: in IGNORE\nc: out\n",
	"a: in IGNORE\nb: out\n",
	"a: out\nIGNORE\n\n# more\nb:\n  c: in\n\n  d: in\ne: out",
	"a: out\nb: IGNORE\n- in\n- c: in\nd: out\n",
	"a:\n- out\nIGNORE\n- b: in\n  c: in\n- out\n",
	"a:\n  - b: out\n    IGNORE\n    c: in\n    d: out\n",
	"IGNORE\na: in\nb: in\n---\nc: out\n",
	"a: out\n--- IGNORE\nb: in\nc: in\n",
	"a: out\nb: | IGNORE\n  in\n  # in\nc: out\n",
	"a: out\nb: [ IGNORE\n  in,\n]\nc: out\n",
	"a: out\nIGNORE\n",
	"a: |\n  out IGNORE\nb: 'out IGNORE'\nc: in IGNORE\n",
	"a: out\nb: in: in IGNORE\n",
}

func commentsOf(text string) []Directive {
	return FromComments(&source.File{Text: text}, source.Parse(text))
}

func TestWhatACommentCovers(t *testing.T) {
	for _, scope := range scopes {
		for _, lineBreak := range []string{"\n", "\r\n"} {
			text := strings.NewReplacer("IGNORE", comment, "\n", lineBreak).Replace(scope)
			directives := commentsOf(text)
			if len(directives) != 1 || directives[0].At.Span().Text() != comment {
				t.Fatalf("%q has the directives %+v", text, directives)
			}
			d := directives[0]
			for _, word := range regexp.MustCompile(`\b(in|out)\b`).FindAllStringIndex(text, -1) {
				if span := (source.Span{File: d.At.File, Start: word[0], End: word[1]}); (len(NewIndex(directives).Around(span)) > 0) != (span.Text() == "in") {
					t.Errorf("%q: the scope is %q", text, d.Scope.Text())
				}
			}
		}
	}
}

func TestForms(t *testing.T) {
	for text, want := range map[string]string{
		"#olmlint:ignore a":                     `["a"] "" ""`,
		"# olmlint:ignore a,b-*  the   reason ": `["a" "b-*"] "" "the reason"`,
		"# olmlint:ignore a, b: one, two":       `["a" "b"] "" "one, two"`,
		"# note # olmlint:ignore a@Kind/name r": `["a"] "Kind/name" "r"`,
		"# olmlint:ignore":                      `[] "" ""`,
		"# see olmlint:ignore in the manual":    "",
	} {
		got := ""
		for _, d := range commentsOf("k: v " + text) {
			got += fmt.Sprintf("%q %q %q", d.Rules, d.Object, d.Reason)
		}
		if got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func TestAnnotation(t *testing.T) {
	const text = "k: |\n  a why\n\n  # a remark\n    b@name why not\n"
	directives := FromAnnotation((&source.File{Text: text}).Root(source.Parse(text)[0].Root).Key("k"))
	if len(directives) != 2 || directives[1].At.Span().Text() != "b@name why not" || len(NewIndex(directives).Around(source.Span{File: &source.File{}})) != 2 {
		t.Errorf("got %+v", directives)
	}
}

func FuzzSuppressions(f *testing.F) {
	for _, scope := range scopes {
		f.Add(strings.ReplaceAll(scope, "IGNORE", comment))
	}
	f.Add(strings.ReplaceAll(strings.Join(scopes, "\n"), "IGNORE", comment))
	f.Fuzz(func(t *testing.T, text string) {
		directives := commentsOf(text)
		index := NewIndex(directives)
		for i, d := range directives {
			for offset := range min(len(text), 500) {
				isFound := slices.Contains(index.Around(source.Span{File: d.At.File, Start: offset}), i)
				if isFound != (d.Scope.Start <= offset && offset < d.Scope.End) {
					t.Fatalf("the index is wrong about directive %d at offset %d", i, offset)
				}
			}
			if at := d.At.Span().Text(); !strings.HasPrefix(at, "#") || !strings.Contains(at, marker) || d.Scope.Start > d.Scope.End {
				t.Errorf("the directive at %q covers %d to %d", at, d.Scope.Start, d.Scope.End)
			}
		}
		for _, d := range FromAnnotation((&source.File{Text: text}).Root(source.Parse(text)[0].Root)) {
			if span := d.At.Span(); span.Start > span.End || span.End > len(text) {
				t.Errorf("a directive runs from %d to %d", span.Start, span.End)
			}
		}
	})
}
