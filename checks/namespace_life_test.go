package checks

import "testing"

func TestUpgradePSATightened(t *testing.T) {
	testRule(t, "upgrade-psa-tightened",
		ruleCase{name: "same level", previous: changes()},
		ruleCase{name: "loosened", previous: changes(), changes: changes(nsLabels("enforce=baseline"))},
		ruleCase{name: "privileged is no tightening", previous: changes(nsNoTemplate), changes: changes(nsLabels("enforce=privileged"))},
		ruleCase{name: "a harmless pin", previous: changes(nsLabels("enforce=restricted", "enforce-version=v1.25"))},
		ruleCase{
			name: "old pods fail", previous: changes(nsLabels("enforce=privileged"), psaHostNetwork),
			want: []want{{severity: Warning, at: `"restricted"`, says: []string{
				`from "privileged" to "restricted", which refuses the previous version's Deployment "widget-manager"`, "hostNetwork=true",
				"\nkubectl label --overwrite namespace widget-system pod-security.kubernetes.io/enforce=restricted --dry-run=server\n",
			}}},
		},
		ruleCase{name: "old pods pass", previous: changes(nsNoTemplate), want: []want{{says: []string{"from none", "own pods pass"}}}},
		ruleCase{
			name: "one finding where targets differ", previous: psaBareWith(nsLabels("enforce=baseline")), targets: onTargets("kubernetes:1.34", "openshift:4.18"),
			want: []want{{targets: onTargets("kubernetes:1.34")}},
		},
		ruleCase{
			name: "the pin moves past a new check", previous: changes(psaProbeHost, nsLabels("enforce=restricted", "enforce-version=v1.33")),
			want: []want{{says: []string{`"restricted:v1.33" to "restricted"`, "enforce-version=latest"}}},
		},
	)
}

func TestUpgradePSALoosened(t *testing.T) {
	privileged := nsLabels("enforce=privileged")
	const relabel = "\nkubectl label --overwrite namespace widget-system pod-security.kubernetes.io/enforce=privileged"
	testRule(t, "upgrade-psa-loosened",
		ruleCase{name: "same level", previous: changes()},
		ruleCase{name: "restricted to baseline, undeclared", previous: changes(nsNoTemplate), changes: psaBareWith(nsNoTemplate)},
		ruleCase{name: "always privileged", previous: changes(nsNoTemplate, psaHostNetwork), changes: changes(privileged, psaHostNetwork)},
		ruleCase{name: "room to grow", previous: changes(privileged), changes: changes(privileged, psaHostNetwork)},
		ruleCase{name: "a fresh install fails too", previous: changes(), changes: changes(psaHostNetwork), also: []string{"psa-enforce-violation"}},
		ruleCase{name: "only the label", previous: changes(), changes: changes(privileged), want: []want{{severity: Warning, at: `"privileged"`, says: []string{relabel}}}},
		ruleCase{name: "new pods fail", previous: changes(), changes: changes(privileged, psaHostNetwork), want: []want{{severity: Error, at: "true", says: []string{relabel}}}},
		ruleCase{name: "the template is gone", previous: changes(), changes: psaBareWith(nsNoTemplate), want: []want{{severity: Error, says: []string{"enforce=baseline"}}}},
		ruleCase{
			name: "only the pin", previous: changes(), changes: changes(psaProbeHost, nsLabels("enforce=restricted", "enforce-version=v1.33")),
			want: []want{{severity: Error, says: []string{"enforce-version=v1.33"}}},
		},
		ruleCase{
			name: "past baseline, undeclared", previous: changes(nsNoTemplate), changes: changes(nsNoTemplate, psaHostNetwork),
			want: []want{{severity: Warning, says: []string{"namespace NAMESPACE"}}},
		},
	)
}

func TestUpgradeLabelDropped(t *testing.T) {
	runLevel := nsNamed("old-home", "enforce=restricted", "openshift.io/run-level=1")
	testRule(t, "upgrade-label-dropped",
		ruleCase{name: "kept with a neutral value", previous: changes(runLevel), changes: changes(nsLabels("enforce=restricted", "openshift.io/run-level="))},
		ruleCase{name: "the old template never worked", previous: changes(nsTemplate(`{"metadata": {"name": "a", "labels": {"b": "c",}}}`))},
		ruleCase{name: "the new one is invalid", previous: changes(), changes: changes(nsTemplate("{")), also: []string{"namespace-template-invalid"}},
		ruleCase{name: "the platform's own", previous: changes(nsLabels("kubernetes.io/metadata.name=widget-system"))},
		ruleCase{
			name: "run level", previous: changes(runLevel),
			want: []want{{severity: Warning, at: `"labels"`, says: []string{"bypasses SCCs", "\nkubectl label namespace old-home openshift.io/run-level-"}}},
		},
		ruleCase{
			name: "annotation, and no template left", changes: changes(nsNoTemplate),
			previous: changes(nsTemplate(`{"metadata": {"name": "a", "annotations": {"openshift.io/node-selector": ""}}}`)),
			want:     []want{{at: "annotations", says: []string{"\nkubectl annotate namespace a openshift.io/node-selector-"}}},
		},
	)
}

func TestUpgradeNamespaceRenamed(t *testing.T) {
	testRule(t, "upgrade-namespace-renamed",
		ruleCase{name: "same name in the other annotation", previous: changes(nsNoTemplate, nsSuggest("widget-system"))},
		ruleCase{name: "first suggestion", previous: changes(nsNoTemplate)},
		ruleCase{name: "renamed", previous: changes(nsNamed("widgets")), want: []want{{severity: Note, at: `"widget-system"`, says: []string{`from "widgets"`}}}},
	)
}
