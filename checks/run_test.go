package checks

import (
	"slices"
	"testing"
)

func TestCleanBundle(t *testing.T) {
	report := mustRun(t, Options{Inputs: []string{"../testdata/widget-operator"}})
	b := report.Bundles[0]
	if len(report.Findings) > 0 || b.Package != "widget-operator" || b.Version != "1.2.0" || len(b.Skipped) > 0 || b.PodSecurity["openshift:4.14"] != "restricted" {
		t.Errorf("got %+v and:\n%s", b, describe(report.Findings))
	}
}

func TestDefaultTargets(t *testing.T) {
	noRange := replace(annotationsFile, "com.redhat", "# ")
	for name, c := range map[string]struct {
		changes []change
		want    []string
	}{
		"range":                  {changes(openShiftRange("v4.14-v4.15")), on("openshift:4.14", "openshift:4.15")},
		"cut by minKubeVersion":  {changes(minKube("1.34.0")), on("openshift:4.21", "openshift:4.22")},
		"no range":               {changes(noRange), on("kubernetes:1.37", "openshift:4.22", "openshift:4.6")},
		"too new for old OLM":    {changes(noRange, minKube("1.20.0")), on("kubernetes:1.37", "openshift:4.22")},
		"no certificate to lose": {changes(noRange, unset(csvFile, "spec.webhookdefinitions")), on("kubernetes:1.37", "openshift:4.22")},
	} {
		if got := mustRun(t, Options{Inputs: []string{fixture(t, c.changes...)}}).Bundles[0].Targets; !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestAssumedTargetsLowerSeverity(t *testing.T) {
	// With no range OpenShift is assumed: its error becomes a warning, its warning a note, and its note nothing.
	noRange := replace(annotationsFile, "com.redhat", "# ")
	for _, c := range []struct {
		change change
		rule   string
		want   Severity
	}{
		{set(csvFile, podPath+".securityContext.runAsUser", "1000"), "scc-no-match", Warning},
		{maxOpenShift(`"4.20"`), "max-openshift-version-blocks", Note},
		{maxOpenShift(`"4.22"`), "max-openshift-version-blocks", ""},
	} {
		var got Severity
		for _, f := range mustRun(t, Options{Inputs: []string{fixture(t, noRange, c.change)}}).Findings {
			if f.Rule == c.rule {
				got = f.Severity
			}
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.rule, got, c.want)
		}
	}
}

func TestBrokenFileHidesNothingElse(t *testing.T) {
	broken, other := fixture(t, replace(crdFile, "spec:", "spec: ["), unset(csvFile, containerPath+".image")), fixture(t, remove(crdFile))
	report := mustRun(t, Options{Inputs: []string{broken, other}})
	var rules []string
	for _, f := range report.Findings {
		rules = append(rules, f.Rule)
	}
	if !slices.Equal(rules, []string{"deployment-invalid", "manifest-parse", "crd-owned-missing"}) || !slices.Contains(report.Bundles[0].Skipped, "crd-owned-missing") {
		t.Errorf("got %v, with %v skipped", rules, report.Bundles[0].Skipped)
	}
}
