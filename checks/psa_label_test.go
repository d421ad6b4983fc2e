package checks

import (
	"testing"

	"github.com/olmlint/olmlint/internal/namespace"
)

func TestPSALabelInvalid(t *testing.T) {
	testRule(t, "psa-label-invalid",
		ruleCase{name: "all valid", changes: changes(nsLabels("enforce=restricted", "enforce-version=v1.99", "warn=baseline", "audit-version=latest"))},
		ruleCase{name: "someone else's label", changes: changes(nsLabels("pod-security.example.com/enforce=yes", "node.kubernetes.io/audit=yes"))},
		ruleCase{name: "before Pod Security", changes: changes(nsLabels("enforce=Restricted")), targets: onTargets("kubernetes:1.22")},
		ruleCase{name: "case", changes: changes(nsLabels("enforce=Restricted")), want: []want{{at: `"Restricted"`, says: []string{"must be one of", "refuses"}, fixed: `"restricted"`}}},
		ruleCase{name: "blank inside", changes: changes(nsLabels("warn=baseline ")), want: []want{{fixed: `"baseline"`}}},
		ruleCase{name: "empty", changes: changes(nsLabels("enforce=")), want: []want{{at: `""`}}},
		ruleCase{name: "the mode is not checked further", changes: psaBareWith(nsLabels("enforce=restricted", "enforce-version=newest-one")), want: []want{{at: `"newest-one"`}}},
		ruleCase{name: "no v", changes: changes(nsLabels("enforce-version=1.25")), want: []want{{fixed: `"v1.25"`}}},
		ruleCase{name: "patch version", changes: changes(nsLabels("enforce-version=v1.25.3")), want: []want{{fixed: `"v1.25"`}}},
		ruleCase{
			name: "misspelt key", changes: changes(nsLabels("enforced=restricted")),
			want: []want{{at: `"pod-security.kubernetes.io/enforced"`, says: []string{"does nothing"}, fixed: nsEnforceLine}},
		},
		ruleCase{name: "wrong domain", changes: changes(nsLabels("pod-security.k8s.io/enforce=restricted")), want: []want{{fixed: nsEnforceLine}}},
		ruleCase{name: "unknown key", changes: changes(nsLabels("exempt=true")), want: []want{{says: []string{"use enforce, warn or audit"}}}},
	)
}

func TestPSALabelSync(t *testing.T) {
	const on, off = namespace.SyncLabel + "=true", namespace.SyncLabel + "=false"
	around := onTargets("openshift:4.13-4.14")
	testRule(t, "psa-label-sync",
		ruleCase{name: "enforce is not synchronised", changes: changes(nsLabels("enforce=baseline", on)), targets: around},
		ruleCase{name: "turned off", changes: changes(nsLabels("warn=privileged", off)), targets: around},
		ruleCase{name: "same as the grants", changes: changes(nsLabels("warn=privileged", on), sccGrant("hostnetwork-v2")), targets: around},
		ruleCase{name: "unknown grant", changes: changes(nsLabels("warn=privileged", on), sccGrant("widget")), targets: around},
		ruleCase{name: "exempt", changes: changes(nsNamed("openshift-etcd-operator", "warn=privileged", on)), targets: around},
		ruleCase{name: "OLMv1 does not turn it on", changes: changes(nsNamed("openshift-widget", "warn=privileged")), targets: onTargets("openshift:4.21+olmv1")},
		ruleCase{
			name: "old releases always overwrite", changes: changes(nsLabels("warn=privileged", "audit=privileged")), targets: around,
			want: []want{{at: `"privileged"`, targets: onTargets("openshift:4.13"), says: []string{`becomes "restricted"`}, fixed: `Sync": "false"`}},
		},
		ruleCase{
			name: "OLM turns it on", changes: changes(nsNamed("openshift-widget", "audit=baseline")), targets: onTargets("openshift:4.11-4.12"),
			want: []want{{targets: onTargets("openshift:4.12")}},
		},
		ruleCase{
			name: "version", changes: changes(nsLabels("warn-version=latest", on)), targets: onTargets("openshift:4.16-4.17"),
			want: []want{{targets: onTargets("openshift:4.16"), says: []string{"v1.24"}}},
		},
		ruleCase{name: "bad switch", changes: changes(nsLabels(namespace.SyncLabel + "=False")), targets: around, want: []want{{at: `"False"`, fixed: `"false"`}}},
	)
}
