package reporters_test

import (
	"strings"
	"testing"

	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/reporters"
)

func TestGitHubEscapesPropertiesAndMessage(t *testing.T) {
	got := render(t, reporters.GitHub, reportOf(checks.Finding{
		Rule: "a::b", Severity: checks.Note, Message: "100%0A, ::x\r", Help: "one\ntwo",
		Location: checks.Location{File: "a,b:c%.yaml", Line: 2, Column: 5, EndLine: 4, EndColumn: 1},
	}), reporters.Options{})
	annotation, _, _ := strings.Cut(got, "\n")
	wantText(t, annotation,
		`::notice file=a%2Cb%3Ac%25.yaml,line=2,endLine=4,title=a%3A%3Ab::a,b:c%25.yaml:2:5: 100%250A, ::x\r%0Ahelp: one%0A  two`)
}
