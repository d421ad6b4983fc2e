package checks

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/olmlint/olmlint/internal/apiserver"
	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/nearest"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

var serviceAccountMissing = rule{
	id: "service-account-missing", severity: Error, needs: needsEverything,
	summary: "A pod runs under a service account that nothing creates.",
	explain: `OLM creates the accounts that the CSV names in ´permissions´ and ´clusterPermissions´, and those shipped as manifests.
A Deployment with any other account is accepted, but never gets a pod. If the bundle has dependencies, one of them may
bring the account, so this is a warning.`,
	check: func(p *pass) {
		created := map[string]bool{"default": true}
		for permission := range p.CSV.Permissions() {
			created[permission.ServiceAccountName] = true
		}
		for object := range p.OfKind("ServiceAccount") {
			created[object.Name] = true
		}
		for _, d := range p.anyPlan().Deployments {
			account := d.ServiceAccount()
			if created[account] {
				continue
			}
			f := finding{
				at:      d.PodAt().Field("serviceAccountName").Or(d.PodAt().Field("serviceAccount")),
				message: fmt.Sprintf("%s runs under the service account %q, which nothing in the bundle creates", d, account),
				effect:  fmt.Sprintf("no pod appears (serviceaccount %q not found), and the CSV fails with: install timeout", account),
				help:    "add an entry for it to the CSV's permissions, even one without rules" + nearest.Hint(account, slices.Collect(maps.Keys(created))),
			}
			if account == "builder" || account == "deployer" { // OpenShift makes these in every namespace.
				f.on = target.OpenShift.Off
			}
			if hasDependencies(p.Bundle) {
				f.severity = Warning
			}
			p.report(f)
		}
	},
}

func hasDependencies(b *bundle.Bundle) bool {
	return b.Dependencies.Len() > 0 || len(b.CSV.Spec.CustomResourceDefinitions.Required) > 0 ||
		slices.ContainsFunc(b.Properties, func(at source.Place) bool { return strings.HasSuffix(at.Field("type").Text(), ".required") })
}

var serviceAccountDuplicate = rule{
	id: "service-account-duplicate", severity: Error,
	summary: "The bundle ships a ServiceAccount that a deployment uses, and that OLM therefore manages.",
	explain: `OLM creates a deployment's service account from the CSV. With a manifest of the same name there are two owners, and an
upgrade can remove the account from under the running operator. The standard validators refuse the bundle.`,
	check: func(p *pass) {
		for _, result := range p.matching(&bundleValidator, "invalid service account") {
			for object := range p.OfKind("ServiceAccount") {
				if object.Name == result.BadValue {
					p.report(finding{
						at: object.At.Field("metadata", "name"), message: fmt.Sprintf("%s is shipped, although a deployment of the CSV names it", object),
						effect: sdkRefuses, help: "delete this manifest, and list the account under the CSV's permissions",
					})
				}
			}
		}
	},
}

var rbacRuleInvalid = rule{
	id: "rbac-rule-invalid", severity: Error, yieldsTo: yieldsToTypes,
	summary: "The API server refuses a role or an account that OLM makes from the CSV's permissions.",
	explain: `Each rule needs ´verbs´, and either ´apiGroups´ with ´resources´, or ´nonResourceURLs´. The core group is written ´""´.
Classic OLM makes a Role of ´permissions´, and a Role cannot grant ´nonResourceURLs´ such as ´/metrics´: those belong
under ´clusterPermissions´. The name of the service account must be a DNS subdomain.`,
	check: func(p *pass) {
		for permission, at := range p.CSV.Permissions() {
			account, list := permission.ServiceAccountName, at.Parent().Name
			if problems := validation.IsDNS1123Subdomain(account); account != "" && len(problems) > 0 {
				p.report(finding{
					at: at.Field("serviceAccountName"), message: fmt.Sprintf("the service account %q in %s has an invalid name", account, list),
					effect: "the API server refuses the account, and the install fails", help: "use lower-case letters, digits, dashes and dots",
				})
			}
			for i, policy := range permission.Rules {
				isClusterWide := len(apiserver.PolicyRule(policy, false, nil)) == 0
				for _, err := range apiserver.PolicyRule(policy, strings.EqualFold(list, "permissions"), nil) {
					f := finding{
						at: at.Field("rules").Item(i).Follow(err.Field), help: refusalHelp(err),
						message: fmt.Sprintf("the API server refuses a rule in the %s of %q: %s: %s", list, account, err.Field, err.Detail),
						effect:  "the role cannot be created, and the install fails",
					}
					if isClusterWide { // OLMv1 makes ClusterRoles of permissions too.
						f.on, f.help = target.ClassicOLM.On, "move the rule to clusterPermissions"
					}
					p.report(f)
				}
			}
		}
	},
}
