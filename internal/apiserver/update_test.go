package apiserver

import (
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// updateOf takes the old object, then the new.
func updateOf[T any, P pointerTo[T]](pair *[2]T) field.ErrorList {
	return Update(P(&pair[0]), P(&pair[1]))
}

func TestUpdate(t *testing.T) {
	testFaults(t, updateOf[appsv1.Deployment], `[{spec: {`+validSelector+`}}, {spec: {replicas: 2, $}}]`, "spec.", []fault{
		{`selector: {matchLabels: {app: a, $}}`, `b: b`, ``, "Invalid selector"},
	})
	testFaults(t, updateOf[corev1.Service], `[$]`, "spec.", []fault{
		{`{}, {spec: {clusterIP: $}}`, `None`, `192.0.2.1`, "Invalid clusterIP"},
		{`{spec: {clusterIP: None}}, {spec: {clusterIP: $}}`, `192.0.2.1`, `""`, "Invalid clusterIP"},
		{`{spec: {type: $}}, {spec: {clusterIP: None}}`, `NodePort`, `ExternalName`, "Invalid clusterIP"},
		{`{spec: {clusterIP: None}}, {spec: {type: $}}`, `LoadBalancer`, `ClusterIP`, "Invalid type"},
	})
	testFaults(t, updateOf[corev1.ConfigMap], `[$]`, "", []fault{
		{`{immutable: $}, {immutable: true, data: {a: a}}`, `true`, `false`, "Forbidden data"},
		{`{immutable: true}, {$}`, ``, `immutable: true, data: {}`, "Forbidden immutable"},
	})
	testFaults(t, updateOf[corev1.Secret], `[$]`, "", []fault{
		{`{}, {type: $}`, `a`, `Opaque`, "Invalid type"},
		{`{immutable: true, data: {a: YQ==}}, {immutable: true, stringData: {a: $}}`, `b`, `a`, "Forbidden stringData"},
	})
	testFaults(t, updateOf[schedulingv1.PriorityClass], `[{}, {$}]`, "", []fault{
		{`$`, `value: 1`, `globalDefault: true`, "Forbidden value"},
		{`preemptionPolicy: $`, `Never`, `PreemptLowerPriority`, "Invalid preemptionPolicy"},
	})
	roleRef := []fault{{`{roleRef: {name: a}}, {roleRef: {name: $, apiGroup: rbac.authorization.k8s.io}}`, `b`, `a`, "Invalid roleRef"}}
	testFaults(t, updateOf[rbacv1.RoleBinding], `[$]`, "", roleRef)
	testFaults(t, updateOf[rbacv1.ClusterRoleBinding], `[$]`, "", roleRef)
}

func TestUpdateAcrossKinds(t *testing.T) {
	if errs := Update(&corev1.Secret{Immutable: new(true)}, &corev1.ConfigMap{}); errs != nil {
		t.Error(errs)
	}
}
