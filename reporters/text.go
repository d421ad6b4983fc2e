package reporters

import (
	"bytes"
	"fmt"

	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/internal/printable"
)

func textReport(report *checks.Report, options Options) ([]byte, error) {
	var out bytes.Buffer
	colors := newPalette(options.Color)
	for _, f := range report.Findings {
		textFinding(&out, f, colors)
	}
	for _, notice := range skipNotices(report.Bundles) {
		textSkipped(&out, notice, colors)
		out.WriteByte('\n')
	}
	textSummary(&out, report, colors)
	return out.Bytes(), nil
}

func textFinding(out *bytes.Buffer, f checks.Finding, colors palette) {
	title := printable.Line(fmt.Sprintf("%s[%s]", f.Severity, f.Rule))
	fmt.Fprintf(out, "%s: %s\n", colors.severity(f.Severity)(title), colors.bold(printable.Line(f.Message)))

	marks, unmarked := marksOf(f, colors)
	s := newSnippet(out, marks, colors)
	for _, file := range groupBy(marks, func(m mark) string { return m.File }) {
		s.writeFile(file.members)
	}
	for _, d := range append(relatedDetails(unmarked), details(f)...) {
		s.writeDetail(d)
	}
	out.WriteByte('\n')
}

func textSkipped(out *bytes.Buffer, notice string, colors palette) {
	fmt.Fprintf(out, "%s: %s\n", colors.doubtful("skipped"), printable.Line(notice))
}

func textSummary(out *bytes.Buffer, report *checks.Report, colors palette) {
	line := printable.Line(summary(report))
	if len(report.Findings) > 0 {
		worst := report.Findings[worstFirst(report.Findings)[0]]
		fmt.Fprintf(out, "%s For the background, run: %s explain %s\n", colors.bold(line), toolName, printable.Line(worst.Rule))
		return
	}
	fmt.Fprintln(out, colors.good(line))
	for _, d := range cleanDetails(report) {
		fmt.Fprintf(out, "  %s: %s\n", d.label, printable.Line(d.text))
	}
}
