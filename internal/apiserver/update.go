package apiserver

import (
	"bytes"
	"cmp"
	"maps"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

// Update returns the changes to immutable fields between two Deployments, or two objects of one of New's kinds.
// Objects of different kinds give nothing.
func Update(old, updated runtime.Object) field.ErrorList {
	var c checker
	compare(old, updated, c.deploymentUpdate)
	compare(old, updated, c.serviceUpdate)
	compare(old, updated, c.configMapUpdate)
	compare(old, updated, c.secretUpdate)
	compare(old, updated, c.priorityClassUpdate)
	compare(old, updated, func(old, updated *rbacv1.RoleBinding) { c.roleRefUpdate(old.RoleRef, updated.RoleRef) })
	compare(old, updated, func(old, updated *rbacv1.ClusterRoleBinding) { c.roleRefUpdate(old.RoleRef, updated.RoleRef) })
	return c.errs
}

// compare calls check if both objects are of its type.
func compare[T runtime.Object](old, updated runtime.Object, check func(old, updated T)) {
	before, oldFits := old.(T)
	if after, fits := updated.(T); oldFits && fits {
		check(before, after)
	}
}

func (c *checker) deploymentUpdate(old, updated *appsv1.Deployment) {
	c.add(apivalidation.ValidateImmutableField(updated.Spec.Selector, old.Spec.Selector, field.NewPath("spec", "selector"))...)
}

func (c *checker) serviceUpdate(old, updated *corev1.Service) {
	before, after := old.Spec.ClusterIP, updated.Spec.ClusterIP
	switch {
	case old.Spec.Type == corev1.ServiceTypeExternalName, updated.Spec.Type == corev1.ServiceTypeExternalName:
	case after == "" && before == corev1.ClusterIPNone && needsClusterIP(updated.Spec.Type):
		c.add(field.Invalid(field.NewPath("spec", "type"), string(updated.Spec.Type), "needs a clusterIP, and 'None' may not change once set"))
	case after == "", after == before: // An empty clusterIP keeps the current one.
	case before == "" && after != corev1.ClusterIPNone: // It may be the address that the server chose.
	default:
		c.add(field.Invalid(field.NewPath("spec", "clusterIP"), after, "may not change once set"))
	}
}

func needsClusterIP(kind corev1.ServiceType) bool {
	return kind == corev1.ServiceTypeNodePort || kind == corev1.ServiceTypeLoadBalancer
}

func (c *checker) configMapUpdate(old, updated *corev1.ConfigMap) {
	if ptr.Deref(old.Immutable, false) {
		c.frozen(field.NewPath("immutable"), ptr.Deref(updated.Immutable, false))
		c.frozen(field.NewPath("data"), maps.Equal(old.Data, updated.Data))
		c.frozen(field.NewPath("binaryData"), maps.EqualFunc(old.BinaryData, updated.BinaryData, bytes.Equal))
	}
}

func (c *checker) secretUpdate(old, updated *corev1.Secret) {
	kind := func(secret *corev1.Secret) string { return string(cmp.Or(secret.Type, corev1.SecretTypeOpaque)) }
	c.add(apivalidation.ValidateImmutableField(kind(updated), kind(old), field.NewPath("type"))...)
	if ptr.Deref(old.Immutable, false) {
		c.frozen(field.NewPath("immutable"), ptr.Deref(updated.Immutable, false))
		c.frozen(dataField(len(updated.Data), "stringData"), maps.EqualFunc(secretData(old), secretData(updated), bytes.Equal))
	}
}

func (c *checker) frozen(path *field.Path, unchanged bool) {
	if !unchanged {
		c.add(field.Forbidden(path, "field is immutable when `immutable` is set"))
	}
}

func (c *checker) priorityClassUpdate(old, updated *schedulingv1.PriorityClass) {
	if old.Value != updated.Value {
		c.add(field.Forbidden(field.NewPath("value"), "may not be changed in an update."))
	}
	policy := func(class *schedulingv1.PriorityClass) string {
		return string(ptr.Deref(class.PreemptionPolicy, corev1.PreemptLowerPriority))
	}
	c.add(apivalidation.ValidateImmutableField(policy(updated), policy(old), field.NewPath("preemptionPolicy"))...)
}

func (c *checker) roleRefUpdate(old, updated rbacv1.RoleRef) {
	old.APIGroup, updated.APIGroup = cmp.Or(old.APIGroup, rbacv1.GroupName), cmp.Or(updated.APIGroup, rbacv1.GroupName)
	if old != updated {
		c.add(field.Invalid(field.NewPath("roleRef"), updated, "cannot change roleRef"))
	}
}
