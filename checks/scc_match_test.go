package checks

import "testing"

func TestSCCNoMatch(t *testing.T) {
	user := psaContext("runAsUser", "65532")
	binding := func(role, subject string) change {
		return write("manifests/binding.yaml", "apiVersion: rbac.authorization.k8s.io/v1\nkind: RoleBinding\nmetadata: {name: scc}\n"+
			"roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: '"+role+"'}\nsubjects: ["+subject+"]\n")
	}
	const manager = "{kind: ServiceAccount, name: widget-manager, namespace: widget-system}"
	shippedRole := write("manifests/role.yaml", "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata: {name: any-scc}\n"+
		"rules: [{apiGroups: ['*'], resources: ['*'], verbs: [use]}]\n")
	require := func(name string) change {
		return set(csvFile, deploymentPath+".spec.template.metadata.annotations[openshift.io/required-scc]", name)
	}
	at := func(text string, says ...string) []want { return []want{{severity: Error, at: text, says: says}} }
	cases := []ruleCase{
		{name: "clean"},
		{name: "Kubernetes", changes: changes(user), targets: onTargets("kubernetes:1.34")},
		{name: "fixed user", changes: changes(user), want: at("65532", `container "manager"`, "resourceNames: [nonroot-v2]", "unable to validate against any")},
		{name: "a user that may be allotted", changes: changes(psaContext("runAsUser", "1000650000"))},
		{name: "the container overrides the pod", changes: changes(psaPod("securityContext.runAsUser", "1"), psaContext("runAsUser", "1000650000"))},
		{name: "fsGroup", changes: changes(psaPod("securityContext.fsGroup", "1337")), want: at("1337")},
		{name: "runAsGroup is free", changes: changes(psaPod("securityContext.runAsGroup", "1337"), psaPod("securityContext.supplementalGroups", "[5]"))},
		{name: "escalation", changes: changes(psaContext("allowPrivilegeEscalation", "true")), want: at("true")},
		{name: "SELinux", changes: changes(psaContext("seLinuxOptions.type", "spc_t")), want: at("seLinuxOptions", "[privileged]")},
		{name: "several settings are one finding", changes: changes(psaHostNetwork, psaContext("capabilities.add", "[NET_ADMIN]")), want: at("true", "hostNetwork")},
		{name: "granted", changes: changes(user, sccGrant("nonroot-v2"))},
		{name: "granted all", changes: changes(psaHostNetwork, sccGrant(""))},
		{name: "a star is a name", changes: changes(user, sccGrant("'*'")), want: at("65532")},
		{name: "granted an unknown one", changes: changes(user, sccGrant("widget"))},
		{name: "anyuid refuses seccomp", changes: changes(user, sccGrant("anyuid")), want: at("RuntimeDefault", "[nonroot-v2]")},
		{name: "bound", changes: changes(user, binding("system:openshift:scc:nonroot-v2", manager))},
		{name: "bound as a group", changes: changes(user, shippedRole, binding("any-scc", "{kind: Group, name: 'system:serviceaccounts:a', apiGroup: rbac.authorization.k8s.io}"))},
		{name: "another account is bound", changes: changes(user, binding("cluster-admin", "{kind: ServiceAccount, name: default, namespace: a}")), want: at("65532")},
		{name: "run level", changes: changes(user, nsLabels("openshift.io/run-level=1"))},
		{name: "a namespace without SCCs", changes: changes(user, nsSuggest("kube-system"))},
		{name: "own range", changes: changes(user, nsTemplate(`{"metadata": {"name": "a", "annotations": {"openshift.io/sa.scc.uid-range": "65532/1"}}}`))},
		{name: "required and open", changes: changes(require("restricted-v2"))},
		{name: "required and unknown", changes: changes(user, require("widget"))},
		{name: "required but not granted", changes: changes(require("nonroot-v2")), want: at("nonroot-v2", "remove the annotation")},
		{name: "required but too strict", changes: changes(user, sccGrant("nonroot-v2"), require("restricted-v2")), want: at("65532", "name that SCC")},
		{name: "required but too new", changes: changes(require("restricted-v3")), want: at("restricted-v3", "failed to retrieve")},
		{
			name: "user namespace", changes: changes(user, psaPod("hostUsers", "false")), targets: onTargets("openshift:4.19-4.20"),
			want: []want{{targets: onTargets("openshift:4.19")}},
		},
		{
			name: "seccomp on old releases", targets: onTargets("openshift:4.9-4.11"),
			want: []want{{at: "RuntimeDefault", says: []string{"at v4.11"}, targets: onTargets("openshift:4.9", "openshift:4.10")}},
		},
		{name: "one finding for old and new", changes: changes(user), targets: onTargets("openshift:4.10-4.11"), want: at("65532", "[nonroot-v2]")},
		{
			name: "CSI volumes", changes: changes(psaPod("volumes", "[{name: a, csi: {driver: b.example.com}}]")), targets: onTargets("openshift:4.12-4.13"),
			want: []want{{at: "csi", targets: onTargets("openshift:4.12")}},
		},
	}
	for i := range cases {
		cases[i].changes = append(changes(nsNoTemplate), cases[i].changes...)
		if cases[i].targets == nil {
			cases[i].targets = onTargets("openshift:4.18")
		}
	}
	testRule(t, "scc-no-match", cases...)
}
