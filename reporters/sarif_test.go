package reporters_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/reporters"
)

func sarifRun(t *testing.T, report *checks.Report, options reporters.Options) *sarif.Run {
	t.Helper()
	log := decode[struct{ Runs []*sarif.Run }](t, render(t, reporters.SARIF, report, options))
	if len(log.Runs) != 1 {
		t.Fatalf("got %d runs, want 1", len(log.Runs))
	}
	return log.Runs[0]
}

func TestSARIFFollowsTheStandard(t *testing.T) {
	schema := standardSchema(t, "sarif-schema-2.1.0.json")
	for name, report := range everyShape() {
		t.Run(name, func(t *testing.T) { wantValid(t, schema, render(t, reporters.SARIF, report, usual)) })
	}
}

func TestSARIFDescribesEveryRuleWithinLimits(t *testing.T) {
	long := strings.Repeat("é", 2000)
	report := reportOf(checks.Finding{Rule: "unlisted", Severity: checks.Note}, checks.Finding{Rule: "long", Severity: checks.Error})
	report.Rules = []checks.Rule{{ID: "long", Severity: checks.Error, Summary: long, Explanation: long}}
	run := sarifRun(t, report, usual)
	for _, result := range run.Results {
		rule := run.Tool.Driver.Rules[result.RuleIndex]
		wantText(t, *rule.ID, *result.RuleID)
		for _, text := range []string{*rule.ShortDescription.Text, *rule.FullDescription.Text} {
			if text == "" || len(text) > 1024 || strings.ContainsRune(text, utf8.RuneError) {
				t.Errorf("rule %s has the description %q", *rule.ID, text)
			}
		}
		if *rule.Help.Text == "" {
			t.Errorf("rule %s has no help", *rule.ID)
		}
	}
}

func TestSARIFMessageHasOnlyItsOwnLinks(t *testing.T) {
	run := sarifRun(t, reportOf(checks.Finding{
		Message: "containers[0] has {0} and [a](1)",
		Related: []checks.Related{{Message: `ports[1] \`}},
	}), usual)
	wantText(t, *run.Results[0].Message.Text, "containers[0] has {{0}} and [a] (1).\n"+`see: [ports\[1\] \\](1)`)
}

func TestSARIFKeepsTheWorstResultsThatGitHubTakes(t *testing.T) {
	findings := slices.Repeat([]checks.Finding{{Rule: "r", Severity: checks.Note}}, 25_001)
	findings = append(findings, checks.Finding{Rule: "r", Severity: checks.Error, Related: make([]checks.Related, 1500)})
	run := sarifRun(t, reportOf(findings...), usual)
	last := run.Results[len(run.Results)-1]
	if len(run.Results) != 25_000 || last.Level != "error" || len(last.RelatedLocations) != 999 {
		t.Errorf("got %d results, the last at level %s with %d related locations", len(run.Results), last.Level, len(last.RelatedLocations))
	}
	wantPart(t, *run.Invocations[0].ToolExecutionNotifications[0].Message.Text, "2 findings left out")
}
