package checks

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/olmlint/olmlint/internal/sharedtest"
)

var bareBoolean = set(csvFile, "metadata.annotations[certified]", "false")

func TestOnlySafeFixesAreMadeUnlessAsked(t *testing.T) {
	options := propertyOptions(fixture(t, bareBoolean, wrongPort))
	for unsafe, want := range map[bool][]string{false: {"quote the value"}, true: {"quote the value", "set targetPort to 9443"}} {
		if got := mustPlan(t, options, unsafe).Changes[0].Fixes; !slices.Equal(slices.Sorted(slices.Values(got)), want) {
			t.Errorf("unsafe %t: got %q", unsafe, got)
		}
	}
}

func TestAHarmfulFixIsDeclinedAndTheOthersAreMade(t *testing.T) {
	// Quoting the annotation would make a string of the port too.
	shared := changes(bareBoolean, replace(csvFile, "    categories:", "    port: &port 9443\n    categories:"), replace(csvFile, "targetPort: 9443", "targetPort: *port"))
	plan := mustPlan(t, propertyOptions(fixture(t, append(shared, replace(csvFile, "containerPort: 9443", "containerPort: *port"))...)), false)
	if len(plan.Declined) != 1 || !strings.Contains(plan.Declined[0].Reason, "would bring the error") || len(plan.Changes) != 1 {
		t.Fatalf("%d files change, and these fixes are declined: %+v", len(plan.Changes), plan.Declined)
	}
	if after := string(plan.Changes[0].After); !strings.Contains(after, `certified: "false"`) || !strings.Contains(after, "&port 9443") {
		t.Errorf("got:\n%s", after)
	}
}

func TestASuppressedFindingIsNotFixed(t *testing.T) {
	if plan := mustPlan(t, propertyOptions(fixture(t, wrongPort, commentAt("9444", "webhook-* known"))), true); len(plan.Changes) > 0 {
		t.Errorf("it would %q", plan.Changes[0].Fixes)
	}
}

func TestAGeneratedCSVNamesItsSource(t *testing.T) {
	const base = "config/manifests/bases/own.clusterserviceversion.yaml"
	project := write("../"+base, "")
	for _, c := range []struct {
		changes []change
		want    string
	}{
		{changes(bareBoolean), ""},
		{changes(project, set(crdFile, "metadata.namespace", "x")), ""},
		{changes(project, bareBoolean), base},
		{changes(annotate("operators.operatorframework.io/builder", "operator-sdk"), bareBoolean), "config/manifests/bases/widget-operator.clusterserviceversion.yaml"},
		{changes(project, unset(csvFile, containerPath+".securityContext")), "config/manager/manager.yaml, or the patch in config/default/ that sets the field"},
		{changes(project, wrongPort, bareBoolean), base + " config/webhook/"},
		{changes(project, replace(csvFile, "3}}]", "3}},]")), "config/samples/"},
	} {
		if got := mustPlan(t, propertyOptions(fixture(t, c.changes...)), true).Changes[0]; strings.Join(got.Sources, " ") != c.want {
			t.Errorf("%q names %q, want %q", got.Fixes, got.Sources, c.want)
		}
	}
}

func TestRealTemplatesLoseOnlyTheirStrayCommas(t *testing.T) {
	for _, name := range []string{"bpfman-operator", "slurm-operator"} {
		mended := 0
		versions, _ := filepath.Glob(sharedtest.Corpus(t, "operators", name, "*", "manifests"))
		for _, manifests := range versions {
			options := Options{Inputs: []string{t.TempDir()}}
			if err := os.CopyFS(options.Inputs[0], os.DirFS(filepath.Dir(manifests))); err != nil {
				t.Fatal(err)
			}
			for _, c := range mustPlan(t, options, false).Changes {
				if before, after := string(c.Before), string(c.After); strings.ReplaceAll(before, ",\n", "\n") != strings.ReplaceAll(after, ",\n", "\n") {
					t.Errorf("%s: %q changes more than commas", manifests, c.Fixes)
				}
				writeText(t, c.Path, string(c.After))
				mended++
			}
			if findings := mustRun(t, options).Findings; slices.ContainsFunc(findings, func(f Finding) bool { return f.Rule == templateInvalid.id }) {
				t.Errorf("%s is left with:\n%s", manifests, describe(findings))
			}
		}
		if mended == 0 {
			t.Errorf("no version of %s was mended", name)
		}
	}
}
