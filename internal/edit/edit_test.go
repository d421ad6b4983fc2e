package edit

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/olmlint/olmlint/internal/source"
)

func parsed(text string) source.Place {
	return (&source.File{Text: text, Editable: true}).Root(source.Parse(text)[0].Root)
}

type editor func(root source.Place) []Edit

func setting(path, value string) editor {
	return func(root source.Place) []Edit { return Set(root.Follow(path), *parsed(value).Node) }
}

func removing(paths ...string) editor {
	return func(root source.Place) []Edit {
		var places []source.Place
		for _, path := range paths {
			places = append(places, root.Follow(path))
		}
		return Remove(places...)
	}
}

func quoting(root source.Place) []Edit { return Quote(root.Key("a")) }

func renaming(root source.Place) []Edit { return Rename(root.Key("a"), "b") }

// embedded edits the JSON that the key j holds.
func embedded(inner editor) editor {
	return func(root source.Place) []Edit {
		at, _ := root.Key("j").JSON()
		return inner(at)
	}
}

const refused = "(refused)"

var cases = []struct {
	before string
	edit   editor
	after  string
}{
	{"a: x # c\n", setting("a", "z"), "a: z # c\n"},
	{"a: 'x'\n", setting("a", "it's"), "a: 'it''s'\n"},
	{"a: x\n", setting("a", "'yes'"), "a: 'yes'\n"},
	{"a: x\n", setting("a", "'-'"), "a: '-'\n"},
	{"a: x\n  y\nb: 1", setting("a", "1"), "a: 1\nb: 1"},
	{"a: # c\nb: 1\n", setting("a.c", "1"), "a: {c: 1} # c\nb: 1\n"},
	{"a: | # c\n  x\nb: 1\n", setting("a", "z"), "a: z # c\nb: 1\n"},
	{"a: |-\nb: 1\n", setting("a", "z"), "a: z\nb: 1\n"},
	{"a:\n    b: 1 # c\nd: 1", setting("a.e.f", "[x]"), "a:\n    b: 1 # c\n    e:\n      f:\n      - x\nd: 1"},
	{"a:\n- b: 1\n  c: |+\n    x\n\n", setting("a[0].d", "1"), "a:\n- b: 1\n  d: 1\n  c: |+\n    x\n\n"},
	{"a:\n- x\n- null\n", setting("a", "[x, {b: 1}]"), "a:\n- x\n- null\n- {b: 1}\n"},
	{"a: [x]\n", setting("a", "[z]"), "a: [z, x]\n"},
	{"a: {}\n", setting("a.b", "x"), "a: {b: x}\n"},
	{"{\n  \"a\": 1\n}", setting("b.c", "x"), "{\n  \"b\": {\"c\": \"x\"},\n  \"a\": 1\n}"},
	{"a: {b: 1}\n", setting("a", "{b: 1}"), "a: {b: 1}\n"},
	{"a: {b, c}\n", setting("a.b", "1"), refused},
	{"a: &x {b: 1}\nc: *x\n", setting("c.b", "2"), refused},
	{"a: [x]\n", setting("a", "x"), refused},
	{"j: '{\"a\": \"x\"}'\n", embedded(setting("a", "it's")), "j: '{\"a\": \"it''s\"}'\n"},
	{`j: "{\"a\": 1}"`, embedded(setting("b", "x")), `j: "{\"b\": \"x\", \"a\": 1}"`},
	{"j: |\n  {\n    \"a\": true\n  }\n", embedded(quoting), "j: |\n  {\n    \"a\": \"true\"\n  }\n"},
	{"a: 4.20 # c\n", quoting, "a: \"4.20\" # c\n"},
	{"a: x\n", quoting, refused},
	{"'a': 1\n", renaming, "'b': 1\n"},
	{"a: 1\nb: 2\n", renaming, refused},
	{"a:\n- x # c\n# d\n- y\n", removing("a[0]"), "a:\n# d\n- y\n"},
	{"z: 1\na:\n- x\n- y", removing("a[0]", "a[1]"), "z: 1"},
	{"- a: 1\n  b: 2\n  c: 3\n", removing("[0].a", "[0].b"), "- c: 3\n"},
	{"a: [w, x, z]\n", removing("a[0]", "a[2]"), "a: [x]\n"},
	{"a: [w, # c\n  x, z]\n", removing("a[1]"), "a: [w, # c\n  z]\n"},
	{"{\n  \"a\": 1,\n  \"b\": 2\n}", removing("b"), "{\n  \"a\": 1\n}"},
	{"a:\n- # c\n  b: 1\n- x\n", removing("a[0]"), refused},
	{"a: [w, &x x]\n", removing("a[0]"), refused},
	{"a: 1\n", removing("a"), refused},
}

