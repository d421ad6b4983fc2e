package checks

import (
	"strings"
	"testing"
)

func TestDeploymentSelector(t *testing.T) {
	const selector = deploymentPath + ".spec.selector"
	testRule(t, "deployment-selector",
		ruleCase{name: "no match", changes: changes(set(csvFile, selector+".matchLabels.tier", "web")), want: one(Error, "labels", `"widget-manager"`, "tier: web")},
		ruleCase{name: "missing", changes: changes(unset(csvFile, selector)), want: one(Error, "spec", "Required")},
		ruleCase{name: "empty", changes: changes(set(csvFile, selector, "{}")), want: one(Error, "selector", "empty selector")},
		ruleCase{name: "more labels than it selects", changes: changes(set(csvFile, deploymentPath+".spec.template.metadata.labels.tier", "web"))},
	)
}

func TestDeploymentVolumeMissing(t *testing.T) {
	mounts := func(list string) change { return set(csvFile, containerPath+".volumeMounts", list) }
	volumes := set(csvFile, podPath+".volumes", "[{name: cert, emptyDir: {}}, {name: cache, emptyDir: {}}]")
	testRule(t, "deployment-volume-missing",
		ruleCase{name: "misspelt", changes: changes(volumes, mounts("[{name: cach, mountPath: /c}]")), want: one(Error, "cach", `container "manager"`, `"cache"`)},
		ruleCase{
			name: "after a mount that OLMv1 removes", targets: on("olmv1", "kubernetes:1.34"), want: one(Error, "data"),
			changes: changes(volumes, mounts("[{name: cert, mountPath: /tmp/k8s-webhook-server/serving-certs}, {name: data, mountPath: /d}]")),
		},
		ruleCase{name: "supplied by OLM", changes: changes(set(csvFile, podPath+".initContainers", "[{name: i, image: i, volumeMounts: [{name: apiservice-cert, mountPath: /c}]}]")), also: []string{"psa-enforce-violation"}},
	)
}

func TestDeploymentNameInvalid(t *testing.T) {
	testRule(t, "deployment-name-invalid",
		ruleCase{name: "container", changes: changes(set(csvFile, containerPath+".name", "Manager")), want: one(Error, "Manager", "RFC 1123")},
		ruleCase{name: "port", changes: changes(set(csvFile, containerPath+".ports[0].name", "webhook-server-port")), want: one(Error, "webhook-server-port", "15")},
		ruleCase{name: "repeated volume", changes: changes(set(csvFile, podPath+".volumes", "[{name: a, emptyDir: {}}, {name: 'a', emptyDir: {}}]")), want: one(Error, "'a'", "Duplicate")},
		ruleCase{name: "label", changes: changes(set(csvFile, deploymentPath+".label.version", "1.2.0+4")), want: one(Error, "1.2.0+4")},
		ruleCase{name: "deployment", changes: changes(unset(csvFile, "spec.webhookdefinitions"), set(csvFile, deploymentPath+".name", "widget_manager")), want: one(Error, "widget_manager")},
		ruleCase{name: "the CSV's annotation", changes: changes(annotate("a b", "c")), also: []string{"object-metadata"}},
		ruleCase{name: "longest port name", changes: changes(set(csvFile, containerPath+".ports[0].name", strings.Repeat("a", 15)))},
	)
}

func TestDeploymentInvalid(t *testing.T) {
	testRule(t, "deployment-invalid",
		ruleCase{name: "no image", changes: changes(unset(csvFile, containerPath+".image")), want: one(Error, "manager", "set image")},
		ruleCase{name: "request above limit", changes: changes(set(csvFile, containerPath+".resources.limits.memory", "32Mi")), want: one(Error, "64Mi", "limit")},
		ruleCase{name: "restart policy", changes: changes(set(csvFile, podPath+".restartPolicy", "Never")), want: one(Error, "Never", "Always")},
		ruleCase{name: "probe without handler", changes: changes(set(csvFile, containerPath+".livenessProbe", "{periodSeconds: 5}")), want: one(Error, "livenessProbe")},
		ruleCase{
			name: "repeated mount path", want: one(Error, "'/d'", "unique"),
			changes: changes(set(csvFile, podPath+".volumes", "[{name: a}, {name: b}]"), set(csvFile, containerPath+".volumeMounts", "[{name: a, mountPath: /d}, {name: b, mountPath: '/d'}]")),
		},
		ruleCase{name: "containers of the wrong type", changes: changes(set(csvFile, podPath+".containers", "{name: a}")), also: []string{"field-type-invalid"}},
		ruleCase{name: "request at its limit", changes: changes(set(csvFile, containerPath+".resources.limits.memory", "64Mi"))},
	)
}

