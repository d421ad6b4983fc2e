package source

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/yaml"
)

// kubernetesReads gives the documents up to the first error, as kubectl and OLM read them.
func kubernetesReads(text string) (documents []any, failed bool) {
	decoder := yaml.NewYAMLOrJSONDecoder(strings.NewReader(text), len(text)+1)
	for {
		var value any
		if err := decoder.Decode(&value); err != nil {
			return documents, !errors.Is(err, io.EOF)
		}
		documents = append(documents, value)
	}
}

func weRead(t *testing.T, text string) (documents []any, failed bool) {
	for _, document := range Parse(text) {
		if document.Error != nil {
			return documents, true
		}
		var value any
		if document.Root != nil {
			if err := json.Unmarshal(document.Root.AppendJSON(nil), &value); err != nil {
				t.Fatalf("%v in the reading of %q", err, text)
			}
		}
		documents = append(documents, value)
	}
	return documents, false
}

func checkAgreement(t *testing.T, text string) {
	t.Helper()
	want, wantFailure := kubernetesReads(text)
	got, failed := weRead(t, NewFile("", []byte(text)).Text)
	if failed != wantFailure || !reflect.DeepEqual(got, want) {
		t.Errorf("%q:\n       we read %#v, failed: %t\nKubernetes read %#v, failed: %t", text, got, failed, want, wantFailure)
	}
}

// scalars are spellings on which YAML's versions and libraries could differ.
var scalars = strings.Fields(`y Y yes Yes YES on On ON n N no No NO off Off OFF true True FALSE yEs tRue 1:30 = 12e4567 ~ null Null NULL nULL
	0 -0 007 0755 0o755 -0o7 089 0x1F -0x1f 0X1F 0b11 -0b11 1_000 _1 1_ 1e3 1E3 +1 +.5 .5 5. 4.10 1.0 -1.50 1234e56 1e21 1e-7 0.1234567891
	9223372036854775807 18446744073709551616 2024-01-02 2024-01-02T03:04:05Z 2024-1-2 v1.2 1.2.3 << 10m`)

func TestScalarsMeanWhatTheyMeanToKubernetes(t *testing.T) {
	for _, scalar := range scalars {
		for _, form := range []string{"a: %s", "%s: a", "- %s", "a: [%s]", "a: '%s'", `"%s": a`, "a: !!str %s", "a: !own %s", "a: |-\n  %s", "a: &x %s\nb: *x"} {
			checkAgreement(t, fmt.Sprintf(form, scalar)+"\n")
		}
	}
}

var streams = []string{
	"a: 9223372036854775808", "a: .inf", "a: -.Inf", "a: .nan", "a: '.inf'",
	"a: !!binary aGk=", "a: !!binary '?'", "a: !!int '3'", "a: !!float 3", "a: !!bool yes", "a: !!bool 'no'", "a: !!int x", "a: !!null ''", "a: !!str",
	"[a]: b", "? {a: b}\n: c", "? a\n? b", "a: [b: c, d]", "a: {b, c}", "a: [&x , *x]", "a: {b: &x}",
	"a: {b: 1}\na: {c: 2}", "b: &b {x: 1}\na: {x: 2, <<: *b}", "b: &b {x: 1}\na: {<<: *b, x: 2}", "b: &b {x: 1}\nc: &c {x: 2, z: 3}\na: {<<: [*b, *c]}",
	"a: {<<: {x: 1}}", "a: {<<: 1}", "a: {<<: [1]}", "a: {'<<': 1}", "l: &l [{x: 1}]\na: {<<: *l}", "a: &a [*a]", "a: *missing", "&k a: b\nc: *k", "a: &k b\n*k : c",
	"\ufeffa: b", "\ufeff---\na: b", "\ufeff{\"a\": 1}", "a: b\n---\n\ufeffc: d", "a: |\r\n  b\r\n  c\r\n", "a: b\rc: d\r", "a: b\u2028c: d", "a: \x01", "a: \xff", `a: "\e\x41\u00e9\N\_"`,
	"a: |\n  b", "a: >\n  b", "a: |+\n  b\n\n", "a: |\nb: c", "a: |2\n    b\n", "a:\n\tb: c", "a: b\n  c\n\n  d",
	`{"a": "\/\ud83d\ude00"}`, `a: "\/"`, `{"a": 1}{"b": 2}`, "{\"a\": 1}\n{\"b\": 2}\n{", "{\"a\": 1}\n---\nb: 2", `{"a": 1,}`, `{a: b}`, `{"a": 1, "a": 2}`, "{\"a\": \"\xff\"}",
	"{\n\t\"a\": [1.0, -2e3, null, true]\n}", `{"a": `, "# c\n{\"a\": 1}",
	"---\na: b", "# c\n---\na: b", "\n---\na: b", "---\n---\na: b", "a: b\n---\n", "a: b\n---\n---\nc: d", "a: b\n--- # c\nc: d", "a: b\n--- {c: d}", "a: b\n----\n",
	"a: b\r\n---\r\nc: d\r\n", "a: |\n  b\n  ---\n", "a: \"b\n---\nc\"", "a: b\n...\nc: d", "a: b\n...\n---\nc: d", "%YAML 1.1\n---\na: b", "# c", "a",
}

