package reporters

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/internal/printable"
)

var (
	githubMessage  = strings.NewReplacer("%", "%25", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// GitHub keeps only a step's first few annotations. The rest reach just the log, which
// shows no properties, so each message repeats its position.
func githubReport(report *checks.Report, options Options) ([]byte, error) {
	var out bytes.Buffer
	for _, i := range worstFirst(report.Findings) {
		f := report.Findings[i]
		f.File, f.Bundle = options.repositoryPath(f.File), options.repositoryPath(f.Bundle)
		f.Related = mapped(f.Related, func(r checks.Related) checks.Related {
			r.File = options.repositoryPath(r.File)
			return r
		})
		fmt.Fprintf(&out, "::%s %s::%s\n", githubCommand(f.Severity), githubProperties(f), githubMessage.Replace(plainFinding(f)))
	}
	plain := newPalette(false)
	for _, notice := range skipNotices(report.Bundles) {
		textSkipped(&out, notice, plain)
	}
	textSummary(&out, report, plain)
	return out.Bytes(), nil
}

func githubCommand(severity checks.Severity) string {
	if severity == checks.Error || severity == checks.Warning {
		return string(severity)
	}
	return "notice"
}

func githubProperties(f checks.Finding) string {
	escape := func(value string) string { return githubProperty.Replace(printable.Line(value)) }
	at := complete(f.Location)
	properties := fmt.Sprintf("file=%s,line=%d,endLine=%d", escape(at.File), at.Line, at.EndLine)
	if at.EndLine == at.Line { // The runner drops the columns of a longer stretch.
		properties += fmt.Sprintf(",col=%d,endColumn=%d", at.Column, at.EndColumn)
	}
	return properties + ",title=" + escape(f.Rule)
}
