package checks

import (
	"slices"
	"testing"
)

var wrongPort = replace(csvFile, "targetPort: 9443", "targetPort: 9444")

func commentAt(line, comment string) change {
	return replace(csvFile, line, line+" # olmlint:ignore "+comment)
}

func ignoreEntry(keys string) string { return "version: 1\nignore:\n- {reason: known, " + keys + "}\n" }

func TestSuppressionUnused(t *testing.T) {
	testRule(t, "suppression-unused",
		ruleCase{name: "in use", changes: changes(wrongPort, commentAt("9444", "webhook-port-mismatch known"))},
		ruleCase{name: "rule is off", changes: changes(commentAt("targetPort: 9443", "practice-crd-rbac known"))},
		ruleCase{name: "rule needs a previous version", changes: changes(annotate("olmlint/ignore", "upgrade-crd-removed known"))},
		ruleCase{name: "entry in use", changes: changes(wrongPort), config: ignoreEntry("rule: webhook-*")},
		ruleCase{
			name: "on another line", changes: changes(wrongPort, commentAt("failurePolicy: Fail", "webhook-port-mismatch known")),
			want: one(Warning, "# olmlint:ignore webhook-port-mismatch known"),
		},
		ruleCase{name: "one of two rules", changes: changes(wrongPort, commentAt("9444", "webhook-*,psa-* known")), want: one(Warning, "", `"psa-*"`)},
		ruleCase{
			name: "a line of the annotation", changes: changes(wrongPort, annotate("olmlint/ignore", "webhook-* known\npsa-* known\n")),
			want: one(Warning, "psa-* known"),
		},
		ruleCase{name: "entry", config: ignoreEntry("rule: webhook-*"), want: one(Warning, "reason", `"known"`)},
		ruleCase{name: "entry for another bundle", config: ignoreEntry("path: other/"), want: one(Note, "reason")},
		ruleCase{name: "entry with a severity", config: ignoreEntry("rule: psa-*") + "rules: {suppression-unused: error}", want: one(Error, "reason")},
	)
}

func TestSuppressionInvalid(t *testing.T) {
	testRule(t, "suppression-invalid",
		ruleCase{name: "well-formed", changes: changes(wrongPort, commentAt("9444", "webhook-port-mismatch known"))},
		ruleCase{name: "mentioned in a description", changes: changes(set(csvFile, "spec.description", "|\n  # olmlint:ignore\n"))},
		ruleCase{name: "no rule", changes: changes(commentAt("kind: ClusterServiceVersion", "")), want: one(Warning, "# olmlint:ignore", "names no rule")},
		ruleCase{name: "no reason", changes: changes(wrongPort, commentAt("9444", "webhook-port-mismatch")), want: one(Warning, "", "gives no reason")},
		ruleCase{
			name: "misspelt", changes: changes(annotate("olmlint/ignore", "webhook-port-mismach known")),
			want: one(Warning, "webhook-port-mismach known", `did you mean "webhook-port-mismatch"`),
		},
	)
}

func TestWhatASuppressionHides(t *testing.T) {
	for name, c := range map[string]struct {
		change change
		hides  bool
	}{
		"its line":               {commentAt("9444", "webhook-port-mismatch known"), true},
		"a key above":            {commentAt("webhookdefinitions:", "webhook-* known"), true},
		"the document":           {replace(csvFile, "", "# olmlint:ignore * known\n"), true},
		"the annotation":         {annotate("olmlint/ignore", "webhook-port-mismatch known"), true},
		"with its object":        {annotate("olmlint/ignore", "webhook-port-mismatch@Webhook/validate-* known"), true},
		"with another object":    {annotate("olmlint/ignore", "webhook-port-mismatch@mutate-* known"), false},
		"another rule":           {commentAt("9444", "psa-* known"), false},
		"another file":           {replace(crdFile, "", "# olmlint:ignore * known\n"), false},
		"a key beside its block": {commentAt("install:", "webhook-* known"), false},
	} {
		report := mustRun(t, propertyOptions(fixture(t, wrongPort, c.change)))
		isShown := slices.ContainsFunc(report.Findings, func(f Finding) bool { return f.Rule == "webhook-port-mismatch" })
		if isShown == c.hides || (report.Summary.Suppressed == 1) != c.hides {
			t.Errorf("%s: %d are suppressed, and these shown:\n%s", name, report.Summary.Suppressed, describe(report.Findings))
		}
	}
}
