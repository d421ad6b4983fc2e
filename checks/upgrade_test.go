package checks

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/olmlint/olmlint/internal/sharedtest"
)

const (
	upgradeSpecPath = "spec.versions[0].schema.openAPIV3Schema.properties.spec"
	upgradeSizePath = upgradeSpecPath + ".properties.size"
	upgradeTintPath = upgradeSpecPath + ".properties.color"
	olderCRDVersion = "{name: v1beta1, served: true, storage: %t, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object}}}}}"
)

var upgradeOnV1 = []string{"olmv1"}

// upgradeCase changes the new CRD, and expects at most one finding.
func upgradeCase(name string, targets []string, path, value string, wants ...want) ruleCase {
	return ruleCase{name: name, targets: targets, changes: changes(set(crdFile, path, value)), previous: changes(), want: wants}
}

func TestUpgradeCRDStoredVersion(t *testing.T) {
	stored := changes(set(crdFile, "spec.versions[0].storage", "false"), set(crdFile, "spec.versions[1]", fmt.Sprintf(olderCRDVersion, true)))
	served := set(crdFile, "spec.versions[1]", fmt.Sprintf(olderCRDVersion, false))
	testRule(t, "upgrade-crd-stored-version",
		ruleCase{name: "the storage version", previous: stored, want: []want{{severity: Error, at: "versions", says: []string{`"v1beta1"`, "widgets.shop.example.com"}}}},
		ruleCase{name: "on OLMv1", previous: stored, targets: upgradeOnV1, want: []want{{severity: Error}}},
		ruleCase{name: "another version", previous: changes(served), want: []want{{severity: Warning, says: []string{"ever the storage version"}}}},
		ruleCase{name: "kept but not served", previous: stored, changes: changes(served, set(crdFile, "spec.versions[1].served", "false"))},
		ruleCase{name: "a downgrade", previous: append(changes(set(csvFile, "spec.version", "2.0.0")), stored...), want: []want{{says: []string{"from 2.0.0"}}}},
	)
}

func TestUpgradeCRDImmutable(t *testing.T) {
	testRule(t, "upgrade-crd-immutable",
		upgradeCase("scope", nil, "spec.scope", "Cluster", want{severity: Error, at: "Cluster", says: []string{"back to Namespaced"}}),
		ruleCase{name: "kind", previous: changes(set(crdFile, "spec.names.kind", "Gizmo")), want: []want{{at: "Widget", says: []string{`"Gizmo"`}}}},
		upgradeCase("short names", nil, "spec.names.shortNames", "[wd]"),
	)
}

func TestUpgradeCRDRemoved(t *testing.T) {
	other := strings.NewReplacer("widget", "gizmo", "Widget", "Gizmo").Replace(readText(t, "../testdata/widget-operator/"+crdFile))
	testRule(t, "upgrade-crd-removed",
		ruleCase{name: "gone", previous: changes(write("manifests/gizmos.yaml", other)), want: []want{{severity: Warning, at: "owned", says: []string{"gizmos.shop.example.com"}}}},
		ruleCase{name: "in another file", previous: changes(write("manifests/a.yaml", readText(t, "../testdata/widget-operator/"+crdFile)), remove(crdFile))},
	)
}

func TestUpgradeCRDTightened(t *testing.T) {
	webhook := set(crdFile, "spec.conversion", "{strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: 'https://example.com/convert'}}}")
	converted := changes(webhook, set(crdFile, upgradeSizePath+".minimum", "5"))
	testRule(t, "upgrade-crd-tightened",
		upgradeCase("a bound", nil, upgradeSizePath+".minimum", "2", want{severity: Warning, at: "2", says: []string{`"spec.size" changes minimum from 1 to 2`, `"v1"`, "widgets.shop.example.com"}}),
		upgradeCase("a bound on OLMv1", upgradeOnV1, upgradeSizePath+".minimum", "2", want{severity: Error}),
		upgradeCase("an example is out of bounds", nil, upgradeSizePath+".maximum", "2", want{severity: Error, at: "2", says: []string{"alm-examples of 1.1.0", "less than or equal to 2"}}),
		upgradeCase("an example lacks a property", nil, upgradeSpecPath+".required", "[size, color]",
			want{severity: Warning, at: "size"}, want{severity: Error, at: "color", says: []string{`"spec.color" is now required`}}),
		upgradeCase("an example fails what crdify leaves unhandled", nil, upgradeSizePath+".multipleOf", "2", want{severity: Error, at: "2"}),
		upgradeCase("a type", nil, upgradeTintPath+".type", "boolean", want{severity: Warning, at: "boolean"}),
		upgradeCase("a pattern", nil, upgradeTintPath+".pattern", "^r", want{at: "^r"}),
		ruleCase{name: "an enum", changes: changes(set(crdFile, upgradeTintPath+".enum", "[red]")), previous: changes(set(crdFile, upgradeTintPath+".enum", "[red, blue]")),
			want: []want{{at: "enum", says: []string{`no longer allows "blue"`}}}},
		ruleCase{name: "the example was invalid before", changes: changes(set(crdFile, upgradeSizePath+".minimum", "9")), previous: changes(set(crdFile, upgradeSizePath+".minimum", "5")),
			want: []want{{severity: Warning}}},
		ruleCase{name: "a conversion webhook excuses resources", changes: converted, previous: changes(), want: []want{{severity: Warning}}},
		ruleCase{name: "but not on an old OLM", changes: converted, previous: changes(), targets: []string{"openshift:4.14"}, want: []want{{severity: Error}}},
		ruleCase{name: "the old default supplies it", changes: changes(set(crdFile, upgradeSpecPath+".required", "[color]")), previous: changes(set(crdFile, upgradeTintPath+".default", "red"))},
		upgradeCase("a wider type", nil, upgradeSizePath+".type", "number"),
		upgradeCase("a lower minimum", upgradeOnV1, upgradeSizePath+".minimum", "0"),
		upgradeCase("a new property", upgradeOnV1, upgradeSpecPath+".properties.box", "{type: object, required: [lid], properties: {lid: {type: string}}}"),
	)
}