func TestStreamsSplitAsTheyDoInKubernetes(t *testing.T) {
	for _, text := range streams {
		checkAgreement(t, text)
	}
}

func TestUTF16IsRead(t *testing.T) {
	for _, data := range []string{"\xff\xfea\x00:\x00 \x00\xe9\x00", "\xfe\xff\x00a\x00:\x00 \x00\xe9"} {
		if got := NewFile("", []byte(data)).Text; got != "a: é" {
			t.Errorf("%q is read as %q", data, got)
		}
	}
}

func TestErrorsLandOnTheLineToEdit(t *testing.T) {
	// Each text is at fault on the line that has FAULT.
	for _, c := range []struct{ text, reason string }{
		{"a:\n  b: 1\n  c: 2\n FAULT: 3\nd: 4\n", "expected key"},
		{"a:\n  b: 1\n   FAULT: 3\n", "mapping values"},
		{"a:\n  b: 1\n\tFAULT: 3\n", "tab"},
		{"a:\n  - 1\n  - 2\n  FAULT: 3\n", "'-' indicator"},
		{"a: 1\nb: FAULT: c\n", "mapping values"},
		{"a: 1\nFAULT\nb: 2\nc: 3\n", "':'"},
		{"a: 1\nFAULT:2\nb: 2\n", "':'"},
		{"a: 1\nb: \"FAULT\nc: 2\nd: 3\n", "end of stream"},
		{"a: 'FAULT\nc: 2\nd: 3\n", "end of stream"},
		{"a: 1\nb: \"x\nc: 2\nd: \"FAULT\"\ne: 3\n", "a quote that opens 2 lines above"},
		{"a: 1\nb: [FAULT, 2\nc: 2\nd: 3\n", "']'"},
		{"a: 1\nb: [\n  1,\n  \"x\" FAULT,\n  3\n]\n", "']'"},
		{"a: 1\nb: \"x\n  \\q FAULT\"\n", "escape"},
		{"a: 1\nb: @FAULT\n", "cannot start"},
		{"a: 1 # *FAUL\nb: '*FAUL'\nc: *FAUL # FAULT\n", "unknown anchor"},
		{"a: 1\n<<<<<<< FAULT\nb: 1\n=======\nb: 2\n>>>>>>> x\n", "merge conflict"},
		{"a:\u00a0FAULT\nb: 1\n", "no-break space"},
		{"a: 1\nb:\u00a0FAULT\nc: 1\n", "no-break space"},
		{"a:\n  b: 1\n\u00a0 FAULT\nc: 1\n", "no-break space"},
		{"a: so:\u00a0to say\nb: FAULT: c\n", "mapping values"},
		{"```FAULT\na: 1\n```\n", "Markdown fence"},
		{"--- FAULT\ra: 1\r", "lone CR"},
		{"a: 1\nb: FAULT\x00\n", "U+0000"},
		{"a: 1\nb: FAULT\xe9\n", "UTF-8"},
		{"a: 1\nb: FAULT\uffff\n", "U+FFFF"},
		{"a: 1\nb: .inf # FAULT\n", "quote it"},
		{"a: 1\n---\nb: 1\nc: FAULT: d\n", "mapping values"},
		{"a: 1\n--- FAULT\n", "separator"},
		{"{\n\"a\": \"\\/\",\n\"FAULT\": 1,\n}\n", "trailing comma"},
		{"{\n\"a\": 1\n\"FAULT\": 1\n}\n", "invalid character"},
	} {
		for _, lineBreak := range []string{"\n", "\r\n"} {
			file := &File{Text: strings.ReplaceAll(c.text, "\n", lineBreak)}
			documents := Parse(file.Text)
			failure, want := documents[len(documents)-1].Error, file.Position(strings.Index(file.Text, "FAULT")).Line
			if failure == nil {
				t.Errorf("%q has no error", file.Text)
			} else if got := file.Position(failure.Offset).Line; got != want || !strings.Contains(failure.Reason, c.reason) {
				t.Errorf("%q: got %q on line %d, want %q on line %d", file.Text, failure.Reason, got, c.reason, want)
			}
		}
	}
}

