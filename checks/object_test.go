package checks

import (
	"strings"
	"testing"
)

// ships adds a manifest called extra, with some more lines.
func ships(apiVersion, kind, rest string) []change {
	return changes(write(extraFile, "apiVersion: "+apiVersion+"\nkind: "+kind+"\nmetadata:\n  name: extra\n"+rest))
}

func TestKindUnsupported(t *testing.T) {
	policy := ships("networking.k8s.io/v1", "NetworkPolicy", "spec: {podSelector: {}}\n")
	testRule(t, "kind-unsupported",
		ruleCase{name: "never", changes: ships("apps/v1", "Deployment", ""), want: one(Error, "Deployment", "spec.install.spec.deployments")},
		ruleCase{name: "only OLMv1", changes: ships("monitoring.coreos.com/v1", "PodMonitor", ""), targets: on("openshift:4.21", "openshift:4.21+olmv1"), want: []want{{targets: on("openshift:4.21")}}},
		ruleCase{name: "too early", changes: ships("console.openshift.io/v1", "ConsolePlugin", ""), targets: bundleDefaults, want: []want{{severity: Error, fixed: "v4.20"}}},
		ruleCase{name: "late patches", changes: policy, targets: on("openshift:4.19-4.20"), want: []want{{severity: Warning, targets: on("openshift:4.19")}}},
		ruleCase{name: "list", changes: ships("v1", "List", "items: []\n"), targets: on("kubernetes:1.34", "olmv1"), want: []want{{at: "List", targets: on("kubernetes:1.34")}}},
		ruleCase{name: "new enough", changes: policy},
		ruleCase{name: "never read", changes: changes(write(extraFile, configMap+"---\nkind: Job\n"))},
	)
}

func TestKindGroupMismatch(t *testing.T) {
	sample := ships("serving.example.com/v1", "Service", "spec: {size: 1}\n")
	testRule(t, "kind-group-mismatch",
		ruleCase{name: "refused as the built-in", changes: sample, want: one(Error, "serving.example.com/v1", "spec.ports")},
		ruleCase{name: "works by luck", changes: ships("v1", "Role", ""), want: one(Warning, "v1", "rbac.authorization.k8s.io/v1")},
		ruleCase{name: "CSV", changes: changes(set(csvFile, "apiVersion", "v1alpha1")), want: one(Warning, "v1alpha1")},
		ruleCase{name: "OLMv1 goes by group", changes: sample, targets: on("olmv1")},
	)
}

func TestKindAPIAbsent(t *testing.T) {
	monitor := ships("monitoring.coreos.com/v1", "ServiceMonitor", "")
	testRule(t, "kind-api-absent",
		ruleCase{name: "named target", changes: monitor, want: one(Warning, "ServiceMonitor", "Prometheus")},
		ruleCase{name: "no target named", changes: append(changes(replace(annotationsFile, "com.redhat", "# ")), monitor...), targets: bundleDefaults, want: one(Note, "")},
		ruleCase{name: "OpenShift has it", changes: monitor, targets: on("openshift:4.16")},
	)
}

func TestManifestAPIVersionMissing(t *testing.T) {
	testRule(t, "manifest-api-version-missing",
		ruleCase{name: "typed kind", changes: changes(unset(serviceFile, "apiVersion")), want: one(Warning, "Service", "probably v1")},
		ruleCase{name: "other kind", changes: changes(write(extraFile, "kind: ServiceMonitor\nmetadata: {name: a}\n")), want: one(Error, "ServiceMonitor")},
		ruleCase{name: "present", changes: ships("v1", "Secret", "")},
	)
}

var betaCRD = write(crdFile, `apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata: {name: widgets.shop.example.com}
spec:
  group: shop.example.com
  names: {kind: Widget, plural: widgets}
  version: v1
`)

