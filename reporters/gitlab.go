package reporters

import (
	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/internal/printable"
)

type gitlabIssue struct {
	Description string         `json:"description"`
	CheckName   string         `json:"check_name"`
	Fingerprint string         `json:"fingerprint"`
	Severity    string         `json:"severity"`
	Location    gitlabLocation `json:"location"`
}

type gitlabLocation struct {
	Path  string      `json:"path"`
	Lines gitlabLines `json:"lines"`
}

type gitlabLines struct {
	Begin int `json:"begin"`
	End   int `json:"end"`
}

func gitlabReport(report *checks.Report, options Options) ([]byte, error) {
	fingerprints := uniqueFingerprints(report.Findings, options)
	issues := make([]gitlabIssue, len(report.Findings))
	for i, f := range report.Findings {
		at := complete(f.Location)
		issues[i] = gitlabIssue{
			Description: printable.Line(f.Message),
			CheckName:   f.Rule,
			Fingerprint: fingerprints[i],
			Severity:    gitlabSeverity(f.Severity),
			Location:    gitlabLocation{options.repositoryPath(at.File), gitlabLines{at.Line, at.EndLine}},
		}
	}
	return encodeJSON(issues, "  ")
}

func gitlabSeverity(severity checks.Severity) string {
	switch severity {
	case checks.Error:
		return "critical"
	case checks.Warning:
		return "minor"
	default:
		return "info"
	}
}
