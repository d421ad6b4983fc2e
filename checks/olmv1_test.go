package checks

import "testing"

const dependenciesMetadata = "metadata/dependencies.yaml"

var needsPackage = write(dependenciesMetadata, "dependencies:\n- type: olm.package\n  value: {packageName: gadget-operator, version: '>=1.0.0'}\n")

// onlyMode makes the entry of installModes at an index the one that is supported.
func onlyMode(index string) change {
	return together(set(csvFile, "spec.installModes[3].supported", "false"), set(csvFile, "spec.installModes["+index+"].supported", "true"))
}

func TestOLMv1InstallMode(t *testing.T) {
	testRule(t, "olmv1-install-mode",
		ruleCase{name: "its own namespace", changes: changes(onlyMode("0")), targets: []string{"kubernetes:1.34", "olmv1:1.7", "olmv1:1.8", "olmv1"},
			want: []want{{severity: Error, at: "false", says: []string{"supports OwnNamespace", "does not support AllNamespaces"}, targets: []string{"olmv1:1.7", "olmv1"}}}},
		ruleCase{name: "the first releases", changes: changes(onlyMode("1"), noWebhooks), targets: []string{"openshift:4.18+olmv1"},
			want: []want{{says: []string{"do not support targeting all namespaces"}}}},
		ruleCase{name: "several namespaces, with the gate on", changes: changes(onlyMode("2")), targets: []string{"olmv1:1.8"}, want: []want{{says: []string{"at least one of"}}}},
		ruleCase{name: "not listed", changes: changes(onlyMode("0"), unset(csvFile, "spec.installModes[3]")), targets: onOLMv1, want: []want{{at: "installModes"}}},
		ruleCase{name: "all namespaces among others", changes: changes(set(csvFile, "spec.installModes[0].supported", "true")), targets: onOLMv1},
	)
}

func TestOLMv1Dependency(t *testing.T) {
	dependsOn := func(item string) []change { return changes(write(dependenciesMetadata, "dependencies: ["+item+"]")) }
	says := func(parts ...string) []want { return []want{{severity: Error, says: parts, targets: onOLMv1}} }
	both := []string{"kubernetes:1.34", "olmv1"}
	testRule(t, "olmv1-dependency",
		ruleCase{name: "a package", changes: changes(needsPackage), targets: both, want: says(`"gadget-operator"`, `"olm.package.required"`)},
		ruleCase{name: "an API", changes: dependsOn("{type: olm.gvk, value: {group: a.example.com, version: v1, kind: Gadget}}"), targets: both, want: says(`"Gadget"`, `"olm.gvk.required"`)},
		ruleCase{name: "a constraint", changes: dependsOn("{type: olm.constraint, value: {failureMessage: none, cel: {rule: 'true'}}}"), targets: both, want: says(`"olm.constraint"`)},
		ruleCase{name: "a required CRD", targets: both, want: says(`"Gadget"`),
			changes: changes(set(csvFile, "spec.customresourcedefinitions.required", "[{name: gadgets.a.example.com, version: v1, kind: Gadget}]"))},
		ruleCase{name: "a required API service", targets: both, want: says(`"Stock"`),
			changes: changes(set(csvFile, "spec.apiservicedefinitions.required", "[{name: stock, group: a.example.com, version: v1, kind: Stock}]"))},
		ruleCase{name: "a property", targets: both, want: says(`"gadget-operator"`),
			changes: changes(annotate("olm.properties", `[{"type": "olm.package.required", "value": {"packageName": "gadget-operator", "versionRange": ">=1.0.0"}}]`))},
		ruleCase{name: "a label", changes: dependsOn("{type: olm.label, value: {label: fast}}"), targets: both},
		ruleCase{name: "a provided API", targets: both,
			changes: changes(write("metadata/properties.yaml", "properties: [{type: olm.gvk, value: {group: a.example.com, version: v1, kind: Gadget}}]"))},
	)
}

func TestOLMv1Layout(t *testing.T) {
	copied := func(t *testing.T, dir string) {
		write("metadata/annotation.yml", readText(t, dir+"/"+annotationsFile))(t, dir)
	}
	properties := func(text string) []change { return changes(write("metadata/properties.yaml", text)) }
	testRule(t, "olmv1-layout",
		ruleCase{name: "another file name", changes: changes(copied, remove(annotationsFile)), targets: []string{"kubernetes:1.34", "olmv1"},
			want: []want{{severity: Error, at: "annotations", says: []string{"metadata/annotations.yaml"}, targets: onOLMv1}}},
		ruleCase{name: "the right file is empty", changes: changes(copied, write(annotationsFile, "annotations: {}"), noWebhooks), targets: []string{"olmv1:1.2", "olmv1"},
			want: []want{{says: []string{"package name is empty"}, targets: onOLMv1}}},
		ruleCase{name: "a bare list", changes: properties("- {type: a, value: b}"), targets: onOLMv1, want: []want{{says: []string{"failed to unmarshal metadata/properties.yaml"}}}},
		ruleCase{name: "sound properties", changes: properties("properties: [{type: a, value: b}]"), targets: onOLMv1},
	)
}

func TestUpgradeOLMv1Regressed(t *testing.T) {
	testRule(t, "upgrade-olmv1-regressed",
		ruleCase{name: "on OLMv1", changes: changes(needsPackage), previous: changes(), targets: []string{"kubernetes:1.34", "olmv1"}, also: []string{"olmv1-dependency"},
			want: []want{{severity: Error, at: "1.2.0", says: []string{`"1.1.0"`, "olm.package.required"}, targets: onOLMv1}}},
		ruleCase{name: "on classic OLM", changes: changes(needsPackage), previous: changes(),
			want: []want{{severity: Warning, at: "olm.package", says: []string{"gadget-operator"}}}},
		ruleCase{name: "a first webhook", previous: changes(noWebhooks), targets: []string{"openshift:4.17-4.21"},
			want: []want{{severity: Warning, targets: []string{"openshift:4.18", "openshift:4.19", "openshift:4.20"}}}},
		ruleCase{name: "refused before", changes: changes(needsPackage), previous: changes(ownedAPI)},
		ruleCase{name: "refused by classic OLM too", changes: changes(set(csvFile, webhookPath+".generateName", "short")), previous: changes(), also: []string{"webhook-name-invalid"}},
		ruleCase{name: "no change", previous: changes(), targets: onOLMv1},
	)
}
