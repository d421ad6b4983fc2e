package apiserver

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// pointerTo is the pointer type that makes T an object.
type pointerTo[T any] interface {
	*T
	runtime.Object
}

func objectOf[T any, P pointerTo[T]](obj *T) field.ErrorList { return Object(P(obj)) }

func TestEveryKindHasItsNameChecked(t *testing.T) {
	for _, kind := range strings.Fields(`Service ConfigMap Secret ServiceAccount Role ClusterRole RoleBinding
		ClusterRoleBinding PodDisruptionBudget PriorityClass NetworkPolicy`) {
		obj := New(kind)
		decodeInto(t, `metadata: {name: a/b}`, obj)
		if got := summarize(Object(obj)); len(got) == 0 || got[0] != "Invalid metadata.name" {
			t.Errorf("%s: got %q", kind, got)
		}
	}
	if obj := New("Route"); obj != nil || Object(obj) != nil {
		t.Errorf("a Route is not built in, but gave %T", obj)
	}
}

func TestService(t *testing.T) {
	const port = `ports: [{port: 1}], `
	testFaults(t, objectOf[corev1.Service], `{metadata: {name: 1a}, spec: {$}}`, "spec.", []fault{
		{`$`, ``, `clusterIP: None`, "Required ports"},
		{`ports: [{port: 1, name: a}, {port: 2, $}]`, ``, `name: b`, "Required ports[1].name"},
		{`ports: [{port: 1, name: a}, {port: 1, name: b, protocol: $}]`, `TCP`, `UDP`, "Duplicate ports[1].port"},
		{`ports: [{port: 1, targetPort: $}]`, `"80"`, `0`, "Invalid ports[0].targetPort"},
		{`ports: [{port: 1, nodePort: 30000}], type: $`, `""`, `NodePort`, "Forbidden ports[0].nodePort"},
		{port + `type: $`, `Headless`, `LoadBalancer`, "NotSupported type"},
		{port + `clusterIP: None, type: $`, `NodePort`, `ClusterIP`, "Invalid clusterIP"},
		{`type: ExternalName, externalName: $`, `""`, `example.com.`, "Required externalName"},
		{port + `externalIPs: [$]`, `127.0.0.1`, `192.0.2.1`, "Invalid externalIPs[0]"},
		{port + `externalTrafficPolicy: Local, externalIPs: [$]`, ``, `192.0.2.1`, "Invalid externalTrafficPolicy"},
		{port + `loadBalancerSourceRanges: [" 192.0.2.0/24"], type: $`, `NodePort`, `LoadBalancer`, "Forbidden loadBalancerSourceRanges"},
		{port + `sessionAffinityConfig: {clientIP: {timeoutSeconds: 0}}, sessionAffinity: $`, `ClientIP`, `None`, "Invalid sessionAffinityConfig.clientIP.timeoutSeconds"},
	})
}

func TestConfigMap(t *testing.T) {
	testFaults(t, objectOf[corev1.ConfigMap], `{$}`, "", []fault{
		{`data: {$: a}`, `a/b`, `.a_B`, "Invalid data[a/b]"},
		{`data: {a: a}, binaryData: {$: ""}`, `a`, `b`, "Invalid data[a]"},
		{`data: {a: $` + strings.Repeat("a", 1<<20) + `}`, `a`, ``, "TooLong data"},
	})
}

func TestSecret(t *testing.T) {
	testFaults(t, objectOf[corev1.Secret], `{$}`, "", []fault{
		{`stringData: {$: a}`, `a b`, `a`, "Invalid stringData[a b]"},
		{`type: kubernetes.io/tls, data: {tls.crt: ""}, stringData: {$}`, ``, `tls.key: ""`, "Required data[tls.key]"},
		{`type: kubernetes.io/basic-auth, data: {$: ""}`, `user`, `password`, "Required data[username]"},
		{`type: kubernetes.io/ssh-auth, stringData: {ssh-privatekey: $}`, `""`, `a`, "Required stringData[ssh-privatekey]"},
		{`type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: "$"}`, `[]`, `{}`, "Invalid stringData[.dockerconfigjson]"},
		{
			`type: kubernetes.io/service-account-token, metadata: {annotations: {$}}`,
			``, `kubernetes.io/service-account.name: a`, "Required metadata.annotations[kubernetes.io/service-account.name]",
		},
	})
}