func TestEdits(t *testing.T) {
	for _, c := range cases {
		for _, lineBreak := range []string{"\n", "\r\n"} {
			before, want := strings.ReplaceAll(c.before, "\n", lineBreak), strings.ReplaceAll(c.after, "\n", lineBreak)
			got, edits := refused, c.edit(parsed(before))
			if edits != nil {
				got = Apply(before, edits)
			}
			if got != want {
				t.Errorf("%q becomes %q, want %q", before, got, want)
			}
			for i := 1; i < len(edits); i++ {
				if edits[i].Start < edits[i-1].End {
					t.Errorf("the edits of %q overlap", before)
				}
			}
		}
	}
}

func TestOnlyFilesOnDiskAreEdited(t *testing.T) {
	root := parsed("a: 1\n")
	root.File.Editable = false
	if edits := All(Quote(root.Key("a")), []Edit{}); edits != nil {
		t.Errorf("got %v", edits)
	}
}

// FuzzEdits compares each edit of the text with the same edit of its value.
func FuzzEdits(f *testing.F) {
	for i, c := range cases {
		f.Add(c.before, []string{"x", "a: b", "1.0", "é\n", "", "#"}[i%6])
	}
	for _, unprintable := range "\x7f\u0080\u0085\u009f\ufeff\ufffe\uffff" {
		f.Add("a: b\n", string(unprintable))
	}
	f.Fuzz(func(t *testing.T, text, value string) {
		documents := source.Parse(text)
		// What anchors, tags, explicit keys and doubled keys do to an edit is left to the check that follows each fix.
		isUsual := !strings.ContainsAny(text, "&!?\u0085\u2028\u2029\ufeff") && !strings.Contains(text, "<<") && len(documents[0].Duplicates) == 0 && documents[0].Lost == 0
		if root := parsed(text); isUsual && len(documents) == 1 && len(text) < 200 && len(value) < 200 {
			checkEdits(t, root, root, source.StringOf(strings.ToValidUTF8(value, "")))
		}
	})
}

func checkEdits(t *testing.T, root, at source.Place, value source.Node) {
	check := func(edits []Edit, node *source.Node, changed source.Node) {
		original := *node
		*node = changed
		want := root.Node.Unstructured()
		*node = original
		if after := Apply(root.File.Text, edits); edits != nil && (!parsed(after).Exists() || !reflect.DeepEqual(parsed(after).Node.Unstructured(), want)) {
			t.Fatalf("%q becomes %q, want %#v", root.File.Text, after, want)
		}
	}
	if at.Kind() == source.Map && !at.Key(value.Value).Exists() {
		check(Set(at.Key(value.Value), value), at.Node, at.Node.With(value.Value, value))
	}
	for i := range at.Len() {
		child, width := at.Child(i), len(at.Node.Children)/at.Len()
		if child.Kind() < source.List {
			check(Set(child, value), child.Node, value)
		}
		if at.Len() > 1 {
			check(Remove(child), at.Node, source.Node{Kind: at.Kind(), Children: slices.Delete(slices.Clone(at.Node.Children), width*i, width*(i+1))})
		}
		checkEdits(t, root, child, value)
	}
}
