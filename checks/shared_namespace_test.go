package checks

import "testing"

func TestSharedPSAConflict(t *testing.T) {
	pinned := func(version string) change { return nsLabels("enforce=restricted", "enforce-version="+version) }
	testRule(t, "shared-psa-conflict",
		ruleCase{name: "agreed", neighbour: changes()},
		ruleCase{name: "nothing declared", changes: changes(nsNoTemplate), neighbour: changes(nsNoTemplate, psaHostNetwork)},
		ruleCase{name: "its own pods are another rule's", changes: psaBare, neighbour: changes(nsNoTemplate), also: []string{"psa-enforce-violation"}},
		ruleCase{name: "pins mean nothing when privileged", changes: changes(nsLabels("enforce=privileged", "enforce-version=v1.25")), neighbour: changes(nsLabels("enforce=privileged"))},
		ruleCase{
			name: "a pod is refused", neighbour: changes(nsNoTemplate, psaHostNetwork),
			want: []want{{severity: Error, at: `"restricted"`, says: []string{`level "privileged", which the pods of package "gadget-operator" need`}}},
		},
		ruleCase{
			name: "levels differ", changes: changes(nsLabels("enforce=baseline")), neighbour: changes(),
			want: []want{{severity: Warning, at: `"restricted"`, says: []string{`level "baseline", which package "widget-operator" declares`}}},
		},
		ruleCase{name: "pins differ", changes: changes(pinned("v1.28")), neighbour: changes(pinned("v1.25")), want: []want{{severity: Warning, says: []string{"at version v1.34"}}}},
		ruleCase{
			name: "the newest pin that all pass", neighbour: changes(pinned("v1.25"), psaProbeHost),
			want: []want{{severity: Error, says: []string{`level "restricted"`, "at version v1.33"}}},
		},
	)
}

func TestSharedLabelConflict(t *testing.T) {
	testRule(t, "shared-label-conflict",
		ruleCase{name: "only one sets it", neighbour: changes(nsLabels("a.io/team=red"))},
		ruleCase{name: "enforce has its own rule", neighbour: changes(nsLabels("enforce=baseline"))},
		ruleCase{
			name: "two values", changes: changes(nsLabels("a.io/team=blue")), neighbour: changes(nsLabels("a.io/team=red")),
			want: []want{{severity: Warning, at: `"blue"`, says: []string{`"gadget-operator"`, `"red"`}}},
		},
	)
}
