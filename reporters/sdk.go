package reporters

import (
	"fmt"
	"strings"

	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/internal/printable"
)

// sdkResult has the keys of operator-framework/api's ManifestResult. The SDK stops at any other key.
type sdkResult struct {
	Name     string
	Errors   []sdkProblem
	Warnings []sdkProblem
}

// sdkProblem leaves out Field and BadValue, which the SDK would print as "Field F, Value V" before the detail.
type sdkProblem struct {
	Type   string
	Level  string
	Detail string
}

// newSDKResult sorts findings by whether they fail the run, since the SDK fails on any entry of Errors.
// It has no level for a note.
func newSDKResult(report *checks.Report, options Options) sdkResult {
	result := sdkResult{Name: toolName, Errors: []sdkProblem{}, Warnings: []sdkProblem{}}
	for _, f := range report.Findings {
		switch {
		case options.fails(f.Severity):
			result.Errors = append(result.Errors, sdkProblem{f.Rule, "Error", sdkDetail(f)})
		case f.Severity.AtLeast(checks.Warning):
			result.Warnings = append(result.Warnings, sdkProblem{f.Rule, "Warning", sdkDetail(f)})
		}
	}
	return result
}

// The SDK prints nothing of a problem but its level and this line.
func sdkDetail(f checks.Finding) string {
	line := fmt.Sprintf("%s: %s [%s]", position(f.Location), f.Message, f.Rule)
	if f.Help != "" {
		line += "; help: " + strings.Join(mapped(lines(f.Help), strings.TrimSpace), " ")
	}
	return printable.Line(line)
}

func sdkPluginReport(report *checks.Report, options Options) ([]byte, error) {
	return encodeJSON(newSDKResult(report, options), "")
}

type sdkOutput struct {
	Type    string `json:"type"`
	Message string `json:"message"`
}

func sdkJSONReport(report *checks.Report, options Options) ([]byte, error) {
	result := newSDKResult(report, options)
	outputs := mapped(append(result.Errors, result.Warnings...), func(p sdkProblem) sdkOutput {
		return sdkOutput{strings.ToLower(p.Level), p.Level + ": " + p.Detail}
	})
	return encodeJSON(struct {
		Passed  bool        `json:"passed"`
		Outputs []sdkOutput `json:"outputs"`
	}{len(result.Errors) == 0, outputs}, "    ")
}
