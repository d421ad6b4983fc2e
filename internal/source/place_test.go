package source

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func parsed(t *testing.T, text string) Place {
	t.Helper()
	file := NewFile("f.yaml", []byte(text))
	document := Parse(file.Text)[0]
	if document.Root == nil {
		t.Fatalf("%v in:\n%s", document.Error, text)
	}
	return file.Root(document.Root)
}

func walk(at Place, visit func(Place)) {
	if at.Exists() {
		visit(at)
	}
	for i := range at.Len() {
		walk(at.Child(i), visit)
	}
}

// checkSpan makes sure that a report can show the place.
func checkSpan(t *testing.T, at Place) {
	t.Helper()
	span := at.Span()
	start, end := span.File.Position(span.Start), span.File.Position(span.End)
	if _, column := span.File.Excerpt(span.Start); start.Line != end.Line || start.Column > end.Column || column < 1 {
		t.Errorf("%s runs from %v to %v in %q", at.Path(), start, end, span.File.Text)
	}
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// author writes random documents in all the styles that the YAML library can.
type author struct {
	*rand.Rand
	anchors []*yaml.Node
}

func (a *author) node(depth int) *yaml.Node {
	n := &yaml.Node{Kind: pick(a.Rand, yaml.ScalarNode, yaml.MappingNode, yaml.SequenceNode), Style: pick(a.Rand, 0, 0, yaml.FlowStyle)}
	switch {
	case len(a.anchors) > 0 && a.IntN(12) == 0:
		target := pick(a.Rand, a.anchors...)
		return &yaml.Node{Kind: yaml.AliasNode, Alias: target, Value: target.Anchor}
	case depth == 0 || n.Kind == yaml.ScalarNode:
		n = a.scalar()
	default:
		for i := range a.IntN(4) {
			if n.Kind == yaml.MappingNode {
				key := pick(a.Rand, "k", "é", "a b", "😀") + fmt.Sprint(i)
				n.Content = append(n.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key, Style: pick(a.Rand, 0, 0, yaml.DoubleQuotedStyle)})
			}
			n.Content = append(n.Content, a.node(depth-1))
		}
	}
	if a.IntN(6) == 0 {
		n.Anchor = fmt.Sprint("a", len(a.anchors))
		a.anchors = append(a.anchors, n)
	}
	return n
}

