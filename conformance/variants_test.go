//go:build conformance

package conformance

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/yaml"
)

// Values on both sides of the limits that Kubernetes sets.
var (
	edgeStrings = []string{
		"", "a", "A", "1", "1a", "a-", "-a", "a--b", "a.b", "a.", "a_b", "a b", " a", "a=b", "a:b", "é", "*", "*/*",
		".", "..", "..a", "a/../b", "/", "/a", "/a/", "//", "a/b", "a/b/c", "example.com/a", "kubernetes.io/a", "system-a",
		"0", "-1", "1500m", "0%", "100%", "101%", "None", "0.0.0.0", "127.0.0.1", "fe80::1", "192.0.2.1", "192.0.02.1", "2001:db8::1", "192.0.2.0/24",
		strings.Repeat("a", 15), strings.Repeat("a", 16), strings.Repeat("a", 63), strings.Repeat("a", 64),
		strings.Repeat("a", 253), strings.Repeat("a", 254),
	}
	edgeNumbers = []float64{-1, 0, 1, 2, 30, 31, 100, 101, 511, 512, 599, 600, 65535, 65536, 86400, 86401, 1e9, 1e9 + 1, 1<<31 - 1, 1 << 31, 1 << 32, 1<<32 + 1}
)

// document is any JSON object.
type document = map[string]any

// samples reads a list of valid values from testdata.
func samples[T any](t *testing.T, name string) []T {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name+".yaml"))
	must(t, err)
	var values []T
	must(t, yaml.UnmarshalStrict(text, &values))
	return values
}

// variants returns the named samples, then up to count distinct values that lie one or two edits away from them.
func variants[T any](t *testing.T, name string, count int) []*T {
	t.Helper()
	return vary(t, samples[document](t, name), count, func() *T { return new(T) })
}

func vary[T any](t *testing.T, originals []document, count int, empty func() T) []T {
	t.Helper()
	var values []T
	seen := sets.New[string]()
	keep := func(doc document) error {
		value := empty()
		decoder := json.NewDecoder(bytes.NewReader(encode(t, doc)))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(value); err != nil {
			return err
		}
		if text := string(encode(t, value)); !seen.Has(text) {
			seen.Insert(text)
			values = append(values, value)
		}
		return nil
	}
	for _, original := range originals {
		must(t, keep(original))
	}
	editor, wanted := newEditor(originals), len(originals)+count**scale
	for tries := 20 * wanted; tries > 0 && len(values) < wanted; tries-- {
		_ = keep(editor.variant()) // An edit that does not fit the type is no input to the checks.
	}
	return values
}

// slot is a field of an object or an item of a list.
type slot struct {
	name   string // The field's name; for an item, its list's.
	value  any
	parent document // nil for an item.
	set    func(any)
}

// slots lists the places in a value, in a fixed order.
func slots(s slot) []slot {
	found := []slot{s}
	switch value := s.value.(type) {
	case document:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			found = append(found, slots(slot{key, value[key], value, func(v any) { value[key] = v }})...)
		}
	case []any:
		for i, item := range value {
			found = append(found, slots(slot{s.name + "[]", item, nil, func(v any) { value[i] = v }})...)
		}
	}
	return found
}

// editor knows no schema. It learns what a field may hold from the fields of that name in the samples.
type editor struct {
	random
	originals []document // Each once per slot, so that large samples get their share of edits.
	known     map[string][]any
}

func newEditor(originals []document) editor {
	e := editor{random: newRandom(), known: map[string][]any{}}
	for _, original := range originals {
		for _, s := range slots(slot{value: original}) {
			e.originals = append(e.originals, original)
			e.known[s.name] = append(e.known[s.name], s.value)
		}
	}
	return e
}

func (e editor) variant() document {
	doc := runtime.DeepCopyJSON(pick(e.random, e.originals...))
	for range pick(e.random, 1, 1, 1, 2) {
		e.edit(pick(e.random, slots(slot{value: doc, set: func(any) {}})...))
	}
	return doc
}

func (e editor) edit(s slot) {
	switch choice := e.IntN(8); {
	case choice == 0 && s.parent != nil:
		delete(s.parent, s.name)
	case choice == 1 && s.parent != nil: // Only a map's key survives this.
		delete(s.parent, s.name)
		s.parent[pick(e.random, edgeStrings...)] = s.value
	case choice == 2:
		s.set(e.borrow(s))
	default:
		s.set(e.change(s))
	}
}

// borrow returns what a field of the same name holds somewhere in the samples.
func (e editor) borrow(s slot) any {
	if known := e.known[s.name]; known != nil {
		return runtime.DeepCopyJSONValue(pick(e.random, known...))
	}
	return s.value
}

func (e editor) change(s slot) any {
	switch value := s.value.(type) {
	case bool:
		return !value
	case float64:
		return pick(e.random, edgeNumbers...)
	case document:
		if other, fits := e.borrow(s).(document); fits && len(other) > 0 && !e.oneIn(8) {
			key := pick(e.random, slices.Sorted(maps.Keys(other))...)
			value[key] = other[key]
			return value
		}
		return document{}
	case []any:
		return e.changeList(s.name, value)
	}
	return pick(e.random, edgeStrings...)
}

func (e editor) changeList(name string, items []any) []any {
	if len(items) == 0 {
		return items
	}
	i := e.IntN(len(items))
	switch e.IntN(4) {
	case 0:
		return slices.Delete(items, i, i+1)
	case 1:
		return append(items, runtime.DeepCopyJSONValue(items[i]))
	case 2:
		return slices.Insert(items, e.IntN(len(items)+1), e.borrow(slot{name: name + "[]", value: items[i]}))
	}
	return []any{}
}
