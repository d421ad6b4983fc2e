// Package rbac tells whether policy rules already grant what another rule asks for.
package rbac

import (
	"fmt"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
)

// Grants indexes policy rules. The zero value grants nothing.
type Grants struct {
	byResource map[string][]*rbacv1.PolicyRule
	forURLs    []*rbacv1.PolicyRule
}

// Add grants what the rules allow.
func (g *Grants) Add(rules []rbacv1.PolicyRule) {
	if g.byResource == nil {
		g.byResource = map[string][]*rbacv1.PolicyRule{}
	}
	for i := range rules {
		for _, resource := range rules[i].Resources {
			g.byResource[resource] = append(g.byResource[resource], &rules[i])
		}
		if len(rules[i].NonResourceURLs) > 0 {
			g.forURLs = append(g.forURLs, &rules[i])
		}
	}
}

// Missing describes, for each resource or URL of a rule, the verbs that are not granted, as in: get, list on "pods".
func (g *Grants) Missing(rule rbacv1.PolicyRule) []string {
	var missing []string
	note := func(what string, isGranted func(verb string) bool) {
		if verbs := slices.DeleteFunc(slices.Clone(rule.Verbs), isGranted); len(verbs) > 0 {
			missing = append(missing, fmt.Sprintf("%s on %q", strings.Join(verbs, ", "), what))
		}
	}
	for _, group := range rule.APIGroups {
		for _, resource := range rule.Resources {
			note(strings.TrimSuffix(resource+"."+group, "."), func(verb string) bool { return g.allows(verb, group, resource, rule.ResourceNames) })
		}
	}
	for _, url := range rule.NonResourceURLs {
		note(url, func(verb string) bool { return g.allowsURL(verb, url) })
	}
	return missing
}

// allows takes no names for all objects of the resource.
func (g *Grants) allows(verb, group, resource string, names []string) bool {
	patterns := []string{resource, rbacv1.ResourceAll}
	if _, subresource, found := strings.Cut(resource, "/"); found {
		patterns = append(patterns, "*/"+subresource)
	}
	var named []string
	for _, pattern := range patterns {
		for _, rule := range g.byResource[pattern] {
			if !includes(rule.Verbs, verb) || !includes(rule.APIGroups, group) {
				continue
			}
			if len(rule.ResourceNames) == 0 {
				return true
			}
			named = append(named, rule.ResourceNames...)
		}
	}
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(named, name) })
}

func (g *Grants) allowsURL(verb, url string) bool {
	matches := func(pattern string) bool {
		return pattern == url || strings.HasSuffix(pattern, "*") && strings.HasPrefix(url, strings.TrimRight(pattern, "*"))
	}
	return slices.ContainsFunc(g.forURLs, func(rule *rbacv1.PolicyRule) bool {
		return includes(rule.Verbs, verb) && slices.ContainsFunc(rule.NonResourceURLs, matches)
	})
}

func includes(values []string, value string) bool {
	return slices.Contains(values, value) || slices.Contains(values, "*")
}