func TestAPIRemoved(t *testing.T) {
	role := ships("rbac.authorization.k8s.io/v1beta1", "Role", "")
	budget := func(version string) []change { return ships("policy/"+version, "PodDisruptionBudget", "") }
	testRule(t, "api-removed",
		ruleCase{name: "CRD", changes: changes(betaCRD), want: one(Error, "apiextensions.k8s.io/v1beta1", "Kubernetes 1.22 (OpenShift 4.9)")},
		ruleCase{name: "boundary", changes: budget("v1beta1"), targets: on("openshift:4.11-4.12"), want: []want{{targets: on("openshift:4.12")}}},
		ruleCase{name: "not yet", changes: budget("v1"), targets: on("olm:0.17.0", "kubernetes:1.21"), want: []want{{says: []string{"not served before"}, targets: on("olm:0.17.0")}}},
		ruleCase{name: "RBAC is sent as v1", changes: role, want: []want{{severity: Warning, fixed: "k8s.io/v1\n"}}},
		ruleCase{name: "but not by OLMv1", changes: role, targets: on("olmv1"), want: one(Error, "")},
		ruleCase{name: "still served", changes: budget("v1beta1"), targets: on("kubernetes:1.24")},
	)
}

func TestNativeAPIMissing(t *testing.T) {
	requires := func(api string) []change { return changes(set(csvFile, "spec.nativeAPIs", "["+api+"]")) }
	route := requires("{group: route.openshift.io, version: v1, kind: Route}")
	testRule(t, "native-api-missing",
		ruleCase{name: "removed", changes: requires("{group: batch, version: v1beta1, kind: CronJob}"), want: one(Error, "v1beta1", "batch/v1")},
		ruleCase{name: "core", changes: requires("{group: core, version: v1, kind: Pod}"), want: one(Error, "v1", `""`)},
		ruleCase{name: "OpenShift's", changes: route, want: one(Warning, "v1")},
		ruleCase{name: "on OpenShift", changes: route, targets: on("openshift:4.16")},
		ruleCase{name: "served", changes: requires("{group: batch, version: v1, kind: CronJob}")},
	)
}

func TestObjectMetadata(t *testing.T) {
	testRule(t, "object-metadata",
		ruleCase{name: "namespace", changes: changes(set(serviceFile, "metadata.namespace", "system")), want: []want{{at: "system", fixed: "name: widget-metrics\nspec:"}}},
		ruleCase{name: "no name", changes: changes(unset(serviceFile, "metadata.name")), want: one(Error, "metadata", "name")},
		ruleCase{name: "label value", changes: changes(set(serviceFile, "metadata.labels.chart", "a+b")), want: one(Error, "a+b")},
		ruleCase{name: "CSV's annotation key", changes: changes(annotate("a b", "c")), want: one(Error, "a b")},
		ruleCase{name: "CSV's annotations too large", changes: changes(annotate("notes", strings.Repeat("a", 300_000))), want: one(Error, "annotations", "262144")},
		ruleCase{name: "CSV's placeholder", changes: changes(set(csvFile, "metadata.namespace", "placeholder"))},
	)
}

func TestObjectInvalid(t *testing.T) {
	binding := func(kind string) []change {
		return ships("rbac.authorization.k8s.io/v1", kind, "roleRef: {kind: ClusterRole, name: view}\nsubjects:\n- {kind: ServiceAccount, name: agent}\n")
	}
	testRule(t, "object-invalid",
		ruleCase{name: "subject without namespace", changes: binding("ClusterRoleBinding"), want: one(Error, "agent", "subjects[0].namespace")},
		ruleCase{name: "long name", changes: changes(set(serviceFile, "metadata.name", strings.Repeat("a", 64))), want: one(Error, "", "63")},
		ruleCase{name: "leading digit", changes: changes(set(serviceFile, "metadata.name", "3d")), targets: on("kubernetes:1.35-1.36"), want: []want{{at: "3d", targets: on("kubernetes:1.35")}}},
		ruleCase{name: "namespaced binding", changes: binding("RoleBinding")},
	)
}

func TestObjectDuplicate(t *testing.T) {
	testRule(t, "object-duplicate",
		ruleCase{name: "twice", changes: changes(write(extraFile, configMap), write("manifests/old.yaml", configMap)), want: one(Warning, "settings")},
		ruleCase{name: "other kind", changes: changes(write(extraFile, configMap), write("manifests/old.yaml", strings.Replace(configMap, "ConfigMap", "Secret", 1)))},
	)
}