func TestSecretContentsStayOutOfErrors(t *testing.T) {
	errs := Object(decode[corev1.Secret](t, `{type: kubernetes.io/dockercfg, stringData: {.dockercfg: hunter2}}`))
	if len(errs) != 1 || strings.Contains(errs[0].Error(), "hunter2") {
		t.Errorf("got %v, want one error without the contents", errs)
	}
}

func TestRoles(t *testing.T) {
	testFaults(t, objectOf[rbacv1.Role], `{metadata: {name: "a:b"}, rules: [{$}]}`, "rules[0].", []fault{
		{`apiGroups: [""], resources: [a], verbs: [$]`, ``, `a`, "Required verbs"},
		{`apiGroups: [$], resources: [a], verbs: [a]`, ``, `""`, "Required apiGroups"},
		{`apiGroups: [""], resources: [$], verbs: [a]`, ``, `a`, "Required resources"},
		{`verbs: [a], $`, `nonResourceURLs: [/a]`, `apiGroups: [a], resources: [a]`, "Invalid nonResourceURLs"},
	})
	testFaults(t, objectOf[rbacv1.ClusterRole], `{$}`, "", []fault{
		{`rules: [{verbs: [a], nonResourceURLs: [/a], $}]`, `apiGroups: [""]`, ``, "Invalid rules[0].nonResourceURLs"},
		{`aggregationRule: {clusterRoleSelectors: [$]}`, ``, `{}`, "Required aggregationRule.clusterRoleSelectors"},
	})
}

func TestBindings(t *testing.T) {
	testFaults(t, objectOf[rbacv1.RoleBinding], `{roleRef: {kind: Role, name: a}, subjects: [{name: a, $}]}`, "subjects[0].", []fault{
		{`kind: $`, `Team`, `Group`, "NotSupported kind"},
		{`kind: ServiceAccount, $`, `apiGroup: rbac.authorization.k8s.io`, ``, "NotSupported apiGroup"},
	})
	testFaults(t, objectOf[rbacv1.ClusterRoleBinding], `{$}`, "", []fault{
		{`roleRef: {kind: $, name: a}`, `Role`, `ClusterRole`, "NotSupported roleRef.kind"},
		{`roleRef: {kind: ClusterRole, name: a}, subjects: [{kind: $, name: a}]`, `ServiceAccount`, `User`, "Required subjects[0].namespace"},
	})
}

func TestEviction(t *testing.T) {
	testFaults(t, objectOf[policyv1.PodDisruptionBudget], `spec: {$}`, "spec.", []fault{
		{`maxUnavailable: 1, $`, `minAvailable: 1`, ``, "Invalid maxUnavailable"},
		{`minAvailable: $`, `101%`, `100%`, "Invalid minAvailable"},
	})
	testFaults(t, objectOf[schedulingv1.PriorityClass], `{$}`, "", []fault{
		{`value: $`, `1000000001`, `1000000000`, "Forbidden value"},
		{`metadata: {name: system-cluster-critical}, value: $`, `1`, `2000000000`, "Forbidden metadata.name"},
		{`preemptionPolicy: $`, `Always`, `Never`, "NotSupported preemptionPolicy"},
	})
}

func TestNetworkPolicy(t *testing.T) {
	testFaults(t, objectOf[networkingv1.NetworkPolicy], `spec: {$}`, "spec.", []fault{
		{`policyTypes: [$]`, `ingress`, `Ingress`, "NotSupported policyTypes[0]"},
		{`policyTypes: [Ingress, Egress, $]`, `Egress`, ``, "Invalid policyTypes"},
		{`ingress: [{ports: [{port: $}]}]`, `0`, `a`, "Invalid ingress[0].ports[0].port"},
		{`ingress: [{from: [{$}]}]`, ``, `podSelector: {}`, "Required ingress[0].from[0]"},
		{`egress: [{to: [{ipBlock: {cidr: 0.0.0.0/0}, $}]}]`, `podSelector: {}`, ``, "Forbidden egress[0].to[0]"},
		{`egress: [{to: [{ipBlock: {cidr: $}}]}]`, `192.0.2.1`, `192.0.2.1/24`, "Invalid egress[0].to[0].ipBlock.cidr"},
		{`egress: [{to: [{ipBlock: {cidr: 192.0.2.0/24, except: [$]}}]}]`, `192.0.3.0/25`, `192.0.2.0/24`, "Invalid egress[0].to[0].ipBlock.except[0]"},
	})
}