func TestDeploymentDuplicate(t *testing.T) {
	second := func(name string) []change {
		return changes(replace(csvFile, "- name: widget-manager\n        spec:", "- name: widget-manager\n        spec: &spec"),
			replace(csvFile, "  webhookdefinitions:", "      - {name: '"+name+"', spec: *spec}\n  webhookdefinitions:"))
	}
	testRule(t, "deployment-duplicate",
		ruleCase{name: "same name", changes: second("widget-manager"), want: one(Error, "'widget-manager'")},
		ruleCase{name: "other name", changes: second("widget-helper")},
	)
}

const widgetAccount = "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: widget-manager\n"

func TestServiceAccountMissing(t *testing.T) {
	runsAs := func(name string) change { return set(csvFile, podPath+".serviceAccountName", name) }
	dependency := write(dependenciesFile, "dependencies:\n- {type: olm.label, value: {label: a}}\n")
	testRule(t, "service-account-missing",
		ruleCase{name: "misspelt", changes: changes(runsAs("widget-manger")), want: one(Error, "widget-manger", `"widget-manager"`)},
		ruleCase{name: "a dependency may bring it", changes: changes(runsAs("shared"), dependency), want: one(Warning, "shared")},
		ruleCase{name: "default", changes: changes(runsAs("default"))},
		ruleCase{name: "OpenShift's own", changes: changes(runsAs("builder")), targets: on("openshift:4.14")},
		ruleCase{name: "shipped", changes: changes(unset(csvFile, "spec.install.spec.clusterPermissions"), write(extraFile, widgetAccount)), also: []string{"service-account-duplicate"}},
		ruleCase{name: "perhaps in a broken file", changes: changes(runsAs("shared"), write(extraFile, "kind: [")), also: []string{"manifest-parse"}},
	)
}

func TestServiceAccountDuplicate(t *testing.T) {
	testRule(t, "service-account-duplicate",
		ruleCase{name: "the deployment's", changes: changes(write(extraFile, widgetAccount)), want: one(Error, "widget-manager")},
		ruleCase{name: "an operand's", changes: changes(write(extraFile, strings.Replace(widgetAccount, "manager", "agent", 1)))},
	)
}

func TestRBACRuleInvalid(t *testing.T) {
	const cluster = "spec.install.spec.clusterPermissions[0]"
	metrics := changes(set(csvFile, "spec.install.spec.permissions", "[{serviceAccountName: widget-manager, rules: [{nonResourceURLs: [/metrics], verbs: [get]}]}]"))
	testRule(t, "rbac-rule-invalid",
		ruleCase{name: "URL in a Role", changes: metrics, want: one(Error, "nonResourceURLs", "clusterPermissions")},
		ruleCase{name: "no group", changes: changes(unset(csvFile, cluster+".rules[0].apiGroups")), want: one(Error, "resources", "api group")},
		ruleCase{name: "account", changes: changes(set(csvFile, "spec.install.spec.permissions", "[{serviceAccountName: Agent, rules: []}]")), want: one(Error, "Agent")},
		ruleCase{name: "OLMv1 makes a ClusterRole", changes: metrics, targets: on("olmv1")},
		ruleCase{name: "URL in a ClusterRole", changes: changes(set(csvFile, cluster+".rules[1]", "{nonResourceURLs: [/metrics], verbs: [get]}"))},
	)
}
