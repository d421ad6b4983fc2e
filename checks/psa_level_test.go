package checks

import (
	"testing"

	"github.com/olmlint/olmlint/internal/namespace"
)

func TestPSALevelUndeclared(t *testing.T) {
	testRule(t, "psa-level-undeclared",
		ruleCase{name: "only restricted fails", changes: psaBareWith(nsNoTemplate)},
		ruleCase{name: "declared", changes: changes(psaHostNetwork, nsLabels("enforce=privileged"))},
		ruleCase{name: "misspelt", changes: changes(psaHostNetwork, nsLabels("enforce=Privileged")), also: []string{"psa-label-invalid"}},
		ruleCase{name: "synchronised", changes: changes(psaHostNetwork, sccGrant("privileged"), nsLabels(namespace.SyncLabel+"=true")), targets: onTargets("openshift:4.18")},
		ruleCase{
			name: "no template", changes: changes(psaHostNetwork, psaPod("hostPID", "true"), nsNoTemplate, nsSuggest("widgets")),
			want: []want{{severity: Warning, at: "true", says: []string{"hostNetwork=true, hostPID=true"}, fixed: `"name": "widgets"`}},
		},
		ruleCase{name: "no label", changes: changes(psaHostNetwork, nsTemplate(`{"metadata": {"name": "a"}}`)), want: []want{{fixed: `enforce": "privileged"`}}},
		ruleCase{name: "an existing namespace", changes: changes(psaHostNetwork, nsNoTemplate, nsSuggest("kube-system")), want: []want{{says: []string{"operator's own"}}}},
		ruleCase{
			name: "an invalid template is none", changes: changes(psaHostNetwork, replace(csvFile, `"restricted"`, `"privileged",`)),
			want: []want{{says: []string{"mend the namespace template"}}}, also: []string{"namespace-template-invalid"},
		},
	)
}

func TestPSALevelExcessive(t *testing.T) {
	privileged := nsLabels("enforce=privileged")
	daemonSets := set(csvFile, "spec.install.spec.clusterPermissions[0].rules[1]", "{apiGroups: [apps], resources: [daemonsets], verbs: [create]}")
	testRule(t, "psa-level-excessive",
		ruleCase{name: "needed", changes: changes(privileged, psaHostNetwork)},
		ruleCase{name: "needed on one target", changes: changes(privileged, psaProbeHost), targets: onTargets("kubernetes:1.33", "kubernetes:1.34")},
		ruleCase{name: "privileged operands", changes: changes(privileged, sccGrant("hostaccess"))},
		ruleCase{name: "its own SCC", changes: changes(privileged, sccGrant("widget"))},
		ruleCase{name: "DaemonSets", changes: changes(privileged, daemonSets)},
		ruleCase{name: "baseline is no excess", changes: changes(nsLabels("enforce=baseline"))},
		ruleCase{name: "restricted would do", changes: changes(privileged, sccGrant("nonroot-v2")), want: []want{{severity: Note, at: `"privileged"`, fixed: nsEnforceLine}}},
		ruleCase{name: "baseline would do", changes: psaBareWith(privileged), want: []want{{fixed: `enforce": "baseline"`}}},
	)
}