func TestABrokenDocumentHidesNoOther(t *testing.T) {
	documents := Parse("a: [\n---\nb: 1\n")
	if len(documents) != 2 || documents[0].Error == nil || documents[1].Root == nil {
		t.Errorf("got %+v", documents)
	}
}

func TestLostText(t *testing.T) {
	for text, want := range map[string]string{"a: b\n...\nc: d": "c: d", "a: b\n...\n# c\n": "", "[a]\nb": "b", "a: b\n": ""} {
		if lost := Parse(text)[0].Lost; lost == 0 && want != "" || lost != 0 && text[lost:] != want {
			t.Errorf("%q: the lost text is at %d, want %q", text, lost, want)
		}
	}
}

func TestDuplicates(t *testing.T) {
	var many strings.Builder
	for i := range 100 {
		fmt.Fprintf(&many, "k%d: %d\n", i, i)
	}
	for text, want := range map[string][]bool{
		"a: 1\na: 1": {false}, "a: 1\na: 2": {true}, `{"a": [1], "a": [2]}`: {true}, "a: {b: 1, c: 2}\na: {c: 2, b: 1}": {false},
		"b: &b {x: 1}\na: {<<: *b, x: 2}": nil, many.String() + "k3: 3\nk99: 0": {false, true},
	} {
		var got []bool
		for _, duplicate := range Parse(text)[0].Duplicates {
			got = append(got, duplicate.Differs)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: Differs is %v, want %v", text, got, want)
		}
	}
}

// doubling has 2^levels copies of a value once its aliases are expanded.
func doubling(value string, levels int) string {
	text := "a0: &a0 " + value + "\n"
	for i := range levels {
		text += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	return text
}

func TestLimits(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	for name, c := range map[string]struct{ text, reason string }{
		"deep":                   {"a: " + nested(maxDepth), ""},
		"too deep":               {"a: " + nested(maxDepth+1), "nested"},
		"too deep for YAML":      {"a: " + nested(20_000), "nested"},
		"too deep, JSON":         {`{"a": ` + nested(maxDepth+1) + "}{}", "nested"},
		"too deep for JSON":      {`{"a": ` + nested(20_000) + "}", "nested"},
		"too deep with an alias": {"a: &a " + nested(maxDepth) + "\nb: [*a]", "nested"},
		"too many items":         {strings.Repeat("- a\n", maxValues+1), "values"},
		"too many items, JSON":   {`{"a": [` + strings.Repeat("1,", maxValues) + "1]}", "values"},
		"aliases":                {doubling("x", 10), ""},
		"too many aliases":       {doubling("x", 40) + "---\na: b\n", "values"},
		"long aliases":           {doubling(strings.Repeat("x", 1<<16), 10), "larger"},
		"long aliases in turn":   {strings.Repeat(doubling(strings.Repeat("x", 1<<16), 7)+"---\n", 4), "larger"},
	} {
		documents := Parse(c.text)
		first := slices.IndexFunc(documents, func(d Document) bool { return d.Error != nil })
		if last := documents[len(documents)-1]; c.reason == "" && first >= 0 ||
			c.reason != "" && (first != len(documents)-1 || !last.IsPastLimit() || !strings.Contains(last.Error.Reason, c.reason)) {
			t.Errorf("%s: the first error is in document %d of %d, and the last has %v", name, first, len(documents), last.Error)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range streams {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file := &File{Text: text}
		for _, document := range Parse(text) {
			if document.Error != nil {
				checkSpan(t, file.At(document.Error.Offset))
			}
			checkSpan(t, file.At(document.Lost))
			walk(file.Root(document.Root), func(at Place) { checkSpan(t, at) })
		}
	})
}