func TestUpgradeCRDFieldRemoved(t *testing.T) {
	box := changes(set(crdFile, upgradeSpecPath+".properties.box", "{type: object, properties: {lid: {type: string}}}"))
	var many []change
	for i := range 25 {
		many = append(many, set(crdFile, fmt.Sprintf("%s.properties.p%02d", upgradeSpecPath, i), "{type: string}"))
	}
	testRule(t, "upgrade-crd-field-removed",
		ruleCase{name: "with all that it holds", previous: box, want: []want{{severity: Warning, at: "properties", says: []string{`"spec.box" is removed`, "prunes"}}}},
		ruleCase{name: "on OLMv1", previous: box, targets: upgradeOnV1, want: []want{{severity: Error}}},
		ruleCase{name: "many", previous: many, want: append(make([]want, 9), want{says: []string{"15 more"}})},
		ruleCase{name: "unknown fields are kept", previous: box, changes: changes(set(crdFile, upgradeSpecPath+".x-kubernetes-preserve-unknown-fields", "true"))},
	)
}

func TestUpgradeCRDPreflight(t *testing.T) {
	labels := func(description string) []change {
		return changes(set(crdFile, upgradeSpecPath+".properties.labels", "{type: object, additionalProperties: {type: string, description: "+description+"}}"))
	}
	second := set(crdFile, "spec.versions[1]", "{name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}")
	box := func(value string) []change {
		return changes(set(crdFile, upgradeSpecPath+".properties.box", "{type: object, x-kubernetes-preserve-unknown-fields: true, default: "+value+"}"))
	}
	testRule(t, "upgrade-crd-preflight",
		upgradeCase("a default", []string{"kubernetes:1.34", "kubernetes:1.34+olmv1"}, upgradeTintPath+".default", "red",
			want{severity: Error, at: "red", says: []string{`gains default: "red"`}, targets: []string{"kubernetes:1.34+olmv1"}}),
		upgradeCase("a format", upgradeOnV1, upgradeSizePath+".format", "int32", want{at: "int32", says: []string{"unhandled"}}),
		ruleCase{name: "a dropped pattern", targets: upgradeOnV1, previous: changes(set(crdFile, upgradeTintPath+".pattern", "^r")), want: []want{{at: "color", says: []string{"loses its pattern"}}}},
		ruleCase{name: "a description of a map's values", targets: upgradeOnV1, changes: labels("new"), previous: labels("old"), want: []want{{at: "additionalProperties"}}},
		ruleCase{name: "served versions differ", targets: upgradeOnV1, changes: changes(second), previous: changes(), want: []want{{says: []string{`"v2"`, `served version "v1"`}}}},
		ruleCase{name: "they differed before", targets: upgradeOnV1, changes: changes(second, set(crdFile, "spec.names.shortNames", "[wd]")), previous: changes(second)},
		ruleCase{name: "a default in another order", targets: upgradeOnV1, changes: box("{a: 1, b: 2}"), previous: box("{b: 2, a: 1}")},
		upgradeCase("a description", upgradeOnV1, upgradeTintPath+".description", "The paint."),
		upgradeCase("classic OLM", nil, upgradeTintPath+".default", "red"),
	)
}

func TestUpgradeDeploymentSelector(t *testing.T) {
	label := set(csvFile, deploymentPath+".spec.template.metadata.labels.tier", "control")
	selector := set(csvFile, deploymentPath+".spec.selector.matchLabels.tier", "control")
	testRule(t, "upgrade-deployment-selector",
		ruleCase{name: "a new label", changes: changes(label, selector), previous: changes(), want: []want{{severity: Error, at: "selector", says: []string{`"widget-manager"`, "back to app=widget"}}}},
		ruleCase{name: "only on the pod", changes: changes(label), previous: changes()},
		ruleCase{name: "renamed", changes: changes(label, selector), previous: changes(set(csvFile, deploymentPath+".name", "old-manager"))},
	)
}

