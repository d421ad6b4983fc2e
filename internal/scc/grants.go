package scc

import (
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/pod-security-admission/api"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/podsecurity"
	"github.com/olmlint/olmlint/internal/target"
)

// rolePrefix starts the name of the ClusterRole that OpenShift ships for each default SCC.
const rolePrefix = "system:openshift:scc:"

// Grant is what RBAC lets a service account do, as far as admission cares.
type Grant struct {
	// named and byRole have a bit for each of the defaults. The second counts only where the release ships that role.
	named, byRole uint32
	// Unknown is set if the account may have an SCC that is none of the defaults.
	Unknown bool
	// DaemonSets is set if it may create them.
	DaemonSets bool
}

func (g Grant) plus(other Grant) Grant {
	return Grant{g.named | other.named, g.byRole | other.byRole, g.Unknown || other.Unknown, g.DaemonSets || other.DaemonSets}
}

// bitOf is 0 for a name that is none of the defaults.
func bitOf(name string) uint32 {
	if i := slices.IndexFunc(defaults, func(c *constraints) bool { return c.name == name }); i >= 0 {
		return 1 << i
	}
	return 0
}

func (g Grant) allows(t target.Target, name string) bool {
	bit := bitOf(name)
	return t.HasSCC(name) && (t.OpensSCC(name) || g.named&bit != 0 || g.byRole&bit != 0 && t.HasSCCRole(name))
}

// SyncedLevel is the Pod Security level that the label synchroniser derives from the usable default SCCs.
func (g Grant) SyncedLevel(t target.Target) api.Level {
	level := api.LevelRestricted
	for _, c := range defaults {
		if g.allows(t, c.name) && podsecurity.IsStricter(level, c.level) {
			level = c.level
		}
	}
	return level
}

// MayRunPrivileged reports whether the grant suggests pods that the baseline level would refuse.
func (g Grant) MayRunPrivileged() bool {
	return g.Unknown || g.DaemonSets || slices.ContainsFunc(defaults, func(c *constraints) bool {
		return c.level == api.LevelPrivileged && (g.named|g.byRole)&bitOf(c.name) != 0
	})
}

// Grants holds what a bundle gives to each service account.
type Grants struct {
	byAccount map[string]Grant
	everyone  Grant
}

// Of is the grant of one account.
func (g *Grants) Of(account string) Grant { return g.byAccount[account].plus(g.everyone) }

// Any is what at least one account has.
func (g *Grants) Any() Grant {
	all := g.everyone
	for _, grant := range g.byAccount {
		all = all.plus(grant)
	}
	return all
}

// GrantsOf reads the permissions of a bundle's CSV, and the roles and bindings among its manifests.
func GrantsOf(b *bundle.Bundle) *Grants {
	g := &Grants{byAccount: map[string]Grant{}, everyone: Grant{Unknown: !b.HasAllManifests()}}
	for permission := range b.CSV.Permissions() {
		g.give(permission.ServiceAccountName, grantOf(permission.Rules))
	}
	roles := shippedRoles(b)
	for _, object := range b.Objects {
		switch binding := object.Typed.(type) {
		case *rbacv1.RoleBinding:
			g.bind(binding.Subjects, roles.resolve(binding.RoleRef))
		case *rbacv1.ClusterRoleBinding:
			g.bind(binding.Subjects, roles.resolve(binding.RoleRef))
		}
	}
	return g
}

func (g *Grants) give(account string, grant Grant) {
	g.byAccount[account] = g.byAccount[account].plus(grant)
}

// bind ignores the subjects' namespaces, since the bundle does not decide where it is installed.
func (g *Grants) bind(subjects []rbacv1.Subject, grant Grant) {
	for _, subject := range subjects {
		switch name := subject.Name; {
		case subject.Kind == rbacv1.ServiceAccountKind:
			g.give(name, grant)
		case subject.Kind == rbacv1.UserKind && strings.HasPrefix(name, "system:serviceaccount:"):
			g.give(name[strings.LastIndex(name, ":")+1:], grant)
		case subject.Kind == rbacv1.GroupKind && (name == "system:authenticated" || strings.HasPrefix(name+":", "system:serviceaccounts:")):
			g.everyone = g.everyone.plus(grant)
		}
	}
}

// roleSet is keyed by references without their API group.
type roleSet map[rbacv1.RoleRef]Grant

// shippedRoles lets an aggregated role have what any ClusterRole with labels has, which errs towards admitting.
func shippedRoles(b *bundle.Bundle) roleSet {
	roles := roleSet{}
	var aggregated []rbacv1.RoleRef
	var labelled Grant
	for _, object := range b.Objects {
		ref := rbacv1.RoleRef{Kind: object.Kind, Name: object.Name}
		switch role := object.Typed.(type) {
		case *rbacv1.Role:
			roles[ref] = grantOf(role.Rules)
		case *rbacv1.ClusterRole:
			if roles[ref] = grantOf(role.Rules); len(role.Labels) > 0 {
				labelled = labelled.plus(roles[ref])
			}
			if role.AggregationRule != nil {
				aggregated = append(aggregated, ref)
			}
		}
	}
	for _, ref := range aggregated {
		roles[ref] = roles[ref].plus(labelled)
	}
	return roles
}

func (roles roleSet) resolve(ref rbacv1.RoleRef) Grant {
	ref.APIGroup = ""
	if grant, shipped := roles[ref]; shipped || ref.Kind != "ClusterRole" {
		return grant
	}
	if name, isSCCRole := strings.CutPrefix(ref.Name, rolePrefix); isSCCRole {
		// OpenShift has shipped a role for "hostmount", which is no SCC.
		return Grant{byRole: bitOf(name), Unknown: bitOf(name) == 0 && name != "hostmount"}
	}
	if ref.Name == "cluster-admin" {
		return Grant{named: everySCC, DaemonSets: true}
	}
	return Grant{DaemonSets: ref.Name == "admin" || ref.Name == "edit"}
}

const everySCC = ^uint32(0)

func grantOf(rules []rbacv1.PolicyRule) Grant {
	var g Grant
	for _, rule := range rules {
		g.DaemonSets = g.DaemonSets || covers(rule, "create", "apps", "daemonsets")
		if !covers(rule, "use", "security.openshift.io", "securitycontextconstraints") {
			continue
		}
		if len(rule.ResourceNames) == 0 {
			g.named = everySCC
		}
		for _, name := range rule.ResourceNames {
			// In resourceNames, * is no wildcard, and no object can have that name.
			g = g.plus(Grant{named: bitOf(name), Unknown: bitOf(name) == 0 && name != "*"})
		}
	}
	return g
}

func covers(rule rbacv1.PolicyRule, verb, group, resource string) bool {
	has := func(list []string, item string) bool {
		return slices.Contains(list, item) || slices.Contains(list, "*")
	}
	return has(rule.Verbs, verb) && has(rule.APIGroups, group) && has(rule.Resources, resource)
}
