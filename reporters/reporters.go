// Package reporters turns the results of package checks into bytes, for people and for other programs.
//
// It reads neither files nor the environment, and never changes what it is given:
// the same results and Options always give the same bytes.
package reporters

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/olmlint/olmlint/checks"
)

const toolName = "olmlint"

// Format names an output format, as --format does.
type Format string

const (
	// Text is for people: each finding with its source excerpt, then a summary.
	Text Format = "text"
	// JSON follows schemas/report.schema.json, or schemas/matrix.schema.json for a matrix.
	JSON Format = "json"
	// SARIF is SARIF 2.1.0, within the limits of GitHub code scanning.
	SARIF Format = "sarif"
	// JUnit is JUnit XML, with a suite for each bundle.
	JUnit Format = "junit"
	// GitHub is the workflow commands that make GitHub Actions annotate files.
	GitHub Format = "github"
	// Markdown is GitHub Flavored Markdown that fits in a step summary.
	Markdown Format = "markdown"
	// GitLab is a GitLab Code Quality report.
	GitLab Format = "gitlab"
	// SDKPlugin is what "operator-sdk bundle validate" reads from an external validator.
	SDKPlugin Format = "sdk-plugin"
	// SDKJSON has the shape that "operator-sdk bundle validate -o json-alpha1" prints.
	SDKJSON Format = "json-alpha1"
)

// Options say how to write. The zero value is valid.
type Options struct {
	// Version is the version of olmlint, for the formats that name their tool.
	Version string
	// Color adds ANSI colours to Text, whatever the writer is.
	Color bool
	// FailOn is the least severity that fails the run, for JUnit, SDKPlugin and SDKJSON.
	// Empty means that nothing does, though JUnit still shows errors as failures.
	FailOn checks.Severity
	// Root is the repository's root, and WorkDir the directory that relative paths in the report start from.
	// Each is absolute or empty. SARIF, GitHub and GitLab name the files below Root relative to it.
	Root, WorkDir string
}

func (o Options) fails(severity checks.Severity) bool {
	return o.FailOn != "" && severity.AtLeast(o.FailOn)
}

// A renderer gives the bytes of a T in one format.
type renderer[T any] struct {
	format Format
	render func(T, Options) ([]byte, error)
}

var reportRenderers = []renderer[*checks.Report]{
	{Text, textReport},
	{JSON, jsonReport},
	{SARIF, sarifReport},
	{JUnit, junitReport},
	{GitHub, githubReport},
	{Markdown, markdownReport},
	{GitLab, gitlabReport},
	{SDKPlugin, sdkPluginReport},
	{SDKJSON, sdkJSONReport},
}

var matrixRenderers = []renderer[[]checks.Matrix]{
	{Text, textMatrices},
	{Markdown, markdownMatrices},
	{JSON, jsonMatrices},
}

var ruleRenderers = []renderer[[]checks.Rule]{
	{Text, textRules},
	{Markdown, markdownRules},
	{JSON, jsonRules},
}

// Formats lists the formats that Write takes.
func Formats() []Format {
	formats := make([]Format, len(reportRenderers))
	for i, r := range reportRenderers {
		formats[i] = r.format
	}
	return formats
}

// Write writes a report in any of Formats.
func Write(w io.Writer, format Format, report *checks.Report, options Options) error {
	if report == nil {
		return errors.New("no report to write")
	}
	return write(w, "a report", reportRenderers, format, report, options)
}

// WriteMatrix writes on which targets each bundle works, as Text, Markdown or JSON.
func WriteMatrix(w io.Writer, format Format, matrices []checks.Matrix, options Options) error {
	return write(w, "a matrix", matrixRenderers, format, matrices, options)
}

// WriteRules lists rules: Text is a table for each family, Markdown the whole rule reference, and JSON every field.
// Families come in the order of their first rule.
func WriteRules(w io.Writer, format Format, rules []checks.Rule, options Options) error {
	return write(w, "the rules", ruleRenderers, format, rules, options)
}

// Explain writes one rule's cause, effect and fix as text.
func Explain(w io.Writer, rule checks.Rule, options Options) error {
	_, err := io.WriteString(w, explanation(rule, newPalette(options.Color)))
	return err
}

func write[T any](w io.Writer, what string, renderers []renderer[T], format Format, value T, options Options) error {
	var choices []string
	for _, r := range renderers {
		if r.format != format {
			choices = append(choices, string(r.format))
			continue
		}
		data, err := r.render(value, options)
		if err != nil {
			return fmt.Errorf("encoding %s as %s: %w", what, format, err)
		}
		_, err = w.Write(data)
		return err
	}
	return fmt.Errorf("cannot write %s in format %q: choose one of %s", what, format, strings.Join(choices, ", "))
}
