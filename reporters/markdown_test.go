package reporters_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/reporters"
)

func TestMarkdownKeepsTextInert(t *testing.T) {
	got := render(t, reporters.Markdown, reportOf(checks.Finding{
		Rule: "r", Severity: checks.Error, Location: checks.Location{File: "`a``.yaml"},
		Message: "<img> &lt; *a* ![b](c) `d` $e$ @f #1 https://example.com www.example.com\n# g",
		Help:    "run:\n```\n<b>",
	}), usual)
	wantPart(t, got, strings.Join([]string{
		"- **error** `r` at ``` `a``.yaml:1:1 ```: &lt;img&gt; &amp;lt; \\*a\\* !\\[b\\](c) \\`d\\` \\$e\\$ " +
			`@<!-- -->f #<!-- -->1 https\://example.com www\.example.com\\n#<!-- --> g`,
		"  - help: run:",
		"    ````",
		"    ```",
		"    <b>",
		"    ````",
	}, "\n"))
}

func TestMarkdownFitsAStepSummary(t *testing.T) {
	const total = 10_000
	sample := sampleReport().Findings
	worst := sample[1]
	worst.Message = strings.Repeat("@", 1<<20)
	report := reportOf(append(slices.Repeat(sample[:1], total-1), worst)...)
	for i := range 100 {
		report.Bundles = append(report.Bundles, checks.Bundle{Skipped: []string{strconv.Itoa(i)}, SkipReason: worst.Message[:5000]})
	}

	got := render(t, reporters.Markdown, report, usual)
	if len(got) >= 900<<10 {
		t.Errorf("got %d bytes", len(got))
	}
	wantPart(t, got, "\n- **error** ")
	wantPart(t, got, "80 more sets of rules")
	wantPart(t, got, fmt.Sprintf("\n%d more findings left out", total-strings.Count(got, "\n- **")))
}
