package reporters

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/internal/printable"
)

// These types hold only what the schema of Jenkins' xUnit plugin allows. It has no file or line for a case.

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitOutcome `xml:"failure"`
	Skipped *junitOutcome `xml:"skipped"`
	Output  *junitOutcome `xml:"system-out"`
}

// Jenkins shows the message, GitLab only the body.
type junitOutcome struct {
	Type    string `xml:"type,attr,omitempty"`
	Message string `xml:"message,attr,omitempty"`
	Body    string `xml:",chardata"`
}

func junitReport(report *checks.Report, options Options) ([]byte, error) {
	cases := map[string][]junitCase{}
	bundles := slices.Clone(report.Bundles)
	for _, g := range groupBy(report.Findings, func(f checks.Finding) string { return f.Bundle }) {
		cases[g.key] = mapped(g.members, func(f checks.Finding) junitCase { return junitFinding(f, options) })
		// A finding is never lost because the report does not list its bundle.
		bundles = append(bundles, checks.Bundle{Input: g.key})
	}

	document := junitSuites{Name: toolName}
	names := uniqueNames{}
	for _, g := range groupBy(bundles, func(b checks.Bundle) string { return b.Input }) {
		suite := newJUnitSuite(g.members[0], cases[g.key], names)
		document.Suites = append(document.Suites, suite)
		document.Tests += suite.Tests
		document.Failures += suite.Failures
	}
	data, err := xml.MarshalIndent(document, "", "  ")
	if err != nil {
		return nil, err
	}
	return slices.Concat([]byte(xml.Header), data, []byte("\n")), nil
}

func junitFinding(f checks.Finding, options Options) junitCase {
	c := junitCase{Name: f.Rule + " at " + position(f.Location)}
	severity := printable.Line(string(f.Severity))
	body := severity + ": " + plainFinding(f)
	if f.Severity == checks.Error || options.fails(f.Severity) {
		c.Failure = &junitOutcome{Type: severity, Message: printable.Line(f.Message), Body: body}
	} else {
		c.Output = &junitOutcome{Body: body}
	}
	return c
}

func newJUnitSuite(b checks.Bundle, cases []junitCase, names uniqueNames) junitSuite {
	if len(cases) == 0 {
		// Jenkins fails a build whose reports have no case.
		cases = append(cases, junitCase{Name: "no findings in " + b.Input})
	}
	reason := printable.Line(b.SkipReason)
	for _, rule := range b.Skipped {
		cases = append(cases, junitCase{Name: rule + " on " + b.Input, Skipped: &junitOutcome{Message: reason, Body: reason}})
	}

	suite := junitSuite{Name: printable.Line(b.Input), junitCounts: junitCounts{Tests: len(cases)}, Skipped: len(b.Skipped), Cases: cases}
	// Jenkins splits a class name into package and class at its last dot.
	class := toolName + "." + strings.ReplaceAll(suite.Name, ".", "_")
	for i, c := range cases {
		cases[i].Name, cases[i].Class = names.claim(printable.Line(c.Name)), class
		if c.Failure != nil {
			suite.Failures++
		}
	}
	return suite
}

// uniqueNames counts the uses of each name. GitLab keeps only one of the cases that share a name.
type uniqueNames map[string]int

func (uses uniqueNames) claim(name string) string {
	uses[name]++
	if uses[name] == 1 {
		return name
	}
	return uses.claim(fmt.Sprintf("%s (%d)", name, uses[name]))
}
