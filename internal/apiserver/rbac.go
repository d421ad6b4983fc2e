package apiserver

import (
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// PolicyRule returns the reasons why the server would refuse the rule at path, in a Role if namespaced, else in a ClusterRole.
func PolicyRule(rule rbacv1.PolicyRule, namespaced bool, path *field.Path) field.ErrorList {
	var c checker
	if len(rule.Verbs) == 0 {
		c.add(field.Required(path.Child("verbs"), "verbs must contain at least one value"))
	}
	switch urls := rule.NonResourceURLs; {
	case len(urls) == 0:
		if len(rule.APIGroups) == 0 {
			c.add(field.Required(path.Child("apiGroups"), "resource rules must supply at least one api group"))
		}
		if len(rule.Resources) == 0 {
			c.add(field.Required(path.Child("resources"), "resource rules must supply at least one resource"))
		}
	case namespaced:
		c.add(field.Invalid(path.Child("nonResourceURLs"), urls, "namespaced rules cannot apply to non-resource URLs"))
	case len(rule.APIGroups)+len(rule.Resources)+len(rule.ResourceNames) > 0:
		c.add(field.Invalid(path.Child("nonResourceURLs"), urls, "rules cannot apply to both regular resources and non-resource URLs"))
	}
	return c.errs
}

func (c *checker) policyRules(rules []rbacv1.PolicyRule, namespaced bool) {
	path := field.NewPath("rules")
	for i, rule := range rules {
		c.add(PolicyRule(rule, namespaced, path.Index(i))...)
	}
}

func (c *checker) aggregationRule(rule *rbacv1.AggregationRule) {
	if rule == nil {
		return
	}
	path := field.NewPath("aggregationRule", "clusterRoleSelectors")
	if len(rule.ClusterRoleSelectors) == 0 {
		c.add(field.Required(path, "at least one clusterRoleSelector required if aggregationRule is non-nil"))
	}
	for i := range rule.ClusterRoleSelectors {
		c.parsedSelector(path.Index(i), &rule.ClusterRoleSelectors[i])
	}
}

func (c *checker) roleRef(ref rbacv1.RoleRef, kinds ...string) {
	path := field.NewPath("roleRef")
	emptyOrOneOf(c, path.Child("apiGroup"), ref.APIGroup, rbacv1.GroupName)
	oneOf(c, path.Child("kind"), ref.Kind, kinds...)
	c.required(path.Child("name"), ref.Name, content.IsPathSegmentName)
}

func (c *checker) subjects(subjects []rbacv1.Subject, namespaced bool) {
	for i, subject := range subjects {
		path := field.NewPath("subjects").Index(i)
		c.require(path.Child("name"), subject.Name != "")
		if subject.Kind == rbacv1.ServiceAccountKind {
			c.optional(path.Child("name"), subject.Name, validation.IsDNS1123Subdomain)
			oneOf(c, path.Child("apiGroup"), subject.APIGroup, "")
			c.require(path.Child("namespace"), namespaced || subject.Namespace != "")
		} else if oneOf(c, path.Child("kind"), subject.Kind, rbacv1.ServiceAccountKind, rbacv1.UserKind, rbacv1.GroupKind) {
			emptyOrOneOf(c, path.Child("apiGroup"), subject.APIGroup, rbacv1.GroupName)
		}
	}
}