func TestUpgradeObjectImmutable(t *testing.T) {
	binding := func(name, role string) []change {
		return changes(write("manifests/binding.yaml", "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRoleBinding\nmetadata: {name: "+name+"}\n"+
			"roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "+role+"}\n"))
	}
	testRule(t, "upgrade-object-immutable",
		ruleCase{name: "roleRef", changes: binding("a", "edit"), previous: binding("a", "view"), want: []want{{severity: Error, at: "roleRef", says: []string{"cannot change roleRef"}}}},
		ruleCase{name: "clusterIP", changes: changes(set(serviceFile, "spec.clusterIP", "None")), previous: changes(), want: []want{{at: "None", says: []string{`Service "widget-metrics"`}}}},
		ruleCase{name: "renamed", changes: binding("b", "edit"), previous: binding("a", "view")},
		ruleCase{name: "a port", changes: changes(set(serviceFile, "spec.ports[0].port", "8081")), previous: changes()},
	)
}

func TestUpgradeInstallModeDropped(t *testing.T) {
	own := changes(set(csvFile, "spec.installModes[0].supported", "true"))
	testRule(t, "upgrade-install-mode-dropped",
		ruleCase{name: "OwnNamespace", previous: own, want: []want{{severity: Error, at: "false", says: []string{`"OwnNamespace"`}}}},
		ruleCase{name: "OwnNamespace on OLMv1", previous: own, targets: upgradeOnV1},
		ruleCase{name: "a mode is gained", changes: own, previous: changes()},
	)
}

func TestUpgradeRBACWidened(t *testing.T) {
	const cluster, local = "spec.install.spec.clusterPermissions", "spec.install.spec.permissions"
	const reading = "[{serviceAccountName: widget-manager, rules: [{apiGroups: [shop.example.com], resources: [widgets], verbs: [get, list, watch, update]}]}]"
	secrets := set(csvFile, cluster+"[0].rules[1]", `{apiGroups: [""], resources: [secrets], verbs: [get]}`)
	testRule(t, "upgrade-rbac-widened",
		ruleCase{name: "one note for an account", changes: changes(secrets, set(csvFile, cluster+"[0].rules[0].verbs[4]", "delete")), previous: changes(),
			want: []want{{severity: Note, says: []string{`"widget-manager"`, `delete on "widgets.shop.example.com"; get on "secrets"`}}}},
		ruleCase{name: "from a namespace to the cluster", previous: changes(unset(csvFile, cluster), set(csvFile, local, reading)), want: []want{{}}},
		ruleCase{name: "from the cluster to a namespace", changes: changes(unset(csvFile, cluster), set(csvFile, local, reading)), previous: changes()},
		ruleCase{name: "a renamed account", previous: changes(set(csvFile, cluster+"[0].serviceAccountName", "old"))},
		ruleCase{name: "narrowed", previous: changes(secrets)},
	)
}

func TestUpgradeEdgeMissing(t *testing.T) {
	elsewhere := set(csvFile, "spec.replaces", "widget-operator.v1.0.0")
	testRule(t, "upgrade-edge-missing",
		ruleCase{name: "replaces another", changes: changes(elsewhere), previous: changes(), want: []want{{severity: Warning, at: "widget-operator.v1.0.0", says: []string{"widget-operator.v1.1.0"}}}},
		ruleCase{name: "no edge", changes: changes(unset(csvFile, "spec.replaces"), annotate("olm.skipRange", "<1.1.0")), previous: changes(), want: []want{{at: "1.2.0"}}},
		ruleCase{name: "replaces", previous: changes()},
		ruleCase{name: "skips", changes: changes(elsewhere, set(csvFile, "spec.skips", "[widget-operator.v1.1.0]")), previous: changes()},
		ruleCase{name: "skipRange", changes: changes(elsewhere, annotate("olm.skipRange", ">=1.0.0 <1.2.0")), previous: changes()},
		ruleCase{name: "a downgrade", changes: changes(elsewhere), previous: changes(set(csvFile, "spec.version", "2.0.0"))},
	)
}

func TestUpgradesOfRealBundles(t *testing.T) {
	operators := sharedtest.Corpus(t, "operators") + "/"
	for _, c := range []struct{ pkg, from, to, target, rule string }{
		{"sonataflow-operator", "10.0.0", "10.1.0", "kubernetes:1.34", "upgrade-deployment-selector"},
		{"bpfman-operator", "0.5.6", "0.6.0", "kubernetes:1.34", "upgrade-crd-immutable"},
		{"ndb-operator", "1.6.2", "1.10.0", "kubernetes:1.34", "upgrade-install-mode-dropped"},
		{"alloydb-omni-operator", "1.7.1", "1.8.0", "olmv1", "upgrade-crd-field-removed"},
		{"seldon-operator", "1.15.0", "1.16.0", "olmv1", "upgrade-crd-preflight"},
	} {
		report := mustRun(t, Options{Inputs: []string{operators + c.pkg + "/" + c.to}, Previous: operators + c.pkg + "/" + c.from, Targets: []string{c.target}})
		if !slices.ContainsFunc(report.Findings, func(f Finding) bool { return f.Rule == c.rule && f.Severity == Error }) {
			t.Errorf("%s from %s to %s has no error of %s", c.pkg, c.from, c.to, c.rule)
		}
	}
}
