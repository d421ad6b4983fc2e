package checks

import (
	"fmt"

	"k8s.io/pod-security-admission/api"

	"github.com/olmlint/olmlint/internal/namespace"
	"github.com/olmlint/olmlint/internal/target"
)

var sharedPSAConflict = rule{
	id: "shared-psa-conflict", severity: Warning, needs: needsSummary, when: inSharedNamespace,
	summary: "Operators in one namespace need different Pod Security levels.",
	explain: `A namespace has one enforced level. The first operator that the console installs creates it, and the templates of later
ones are ignored, so the order of the installs decides who runs.

The finding is on the template that is too strict, and names the level that serves all and the operator that forces it.
´olmlint namespace´ prints that Namespace. The other way out is a namespace for each operator.

It is an error if the level refuses another operator's pod, and a warning if the levels or their pinned versions only differ.`,
	check: func(p *pass) {
		tenant, group := p.tenant(), p.neighbours()
		policy, declared := tenant.Enforced()
		if !declared || policy.Level == api.LevelPrivileged {
			return
		}
		loosest, _ := group.Loosest.Enforced()
		p.reportWorst(target.PodSecurity, func(t target.Target) (f finding, rank int) {
			if victim := group.Victim(policy, t, tenant); victim != nil {
				f, rank = neighbourRefused(tenant, victim, victim.Pods(t).RefusedBy(policy), policy), 2
			} else if policy != loosest {
				f, rank = levelsDiffer(tenant, group.Loosest, policy, loosest), 1
			} else {
				return f, 0
			}
			f.at, f.help = tenant.Template.LabelAt(api.EnforceLevelLabel), accordHelp(group.AccordOn(t))
			return f, rank
		})
	},
}

func neighbourRefused(tenant, victim *namespace.Operator, refused namespace.Pods, policy api.LevelVersion) finding {
	return finding{
		severity: Error,
		message:  fmt.Sprintf("%s enforces %q, which refuses %s of %s in the same namespace", tenant, policyName(policy), refused.Names(), victim),
		related:  violationPlaces(refused[0].Violations(policy)),
		effect:   "if this template creates the namespace, the other operator gets no pod (FailedCreate): violates " + refused[0].Refusal(policy),
	}
}

func levelsDiffer(tenant, other *namespace.Operator, own, theirs api.LevelVersion) finding {
	return finding{
		message: fmt.Sprintf("%s enforces %q, but %s in the same namespace enforces %q", tenant, policyName(own), other, policyName(theirs)),
		related: []related{{other.Template.LabelAt(api.EnforceLevelLabel), "the other level"}},
		effect:  "the first install decides the level, and pods that count on the other one may be refused",
	}
}

func accordHelp(accord namespace.Accord) string {
	reason := fmt.Sprintf("which %s declares", accord.Forcer)
	if accord.ByPods {
		reason = fmt.Sprintf("which the pods of %s need", accord.Forcer)
	}
	if !accord.Latest() && accord.Level != api.LevelPrivileged {
		reason += ", at version " + accord.Version.String()
	}
	return fmt.Sprintf("create the namespace with the level %q, %s, or give each operator a namespace of its own", accord.Level, reason)
}

var sharedLabelConflict = rule{
	id: "shared-label-conflict", severity: Warning, needs: needsSummary, when: inSharedNamespace,
	summary: "The templates of operators in one namespace give a label or annotation different values.",
	explain: `Only the template of the first install is applied, so the other operator runs with a value that it did not ask for.

Agree on one value, or give each operator a namespace of its own. A key that only one template sets is no conflict, and the
enforced Pod Security level is left to ´shared-psa-conflict´.`,
	check: func(p *pass) {
		for _, c := range p.neighbours().Conflicts(p.tenant()) {
			p.report(finding{
				at:      c.At,
				message: fmt.Sprintf("%s sets %s to %q, but %s in the same namespace sets it to %q", p.tenant(), c.Key, c.Value, c.Rival, c.Theirs.Value),
				related: []related{{c.Theirs.At, "the other value"}},
				effect:  "the first install decides the value",
				help:    "agree on one value, or give each operator a namespace of its own",
			})
		}
	},
}