func (a *author) scalar() *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Value: pick(a.Rand, "yes", "0755", "4.10", "~", "2024-01-02", "1e3")}
	if a.IntN(3) > 0 {
		n.Value = "w"
		for range a.IntN(6) {
			n.Value += pick(a.Rand, "é", "😀", " ", "\n", "\n\n", "'", `"`, `\`, " #", ": ", "]", "}", ",", "x", "\t", "\u00a0")
		}
		n.Style = pick(a.Rand, 0, yaml.SingleQuotedStyle, yaml.DoubleQuotedStyle, yaml.LiteralStyle, yaml.FoldedStyle)
		n.Tag, n.LineComment = pick(a.Rand, "", "", "", "!own"), pick(a.Rand, "", "", "# é ] '")
	}
	return n
}

func (a *author) document(t *testing.T) string {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(pick(a.Rand, 2, 4))
	if a.IntN(2) == 0 {
		encoder.CompactSeqIndent()
	}
	a.anchors = nil
	if err := encoder.Encode(map[string]*yaml.Node{"root": a.node(4)}); err != nil {
		t.Fatal(err)
	}
	return pick(a.Rand, "", "\ufeff", "---\n", "# é\n") + strings.ReplaceAll(text.String(), "\n", pick(a.Rand, "\n", "\r\n"))
}

func visible(text string) string { return strings.Join(strings.FieldsFunc(text, isSpace), "") }

// checkWritten reads a value's stretch of text again on its own, where it must mean the same.
func checkWritten(t *testing.T, at Place) {
	t.Helper()
	written := at.Written()
	if strings.Contains(written.Text(), "*a") || at.Kind() >= List && !isExact(at) {
		return // An alias has no meaning on its own.
	}
	column := at.File.Position(written.Start).Column
	again := Parse("k:\n" + strings.Repeat(" ", column) + strings.ReplaceAll(written.Text(), "\n", "\n ") + "\n")[0]
	if again.Error != nil || visible(flat(&again.Root.Children[1])) != visible(flat(at.Node)) {
		t.Errorf("%s is said to be written as %q (%v) in:\n%s", at.Path(), written.Text(), again.Error, at.File.Text)
	}
}

func isExact(at Place) bool {
	_, exact := at.Node.End(at.File.Text)
	return exact
}

func flat(n *Node) string {
	text := n.Kind.String() + n.Value
	for i := range n.Children {
		text += flat(&n.Children[i])
	}
	return text
}

func TestRandomDocuments(t *testing.T) {
	a := author{Rand: rand.New(rand.NewPCG(1, 2))}
	for i := 0; i < 1500 && !t.Failed(); i++ {
		text := a.document(t)
		checkAgreement(t, text+"---\n"+strings.TrimPrefix(a.document(t), "\ufeff"))
		if _, refused := kubernetesReads(text); refused {
			continue // The library misplaces some comments.
		}
		root := parsed(t, text)
		asJSON, _ := json.MarshalIndent(root.Node.Unstructured(), "", pick(a.Rand, " ", "\t"))
		checkAgreement(t, string(asJSON))
		for _, root := range []Place{root, parsed(t, string(asJSON))} {
			walk(root, func(at Place) {
				checkSpan(t, at)
				checkWritten(t, at)
				if at.KeyNode != nil {
					checkWritten(t, at.File.Root(at.KeyNode))
				}
			})
		}
	}
}

func TestWhatAPlacePointsAt(t *testing.T) {
	root := parsed(t, "kind: K\nlist:\n- id: 1\n  name: &n first\n- id: !!str 2\nempty:\nblock: |\n  text\nnone: >-\nflow: [&e, x]\nlong: 'a\n  b'\nmap: {a.b: c}\n")
	for path, want := range map[string][2]string{
		"": {"", "K"}, "list": {"list", "list"}, "list[0]": {"list[first]", "first"}, "list[1]": {"list[1]", "id"}, "LIST[1].id": {"list[1].id", "2"},
		"list[5].x": {"list[5].x", "list"}, "empty": {"empty", "empty"}, "block": {"block", "block"}, "long": {"long", "'a"}, "map[a.b]": {"map.a.b", "c"},
	} {
		if at := root.Follow(path); at.Path() != want[0] || at.Span().Text() != want[1] {
			t.Errorf("%q leads to %q at %q, want %q", path, at.Path(), at.Span().Text(), want)
		}
	}
	for key, want := range map[string]string{"none": ">-", "flow": "[&e, x]", "block": "|\n  text"} {
		if got := root.Key(key).Written().Text(); got != want {
			t.Errorf("%s is written as %q, want %q", key, got, want)
		}
	}
}

func TestPositionsCountAsEditorsDo(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var text strings.Builder
	want, at := map[int]Position{}, Position{1, 1}
	for range 5000 {
		want[text.Len()] = at
		piece := pick(random, "a", "é", "😀", "\u2028", "\xff", strings.Repeat("é", 300), "\n", "\r\n", "a\r"+"b")
		text.WriteString(piece)
		if i := strings.LastIndexAny(piece, "\r\n"); i >= 0 {
			at, piece = Position{at.Line + 1, 1}, piece[i+1:]
		}
		at.Column += len([]rune(piece))
	}
	file := &File{Text: text.String()}
	for offset, position := range want {
		if got := file.Position(offset); got != position {
			t.Fatalf("offset %d is at %v, want %v", offset, got, position)
		}
		if excerpt, column := file.Excerpt(offset); len(excerpt) > 400 || column > position.Column || strings.ContainsAny(excerpt, "\r\n") {
			t.Fatalf("the excerpt at %v is %q from column %d", position, excerpt, column)
		}
	}
}

// holders writes a string as the value of "k", in each way that YAML and JSON have.
func holders(value string) []string {
	indented := "\n  " + strings.ReplaceAll(value, "\n", "\n  ") + "\n"
	quoted, _ := json.Marshal(value)
	escaped := strings.NewReplacer("é", `\u00e9`, "😀", `\ud83d\ude00`, "/", `\/`).Replace(string(quoted))
	wrapped := strings.NewReplacer(`\n`, "\\n\\\n  \\ ", "é", `\xe9`, "😀", `\U0001F600`).Replace(string(quoted))
	return []string{
		"k: |" + indented, "k: &a !!str |+ # {é}" + indented, "k: >-" + indented, "k: |2" + indented, strings.ReplaceAll("k: |"+indented, "\n", "\r\n"),
		"k: '" + strings.ReplaceAll(indented, "'", "''") + "  '", "k: " + string(quoted), "k: " + wrapped, `{"k": ` + escaped + "}",
	}
}

func TestPlacesInEmbeddedJSON(t *testing.T) {
	value := "{\n" + strings.Repeat(`  "é😀": "it's \"a/b\"\t",`+"\n", 40) + `  "list": [true, {"port": 8443}]` + "\n}"
	for _, text := range holders(value) {
		inner, failure := parsed(t, text).Key("k").JSON()
		if failure != nil {
			t.Fatalf("%s in:\n%s", failure.Reason, text)
		}
		for path, want := range map[string]string{"list[0]": "true", "list[1].port": "8443"} {
			if span := inner.Follow(path).Span(); span.Text() != want || span.Start != strings.Index(text, want) {
				t.Errorf("%s points at %q in:\n%s", path, span.Text(), text)
			}
		}
	}
	for _, text := range holders(strings.NewReplacer("8443", "8443,", "}]", "} , ]").Replace(value)) {
		_, failure := parsed(t, text).Key("k").JSON()
		var got []int
		for _, comma := range append(failure.TrailingCommas, failure.At) {
			got = append(got, comma.Span().Start)
		}
		if first := strings.Index(text, ",}"); !slices.Equal(got, []int{first, strings.Index(text, ", ]"), first}) {
			t.Errorf("the commas are at %v in:\n%s", got, text)
		}
	}
}

func TestEmbeddedText(t *testing.T) {
	at := parsed(t, "k: \"{a: b}\"\n").Key("k")
	if _, failure := at.JSON(); failure == nil || failure.At.Span().Text() != "a" || failure.TrailingCommas != nil {
		t.Errorf("as JSON: %+v", failure)
	}
	if got := at.YAML().Key("a").Errorf("x").Error(); got != "f.yaml:1:9: x" {
		t.Errorf("as YAML: %s", got)
	}
	if got := at.Encoded("other text").At(6).Span().Text(); got != `"{a: b}"` {
		t.Errorf("encoded text points at %s", got)
	}
}

func FuzzEmbeddedJSON(f *testing.F) {
	for _, value := range []string{`{"a": [1, "é"]}`, "{\n \"a\": 1,\n}", "", `"\ud83d`, "{a: 'b'}"} {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		for _, text := range holders(value) {
			holder := (&File{Text: text}).Root(Parse(text)[0].Root).Key("k")
			inner, failure := holder.JSON()
			if (failure == nil) != json.Valid([]byte(holder.Text())) && !failure.Limit {
				t.Errorf("%q: %+v", text, failure)
			}
			if failure != nil {
				checkSpan(t, failure.At)
				inner = holder.YAML()
			}
			walk(inner, func(at Place) {
				checkSpan(t, at)
				isBare := failure == nil && at.Kind() == Number && holder.Node.Style != DoubleQuoted
				if got := at.Span().Text(); isBare && got != at.Text() {
					t.Errorf("%s points at %q in %q", at.Text(), got, text)
				}
			})
		}
	})
}
