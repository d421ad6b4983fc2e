package checks

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// ruleCase changes the clean bundle in testdata, and says what one rule must then report.
type ruleCase struct {
	name    string
	changes []change
	// previous, if not nil, makes a second bundle to upgrade from, as version 1.1.0.
	previous []change
	// neighbour, if not nil, makes a second bundle that shares the namespace and comes first.
	neighbour []change
	// live is the text of a live namespace, and config that of a config file.
	live, config string
	// targets is kubernetes:1.34 if nil. With bundleDefaults, the bundle's own claims decide.
	targets []string
	// want is empty for a near miss.
	want []want
	// also names the other rules that may report an error. One fault should be one finding.
	also []string
}

var bundleDefaults = []string{}

// want describes one finding. Fields that are left out match anything.
type want struct {
	severity Severity
	// at is the exact text that the finding points at.
	at string
	// says are parts of the message, effect or help.
	says    []string
	targets []string
	// fixed is a part of the file after the finding's fix. The harness checks that any fix clears its finding.
	fixed string
}

// testRule runs the cases of one rule. It needs a case that fires and a near miss.
func testRule(t *testing.T, id string, cases ...ruleCase) {
	t.Helper()
	fires := func(c ruleCase) bool { return len(c.want) > 0 }
	if !slices.ContainsFunc(cases, fires) || !slices.ContainsFunc(cases, func(c ruleCase) bool { return !fires(c) }) {
		t.Errorf("%s needs a case that fires and a near miss", id)
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			options := c.options(t, id)
			findings := c.findingsOf(t, id, options)
			if len(findings) != len(c.want) {
				t.Fatalf("got %d findings, want %d:\n%s", len(findings), len(c.want), describe(findings))
			}
			for i, w := range c.want {
				w.check(t, findings[i])
			}
			c.checkFix(t, id, options, findings)
		})
	}
}

func (c ruleCase) options(t *testing.T, id string) Options {
	options := Options{Inputs: []string{fixture(t, c.changes...)}, Targets: c.targets, Enable: []string{id}, Jobs: 1}
	if c.targets == nil {
		options.Targets = []string{"kubernetes:1.34"}
	}
	if c.previous != nil {
		older := []change{set(csvFile, "metadata.name", "widget-operator.v1.1.0"), set(csvFile, "spec.version", "1.1.0"), unset(csvFile, "spec.replaces")}
		options.Previous = fixture(t, append(older, c.previous...)...)
	}
	if c.neighbour != nil {
		other := []change{replace(annotationsFile, "widget-operator", "gadget-operator"), set(csvFile, "metadata.name", "gadget-operator.v1.2.0")}
		options.Inputs, options.SharedNamespace = []string{fixture(t, append(other, c.neighbour...)...), options.Inputs[0]}, true
	}
	if c.live != "" {
		options.Live = tempFile(t, "live.yaml", c.live)
	}
	if c.config != "" {
		options.Config = tempFile(t, "config.yaml", c.config)
	}
	return options
}

func (c ruleCase) findingsOf(t *testing.T, id string, options Options) []Finding {
	var own []Finding
	for _, f := range mustRun(t, options).Findings {
		switch {
		case f.Rule == id:
			own = append(own, f)
		case f.Severity == Error && !slices.Contains(c.also, f.Rule):
			t.Errorf("another rule reports an error:\n%s", describe([]Finding{f}))
		}
	}
	return own
}

func (w want) check(t *testing.T, f Finding) {
	t.Helper()
	first, _ := utf8.DecodeRuneInString(f.Help)
	if f.Help == "" || strings.ToLower(string(first)) != string(first) || strings.Contains(f.Message, "\n") || strings.Contains(f.Message+f.Effect+f.Help, "%!") {
		t.Errorf("a finding needs a message of one line, and help that starts in lower case:\n%s", describe([]Finding{f}))
	}
	if w.severity != "" && f.Severity != w.severity || w.at != "" && pointedAt(f.Location) != w.at || w.targets != nil && !slices.Equal(f.Targets, w.targets) {
		t.Errorf("want %+v, got:\n%s", w, describe([]Finding{f}))
	}
	for _, part := range w.says {
		if !strings.Contains(f.Message+"\n"+f.Effect+"\n"+f.Help, part) {
			t.Errorf("%q is not in:\n%s", part, describe([]Finding{f}))
		}
	}
	if w.fixed != "" && f.Fix == nil {
		t.Errorf("there is no fix for:\n%s", describe([]Finding{f}))
	}
}

// checkFix applies the first fix, from the report's public fields alone.
func (c ruleCase) checkFix(t *testing.T, id string, options Options, findings []Finding) {
	i := slices.IndexFunc(findings, func(f Finding) bool { return f.Fix != nil })
	if i < 0 {
		return
	}
	if !slices.ContainsFunc(Rules(), func(r Rule) bool { return r.ID == id && r.Fixable }) {
		t.Errorf("%s offers a fix, but is not marked fixable", id)
	}
	edits := slices.Clone(findings[i].Fix.Edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return (a.Line-b.Line)<<20 + a.Column - b.Column })
	var text string
	for _, e := range slices.Backward(edits) {
		text = readText(t, e.File)
		text = text[:offsetOf(text, e.Line, e.Column)] + e.Text + text[offsetOf(text, e.EndLine, e.EndColumn):]
		writeText(t, e.File, text)
	}
	if !strings.Contains(text, c.want[i].fixed) {
		t.Errorf("%q is not in the fixed file:\n%s", c.want[i].fixed, text)
	}
	if after := c.findingsOf(t, id, options); len(after) >= len(findings) {
		t.Errorf("the fix leaves:\n%s\nin:\n%s", describe(after), text)
	}
}

func offsetOf(text string, line, column int) int {
	lines := strings.SplitAfter(text, "\n")
	return len(strings.Join(lines[:line-1], "")) + len(string([]rune(lines[line-1])[:column-1]))
}

func pointedAt(l Location) string {
	excerpt := []rune(l.Excerpt)
	return string(excerpt[l.Column-l.ExcerptColumn : min(l.EndColumn-l.ExcerptColumn, len(excerpt))])
}

func describe(findings []Finding) string {
	var text strings.Builder
	for _, f := range findings {
		fmt.Fprintf(&text, "%s %s at `%s` on %s\n  %s\n  %s\n  %s\n", f.Severity, f.Rule, pointedAt(f.Location), f.Targets, f.Message, f.Effect, f.Help)
	}
	return text.String()
}

func mustRun(t *testing.T, options Options) *Report {
	t.Helper()
	report, err := Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestEachRuleHasItsCases(t *testing.T) {
	files, _ := filepath.Glob("*_test.go")
	var sources strings.Builder
	for _, file := range files {
		sources.WriteString(readText(t, file))
	}
	for _, id := range ruleIDs() {
		// No bundle brings these two about; TestCrashIsAFinding and TestValidatorError do.
		if !strings.Contains(sources.String(), `testRule(t, "`+id+`"`) && id != internalError.id && id != validatorError.id {
			t.Errorf("rule %s has no testRule", id)
		}
	}
}
