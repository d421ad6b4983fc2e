package reporters_test

import (
	"strings"
	"testing"

	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/reporters"
)

func TestRules(t *testing.T) {
	list := func(format reporters.Format, rules ...checks.Rule) string {
		var out strings.Builder
		if err := reporters.WriteRules(&out, format, rules, usual); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	for _, format := range listingFormats {
		wantGolden(t, "rules."+string(format), list(format, sampleRules()...))
		wantInert(t, list(format, awkwardRule()), 0)
	}
	wantPart(t, list(reporters.JSON), `"rules": []`)
}

func TestExplain(t *testing.T) {
	explain := func(rule checks.Rule) string {
		var out strings.Builder
		if err := reporters.Explain(&out, rule, usual); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	usualRule, optIn := sampleRules()[0], sampleRules()[2]
	wantText(t, explain(usualRule), "webhook-port-mismatch (warning)\n\n"+usualRule.Summary+"\n\n"+usualRule.Explanation)
	wantText(t, explain(optIn),
		"webhook-name-long (note, opt-in, fixable)\n\n"+optIn.Summary+"\n\nThis rule runs only with: --enable webhook-name-long\n")
	wantInert(t, explain(awkwardRule()), 0)
}
