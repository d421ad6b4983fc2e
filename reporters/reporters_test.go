package reporters_test

import (
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/reporters"
)

func TestSampleInEveryFormat(t *testing.T) {
	for _, format := range reporters.Formats() {
		t.Run(string(format), func(t *testing.T) {
			report := sampleReport()
			wantGolden(t, "report."+string(format), render(t, format, report, usual))
			if !reflect.DeepEqual(report, sampleReport()) {
				t.Error("Write changed the report")
			}
		})
	}
}

func TestNoReportStartsAWorkflowCommand(t *testing.T) {
	for name, report := range everyShape() {
		for _, format := range reporters.Formats() {
			t.Run(name+"/"+string(format), func(t *testing.T) {
				commands := 0
				if format == reporters.GitHub {
					commands = len(report.Findings)
				}
				wantInert(t, render(t, format, report, usual), commands)
			})
		}
	}
}

// wantInert checks that output holds no control character, and just so many workflow commands.
func wantInert(t *testing.T, output string, commands int) {
	t.Helper()
	found := strings.Count(output, "##[")
	for line := range strings.Lines(output) {
		if strings.HasPrefix(strings.TrimSpace(line), "::") {
			found++
		}
		if !utf8.ValidString(line) || strings.ContainsFunc(strings.TrimSuffix(line, "\n"), unicode.IsControl) {
			t.Errorf("line %q is not printable", line)
		}
	}
	if found != commands {
		t.Errorf("got %d workflow commands, want %d, in:\n%s", found, commands, output)
	}
}

func TestUnsupportedFormatListsTheChoices(t *testing.T) {
	for want, err := range map[string]error{
		`cannot write a report in format "xml": choose one of text, json, sarif, junit, github, markdown, gitlab, sdk-plugin, json-alpha1`: reporters.Write(io.Discard, "xml", sampleReport(), usual),
		`cannot write a matrix in format "sarif": choose one of text, markdown, json`:                                                      reporters.WriteMatrix(io.Discard, reporters.SARIF, nil, usual),
		`cannot write the rules in format "": choose one of text, markdown, json`:                                                          reporters.WriteRules(io.Discard, "", nil, usual),
		"no report to write": reporters.Write(io.Discard, reporters.Text, nil, usual),
	} {
		if err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestWriteErrorsAreReturned(t *testing.T) {
	reader, closed := io.Pipe()
	reader.Close()
	errs := []error{
		reporters.WriteMatrix(closed, reporters.Text, sampleMatrices(), usual),
		reporters.WriteRules(closed, reporters.Text, sampleRules(), usual),
		reporters.Explain(closed, sampleRules()[0], usual),
	}
	for _, format := range reporters.Formats() {
		errs = append(errs, reporters.Write(closed, format, sampleReport(), usual))
	}
	for i, err := range errs {
		if !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("call %d: got %v, want the writer's error", i, err)
		}
	}
}

// Equal findings are the worst case: every name and fingerprint needs a tie broken.
func BenchmarkWrite100000Findings(b *testing.B) {
	report := sampleReport()
	report.Findings = slices.Repeat([]checks.Finding{report.Findings[0]}, 100_000)
	for _, format := range reporters.Formats() {
		b.Run(string(format), func(b *testing.B) {
			for b.Loop() {
				if err := reporters.Write(io.Discard, format, report, usual); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
