package rbac

import (
	"strings"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"
)

func rule(verbs, group, resources, names string) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{Verbs: strings.Fields(verbs), APIGroups: []string{group}, Resources: strings.Fields(resources), ResourceNames: strings.Fields(names)}
}

func urlRule(url string) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{Verbs: []string{"get"}, NonResourceURLs: []string{url}}
}

func TestMissing(t *testing.T) {
	var grants Grants
	grants.Add([]rbacv1.PolicyRule{
		rule("get", "", "pods", ""), rule("list", "", "pods", ""), rule("*", "apps", "*", ""), rule("update", "*", "*/status", ""),
		rule("get", "", "secrets", "a"), rule("get", "", "secrets", "b"), urlRule("/metrics/*"),
	})
	for _, c := range []struct {
		asked rbacv1.PolicyRule
		want  string
	}{
		{rule("get list", "", "pods", ""), ""},
		{rule("get", "", "pods", "a"), ""},
		{rule("get watch delete", "", "pods", ""), `watch, delete on "pods"`},
		{rule("*", "", "pods", ""), `* on "pods"`},
		{rule("get", "", "pods/log", ""), `get on "pods/log"`},
		{rule("get", "batch", "pods", ""), `get on "pods.batch"`},
		{rule("*", "apps", "deployments deployments/scale", ""), ""},
		{rule("update", "batch", "jobs/status", ""), ""},
		{rule("get", "", "secrets", "a b"), ""},
		{rule("get", "", "secrets", "a c"), `get on "secrets"`},
		{rule("get", "", "secrets", ""), `get on "secrets"`},
		{urlRule("/metrics/slis"), ""},
		{urlRule("/healthz"), `get on "/healthz"`},
	} {
		if got := strings.Join(grants.Missing(c.asked), "; "); got != c.want {
			t.Errorf("%v: got %q, want %q", c.asked, got, c.want)
		}
	}
}
