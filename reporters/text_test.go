package reporters_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/reporters"
)

func TestCaretsSitUnderTheirText(t *testing.T) {
	for name, c := range map[string]struct {
		at             checks.Location
		source, carets string
	}{
		"tabs":            {at("f", 1, "\ta:\tbad", "bad"), " a: bad", "    ^^^"},
		"wide":            {at("f", 1, "日本: 語x", "語"), "日本: 語x", "      ^^"},
		"combining":       {at("f", 1, "e\u0301: bad", "bad"), "e\u0301: bad", "   ^^^"},
		"escapes":         {at("f", 1, "\x1b\xff bad\u202e", "bad\u202e"), `\x1b\xff bad\u202e`, "         ^^^^^^^^^"},
		"after a command": {at("f", 1, "##[x] bad", "bad"), `##\[x] bad`, "       ^^^"},
		"CRLF":            {at("f", 1, "a: bad\r", "bad"), "a: bad", "   ^^^"},
		"empty stretch":   {at("f", 1, "a: b", ""), "a: b", "^"},
		"several lines":   {checks.Location{Line: 1, Column: 4, EndLine: 3, EndColumn: 2, Excerpt: "a: [b,"}, "a: [b,", "   ^^^"},
		"past the end":    {checks.Location{Line: 1, Column: 90, EndLine: 1, EndColumn: 99, Excerpt: "a:"}, "a:", "  ^"},
		"cut line": {
			checks.Location{Line: 1, Column: 503, EndLine: 1, EndColumn: 506, Excerpt: "a, bad, c", ExcerptColumn: 500},
			"...a, bad, c", "      ^^^",
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := render(t, reporters.Text, reportOf(checks.Finding{Location: c.at}), usual)
			wantPart(t, got, "\n1 | "+c.source+"\n  | "+c.carets+"\n")
		})
	}
}

func TestRelatedPlacesShareTheSnippet(t *testing.T) {
	got := render(t, reporters.Text, reportOf(checks.Finding{
		Rule: "r", Severity: checks.Error, Message: "m", Location: at("f", 9, "a: b", "b"), Label: "value",
		Related: []checks.Related{
			{Message: "next", Location: at("f", 10, "c: d", "d")},
			{Message: "key", Location: at("f", 9, "a: b", "a")},
			{Message: "no excerpt", Location: checks.Location{File: "g", Line: 2, Column: 3}},
		},
	}), usual)
	wantPart(t, got, `error[r]: m
  --> f:9:4
   |
 9 | a: b
   | - key
   |    ^ value
10 | c: d
   |    - next
   |
   = see: g:2:3: no excerpt

`)
}

func TestConsecutiveTargetsAreFolded(t *testing.T) {
	for targets, want := range map[string]string{
		"openshift:4.9 openshift:4.10 openshift:4.11":                             "openshift:4.9-4.11",
		"openshift:4.6 openshift:4.8 openshift:4.9":                               "openshift:4.6, openshift:4.8-4.9",
		"kubernetes:1.33 kubernetes:1.34 openshift:4.35":                          "kubernetes:1.33-1.34, openshift:4.35",
		"openshift:4.22 openshift:5.0 openshift:5.23":                             "openshift:4.22, openshift:5.0, openshift:5.23",
		"openshift:4.20+olmv1:1.7 openshift:4.21+olmv1:1.7":                       "openshift:4.20-4.21+olmv1:1.7",
		"openshift:4.20+olmv1:1.6 openshift:4.21+olmv1:1.7":                       "openshift:4.20+olmv1:1.6, openshift:4.21+olmv1:1.7",
		"openshift:4.18 openshift:4.18+olmv1 openshift:4.19 openshift:4.19+olmv1": "openshift:4.18-4.19, openshift:4.18-4.19+olmv1",
		"olmv1:1.6 olmv1:1.7 olm:0.16.1 olmv1":                                    "olmv1:1.6, olmv1:1.7, olm:0.16.1, olmv1",
	} {
		got := render(t, reporters.Text, reportOf(checks.Finding{Targets: strings.Fields(targets)}), usual)
		wantPart(t, got, "= targets: "+want+"\n")
	}
}

func TestCleanRunSaysWhatItCovered(t *testing.T) {
	widget := func(levels map[string]string) checks.Bundle {
		return checks.Bundle{
			Input: "bundle", Package: "widget", Version: "1.2.0", PodSecurity: levels,
			Targets: []string{"openshift:4.10", "openshift:4.11", "kubernetes:1.34"},
		}
	}
	entry := func(name string) checks.Bundle {
		return checks.Bundle{Input: name, Skipped: strings.Fields("a b c d e f"), SkipReason: "it has no Deployments"}
	}
	const head = "No findings in bundle (widget 1.2.0); 1 suppressed.\n  targets: openshift:4.10-4.11, kubernetes:1.34\n"
	for _, c := range []struct {
		bundles []checks.Bundle
		want    string
	}{
		{[]checks.Bundle{widget(nil)}, head},
		{
			[]checks.Bundle{widget(map[string]string{"openshift:4.10": "baseline", "openshift:4.11": "baseline", "kubernetes:1.34": "baseline"})},
			head + "  Pod Security level: baseline\n",
		},
		{
			[]checks.Bundle{widget(map[string]string{"openshift:4.11": "restricted", "kubernetes:1.34": "baseline"})},
			head + "  Pod Security level: restricted on openshift:4.11; baseline on kubernetes:1.34\n",
		},
		{
			[]checks.Bundle{entry("c#x"), widget(nil), entry("c#y"), entry("c#z")},
			"skipped: 6 rules (a, b, c, d and 2 more) could not run on c#x and 2 other bundles: it has no Deployments\n\n" +
				"No findings in 4 bundles; 1 suppressed.\n",
		},
	} {
		report := &checks.Report{Bundles: c.bundles, Summary: checks.Summary{Suppressed: 1}}
		wantText(t, render(t, reporters.Text, report, usual), c.want)
	}
}

func TestColorOnlyRepeatsTheText(t *testing.T) {
	t.Setenv("NO_COLOR", "1") // The caller decides, not the environment.
	codes := regexp.MustCompile("\x1b\\[[0-9;]*m")
	for name, report := range everyShape() {
		colored := render(t, reporters.Text, report, reporters.Options{Color: true})
		if !codes.MatchString(colored) {
			t.Errorf("%s has no colour", name)
		}
		wantText(t, codes.ReplaceAllString(colored, ""), render(t, reporters.Text, report, reporters.Options{}))
	}
}
