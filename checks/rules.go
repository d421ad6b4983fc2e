package checks

// families lists every rule, in the order of the manual.
var families = []struct {
	name  string
	rules []*rule
}{
	{"Namespace template", templateRules},
	{"Pod Security", podSecurityRules},
	{"Webhooks", webhookRules},
	{"Namespaces over time and in company", namespaceLifeRules},
	{"Files", fileRules},
	{"ClusterServiceVersion", csvRules},
	{"Deployments", deploymentRules},
	{"CRDs and other objects", objectRules},
	{"Versions", versionRules},
	{"OLMv1", olmV1Rules},
	{"Upgrades", upgradeRules},
	{"Optional suites", optionalRules},
	{"olmlint itself", ownRules},
}

// Rules lists every rule, family by family.
func Rules() []Rule {
	var all []Rule
	for _, family := range families {
		for _, r := range family.rules {
			all = append(all, r.describe(family.name))
		}
	}
	return all
}

func allRules() []*rule {
	var all []*rule
	for _, family := range families {
		all = append(all, family.rules...)
	}
	return all
}

func ruleIDs() []string {
	var ids []string
	for _, r := range allRules() {
		ids = append(ids, r.id)
	}
	return ids
}
