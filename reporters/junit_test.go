package reporters_test

import (
	"encoding/xml"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/reporters"
)

type element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Children   []element  `xml:",any"`
}

// junitElements is every element of the report, which must be well formed.
func junitElements(t *testing.T, report *checks.Report, options reporters.Options) []element {
	t.Helper()
	all := make([]element, 1)
	if err := xml.Unmarshal([]byte(render(t, reporters.JUnit, report, options)), &all[0]); err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(all); i++ {
		all = append(all, all[i].Children...)
	}
	return all
}

func TestJUnitFollowsJenkinsSchema(t *testing.T) {
	schema := standardSchema(t, "junit-10.xsd")
	if _, err := exec.LookPath("xmllint"); err != nil {
		t.Skip(err)
	}
	for name, report := range everyShape() {
		lint := exec.CommandContext(t.Context(), "xmllint", "--nonet", "--noout", "--schema", schema, "-")
		lint.Stdin = strings.NewReader(render(t, reporters.JUnit, report, usual))
		if output, err := lint.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", name, err, output)
		}
	}
}

func TestJUnitHasOnlyAllowedAttributesAndUniqueCases(t *testing.T) {
	allowed := map[string][]string{
		"testsuites": {"name", "tests", "failures", "errors"},
		"testsuite":  {"name", "tests", "failures", "errors", "skipped"},
		"testcase":   {"name", "classname"},
		"failure":    {"type", "message"},
		"skipped":    {"message"},
	}
	for name, report := range everyShape() {
		cases := map[string]bool{}
		for _, e := range junitElements(t, report, usual) {
			for _, a := range e.Attributes {
				if !slices.Contains(allowed[e.XMLName.Local], a.Name.Local) {
					t.Errorf("%s: %s has the attribute %s", name, e.XMLName.Local, a.Name.Local)
				}
				if e.XMLName.Local != "testcase" || a.Name.Local != "name" {
					continue
				}
				if cases[a.Value] {
					t.Errorf("%s: two cases are named %q", name, a.Value)
				}
				cases[a.Value] = true
			}
		}
		if len(cases) < max(len(report.Findings), len(report.Bundles)) {
			t.Errorf("%s: only %d cases", name, len(cases))
		}
	}
}

func TestJUnitFailuresFollowFailOn(t *testing.T) {
	for failOn, want := range map[checks.Severity]int{"": 1, checks.Error: 1, checks.Warning: 2, checks.Note: 3} {
		found := map[string]int{}
		for _, e := range junitElements(t, sampleReport(), reporters.Options{FailOn: failOn}) {
			found[e.XMLName.Local]++
		}
		if found["failure"] != want || found["system-out"] != 3-want {
			t.Errorf("FailOn %q: got %v, want %d of 3 findings to fail", failOn, found, want)
		}
	}
}
