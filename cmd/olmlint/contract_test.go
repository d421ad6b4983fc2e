package main

import (
	"bytes"
	"flag"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/reporters"
)

var extend = flag.Bool("extend", false, "add new flags, rules and fields to testdata/contract.txt")

// TestContract pins what other programs rely on. Lines may be added to the file, and never removed.
func TestContract(t *testing.T) {
	const path = "testdata/contract.txt"
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	pinned, current := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' }), contract()
	for _, line := range pinned {
		if !slices.Contains(current, line) {
			t.Errorf("%q was promised, and is gone", line)
		}
	}
	added := slices.DeleteFunc(current, func(line string) bool { return slices.Contains(pinned, line) })
	if *extend {
		err = os.WriteFile(path, []byte(strings.Join(slices.Sorted(slices.Values(append(pinned, added...))), "\n")+"\n"), 0o644)
	} else if len(added) > 0 {
		t.Errorf("%q are new; promise them with: go test ./cmd/olmlint -run Contract -extend", added)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func contract() []string {
	var lines []string
	for _, command := range newApp().VisibleCommands() {
		lines = append(lines, "command "+command.Name)
		for _, f := range command.Flags {
			for _, name := range f.Names() {
				lines = append(lines, "flag "+command.Name+" --"+name)
			}
		}
	}
	for _, format := range reportFormats() {
		lines = append(lines, "format "+format)
	}
	for _, rule := range checks.Rules() {
		lines = append(lines, "rule "+rule.ID)
	}
	for name, root := range map[string]reflect.Type{
		"bundles[]": reflect.TypeFor[checks.Bundle](), "findings[]": reflect.TypeFor[checks.Finding](), "summary": reflect.TypeFor[checks.Summary](),
		"matrix": reflect.TypeFor[checks.Matrix](), "rules[]": reflect.TypeFor[checks.Rule](),
	} {
		lines = appendFields(lines, "field "+name, root)
	}
	return lines
}

func appendFields(lines []string, path string, of reflect.Type) []string {
	switch of.Kind() {
	case reflect.Slice:
		return appendFields(lines, path+"[]", of.Elem())
	case reflect.Pointer:
		return appendFields(lines, path, of.Elem())
	case reflect.Struct:
		for field := range of.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); field.Anonymous {
				lines = appendFields(lines, path, field.Type)
			} else if name != "-" {
				lines = appendFields(lines, path+"."+name, field.Type)
			}
		}
		return lines
	}
	return append(lines, path+" "+of.Kind().String())
}

func TestRuleReferenceIsCurrent(t *testing.T) {
	var want bytes.Buffer
	if err := reporters.WriteRules(&want, reporters.Markdown, checks.Rules(), reporters.Options{}); err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile("../../docs/rules.md"); err != nil || !bytes.Equal(got, want.Bytes()) {
		t.Errorf("docs/rules.md is out of date (%v); run: make docs", err)
	}
}

func TestManualHasEveryFlag(t *testing.T) {
	manual, err := os.ReadFile("../../docs/cli.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, command := range newApp().VisibleCommands() {
		for _, f := range command.Flags {
			if name := "`--" + f.Names()[0]; !bytes.Contains(manual, []byte(name)) {
				t.Errorf("docs/cli.md does not have %s` of %s", name, command.Name)
			}
		}
	}
}
