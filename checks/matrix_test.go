package checks

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestMatrices(t *testing.T) {
	plain := changes(unset(csvFile, "spec.webhookdefinitions"), unset(csvFile, podPath+".securityContext"), unset(csvFile, "spec.minKubeVersion"),
		unset(csvFile, "metadata.annotations[operatorframework.io/suggested-namespace-template]"))
	for _, c := range []struct {
		name    string
		changes []change
		targets []string
		rows    []string
		claim   string
	}{
		{
			name: "a removed API ends the range, and the validators' anachronism does not fail it", changes: append(changes(betaCRD), plain...), claim: "v4.1-v4.8",
			rows: []string{
				"openshift:4.1-4.8 works crd-invalid", "openshift:4.9-4.22 fails api-removed", "kubernetes:1.16-1.21 works crd-invalid", "kubernetes:1.22-1.37 fails api-removed",
				"openshift:4.18-4.22+olmv1 fails api-removed", "olmv1 fails api-removed",
			},
		},
		{
			name: "named targets, and a claim from all", changes: append(changes(plain...), minKube("1.29.0")), claim: "v4.16",
			targets: on("openshift:4.14-4.17", "openshift:4.20", "olm:0.16.1"),
			rows:    []string{"openshift:4.14-4.15 fails min-kube-version-unmet", "openshift:4.16-4.17 works", "openshift:4.20 works", "olm:0.16.1 fails min-kube-version-unmet"},
		},
		{
			name: "OLMv1 gains webhooks", targets: on("openshift:4.18-4.22+olmv1"), claim: "v4.11",
			rows: []string{"openshift:4.18-4.20+olmv1 fails webhook-unsupported", "openshift:4.21-4.22+olmv1 works"},
		},
		{name: "nowhere", changes: changes(remove(crdFile)), targets: on("kubernetes:1.34"), rows: []string{"kubernetes:1.34 fails crd-owned-missing"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			matrices, err := Matrices(t.Context(), Options{Inputs: []string{fixture(t, c.changes...)}, Targets: c.targets})
			if err != nil {
				t.Fatal(err)
			}
			var rows []string
			for _, row := range matrices[0].Rows {
				rows = append(rows, strings.TrimSpace(fmt.Sprintln(row.Target, map[bool]string{true: "works", false: "fails"}[row.Works], row.Rule)))
			}
			if m := matrices[0]; !slices.Equal(rows, c.rows) || m.OpenShiftVersions != c.claim || m.Declared != "v4.14" {
				t.Errorf("got the claim %q for %q, and:\n%s", m.OpenShiftVersions, m.Declared, strings.Join(rows, "\n"))
			}
		})
	}
}
