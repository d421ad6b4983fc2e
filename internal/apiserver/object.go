package apiserver

import (
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// New returns an empty object of a built-in kind that a bundle may ship, or nil for any other kind.
func New(kind string) runtime.Object {
	switch kind {
	case "Service":
		return &corev1.Service{}
	case "ConfigMap":
		return &corev1.ConfigMap{}
	case "Secret":
		return &corev1.Secret{}
	case "ServiceAccount":
		return &corev1.ServiceAccount{}
	case "Role":
		return &rbacv1.Role{}
	case "ClusterRole":
		return &rbacv1.ClusterRole{}
	case "RoleBinding":
		return &rbacv1.RoleBinding{}
	case "ClusterRoleBinding":
		return &rbacv1.ClusterRoleBinding{}
	case "PodDisruptionBudget":
		return &policyv1.PodDisruptionBudget{}
	case "PriorityClass":
		return &schedulingv1.PriorityClass{}
	case "NetworkPolicy":
		return &networkingv1.NetworkPolicy{}
	}
	return nil
}

// Object returns the reasons why the server would refuse to create an object of one of New's kinds.
// Of the metadata it checks only the syntax of a name that is set.
func Object(obj runtime.Object) field.ErrorList {
	var c checker
	name, spec := field.NewPath("metadata", "name"), field.NewPath("spec")
	switch o := obj.(type) {
	case *corev1.Service:
		c.optional(name, o.Name, validation.IsDNS1123Label) // Newer servers allow a leading digit.
		c.service(spec, &o.Spec)
	case *corev1.ConfigMap:
		c.optional(name, o.Name, validation.IsDNS1123Subdomain)
		c.configMap(o)
	case *corev1.Secret:
		c.optional(name, o.Name, validation.IsDNS1123Subdomain)
		c.secret(o)
	case *corev1.ServiceAccount:
		c.optional(name, o.Name, validation.IsDNS1123Subdomain)
	case *rbacv1.Role:
		c.optional(name, o.Name, content.IsPathSegmentName)
		c.policyRules(o.Rules, true)
	case *rbacv1.ClusterRole:
		c.optional(name, o.Name, content.IsPathSegmentName)
		c.policyRules(o.Rules, false)
		c.aggregationRule(o.AggregationRule)
	case *rbacv1.RoleBinding:
		c.optional(name, o.Name, content.IsPathSegmentName)
		c.roleRef(o.RoleRef, "Role", "ClusterRole")
		c.subjects(o.Subjects, true)
	case *rbacv1.ClusterRoleBinding:
		c.optional(name, o.Name, content.IsPathSegmentName)
		c.roleRef(o.RoleRef, "ClusterRole")
		c.subjects(o.Subjects, false)
	case *policyv1.PodDisruptionBudget:
		c.optional(name, o.Name, content.IsPathSegmentName)
		c.disruptionBudget(spec, &o.Spec)
	case *schedulingv1.PriorityClass:
		c.optional(name, o.Name, validation.IsDNS1123Subdomain)
		c.priorityClass(o)
	case *networkingv1.NetworkPolicy:
		c.optional(name, o.Name, validation.IsDNS1123Subdomain)
		c.networkPolicy(spec, &o.Spec)
	}
	return c.errs
}
