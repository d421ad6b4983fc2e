package checks

import (
	"slices"
	"strings"
	"testing"
)

func TestHubMetadata(t *testing.T) {
	icon := set(csvFile, "spec.icon", "[{base64data: YQ==, mediatype: image/png}]")
	testRule(t, "hub-metadata",
		ruleCase{name: "no provider", changes: changes(icon, unset(csvFile, "spec.provider")), want: one(Error, "spec", "spec.provider.name")},
		ruleCase{name: "address", changes: changes(icon, set(csvFile, "spec.maintainers", "[{name: a, email: nowhere}]")), want: one(Error, "nowhere")},
		ruleCase{name: "empty icon list", changes: changes(set(csvFile, "spec.icon", "[]")), want: one(Warning, "icon")},
		ruleCase{name: "complete", changes: changes(icon)},
	)
}

func TestHubCapabilities(t *testing.T) {
	testRule(t, "hub-capabilities",
		ruleCase{name: "unknown", changes: changes(annotate("capabilities", "Autopilot")), want: one(Error, "Autopilot")},
		ruleCase{name: "known", changes: changes(annotate("capabilities", "Auto Pilot"))},
	)
}

func TestHubCategories(t *testing.T) {
	testRule(t, "hub-categories",
		ruleCase{name: "unknown", changes: changes(annotate("categories", "Database, Toys")), want: one(Error, "", `Toys"`)},
		ruleCase{name: "known", changes: changes(annotate("categories", "Database, Security"))},
	)
}

func TestAPIDeprecated(t *testing.T) {
	budget := ships("policy/v1beta1", "PodDisruptionBudget", "")
	policies := set(csvFile, "spec.install.spec.clusterPermissions[0].rules[1]", "{apiGroups: [policy], resources: [podsecuritypolicies], verbs: [use]}")
	testRule(t, "api-deprecated",
		ruleCase{name: "object", changes: budget, targets: on("kubernetes:1.24"), want: one(Warning, "policy/v1beta1", `"extra"`, "v1.25")},
		ruleCase{name: "permission", changes: changes(policies), want: one(Warning, "apiGroups", "podsecuritypolicies")},
		ruleCase{name: "api-removed says it", changes: budget, also: []string{"api-removed"}},
		ruleCase{name: "current", changes: ships("policy/v1", "PodDisruptionBudget", "")},
	)
}

func TestOptionalValuesReachTheValidators(t *testing.T) {
	options := Options{Inputs: []string{fixture(t, ships("policy/v1beta1", "PodDisruptionBudget", "")...)}, Enable: []string{"api-deprecated"}, Targets: on("kubernetes:1.24")}
	for version, says := range map[string]string{"1.25": "removed", "soon": "invalid value"} {
		options.OptionalValues = map[string]string{"k8s-version": version}
		findings := mustRun(t, options).Findings
		if !slices.ContainsFunc(findings, func(f Finding) bool { return f.Severity == Error && strings.Contains(f.Message, says) }) {
			t.Errorf("k8s-version=%s gave:\n%s", version, describe(findings))
		}
	}
}

func TestCommunityRemovedAPIs(t *testing.T) {
	role := ships("rbac.authorization.k8s.io/v1beta1", "Role", "")
	limited := annotate("olm.properties", `[{"type": "olm.maxOpenShiftVersion", "value": "4.8"}]`)
	testRule(t, "community-removed-apis",
		ruleCase{name: "no limit", changes: role, want: []want{{severity: Error, says: []string{"olm.maxOpenShiftVersion"}}, {severity: Warning, says: []string{"index-path"}}}},
		ruleCase{name: "limited", changes: append(changes(limited), role...), want: one(Warning, "", "index-path")},
		ruleCase{name: "no removed API"},
	)
}

func TestPractices(t *testing.T) {
	testRule(t, "practice-resource-requests",
		ruleCase{name: "no requests", changes: changes(unset(csvFile, containerPath+".resources")), want: one(Warning, "manager")},
		ruleCase{name: "no deployment", changes: changes(unset(csvFile, "spec.webhookdefinitions"), unset(csvFile, "spec.install.spec.deployments")), want: one(Error, "spec"), also: []string{"csv-required-field"}},
		ruleCase{name: "requests"},
	)
	testRule(t, "practice-crd-description",
		ruleCase{name: "no description", changes: changes(unset(csvFile, ownedPath+"[0].description")), want: one(Warning, "widgets.shop.example.com")},
		ruleCase{name: "description"},
	)
	testRule(t, "practice-channel-name",
		ruleCase{name: "unusual channels", changes: changes(replace(annotationsFile, ": stable", ": beta,alpha")), want: one(Warning, "beta,alpha", `"alpha" and "beta"`)},
		ruleCase{name: "usual channels", changes: changes(replace(annotationsFile, ": stable", ": stable-v1,fast"))},
	)
	mayOnCRDs := func(verb string) []change {
		return changes(set(csvFile, "spec.install.spec.clusterPermissions[0].rules[1]", "{apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: ["+verb+"]}"))
	}
	testRule(t, "practice-crd-rbac",
		ruleCase{name: "creates CRDs", changes: mayOnCRDs("create"), want: one(Warning, "verbs")},
		ruleCase{name: "reads CRDs", changes: mayOnCRDs("get")},
	)
	testRule(t, "practice-csv-name",
		ruleCase{name: "name without version", changes: changes(set(csvFile, "metadata.name", "widget")), want: one(Warning, "widget", "widget-operator.v1.2.0")},
		ruleCase{name: "usual name"},
	)
}

func TestObjectPolicy(t *testing.T) {
	budget := func(spec string) []change { return ships("policy/v1", "PodDisruptionBudget", "spec: {"+spec+"}\n") }
	testRule(t, "object-policy",
		ruleCase{name: "no disruption", changes: budget("maxUnavailable: 0"), want: one(Warning, "0")},
		ruleCase{name: "global default", changes: ships("scheduling.k8s.io/v1", "PriorityClass", "globalDefault: true\n"), want: one(Warning, "true")},
		ruleCase{name: "a percentage", changes: budget("maxUnavailable: 25%")},
	)
}

func TestMultiarchAffinity(t *testing.T) {
	claims := set(csvFile, "metadata.labels", "{operatorframework.io/arch.amd64: supported, operatorframework.io/arch.arm64: supported}")
	requires := func(values string) change {
		return set(csvFile, podPath+".affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms",
			"[{matchExpressions: [{key: kubernetes.io/arch, operator: In, values: ["+values+"]}]}]")
	}
	testRule(t, "multiarch-affinity",
		ruleCase{name: "no affinity", want: one(Warning, "spec", "any node", `"amd64"`)},
		ruleCase{name: "too narrow", changes: changes(claims, requires("amd64")), want: one(Warning, "nodeAffinity", `"arm64"`)},
		ruleCase{name: "equal", changes: changes(claims, requires("arm64, amd64"))},
	)
}
