package checks

import (
	"fmt"

	"k8s.io/pod-security-admission/api"

	"github.com/olmlint/olmlint/internal/edit"
	"github.com/olmlint/olmlint/internal/namespace"
	"github.com/olmlint/olmlint/internal/podsecurity"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

var psaLevelUndeclared = rule{
	id: "psa-level-undeclared", severity: Warning, fixable: true,
	summary: "A pod needs the privileged Pod Security level, and no namespace template says so.",
	explain: `A pod that uses the host's namespaces, ports or files, or that is privileged, fails the baseline level. It runs on a
cluster with default settings, but not in upstream OLM's ´operators´ namespace, which enforces baseline, nor on a hardened
cluster. Nothing in the bundle tells the administrator which label it needs.

Declare ´pod-security.kubernetes.io/enforce: privileged´ in a namespace template, or do without the access. Pods that fail
only the restricted level are not reported. On OpenShift, a template that turns the label synchroniser on is enough.`,
	check: func(p *pass) {
		tenant := p.tenant()
		if tenant.Template.Mentions(namespace.Enforce) {
			return
		}
		p.eachTarget(target.PodSecurity, func(t target.Target) {
			if t.Has(target.OpenShift) && tenant.Template.Label(namespace.SyncLabel) == "true" {
				return
			}
			baseline := podsecurity.On(t, podsecurity.Unpinned(api.LevelBaseline))
			for _, d := range p.plan(t).Deployments {
				violations := baseline.Violations(d, d.Pod)
				if len(violations) == 0 {
					continue
				}
				f := finding{
					at: violations[0].At, related: violationPlaces(violations[1:]),
					message: violations[0].Cause + `, which needs the level "privileged", but the bundle declares no level`,
					effect:  "where baseline is enforced, as in OLM's own operators namespace, no pod is created: violates " + baseline.Refusal(d.Pod),
				}
				f.help, f.fix = declarePrivileged(tenant)
				p.report(f)
			}
		})
	},
}

func declarePrivileged(tenant *namespace.Operator) (string, fix) {
	const label = `"` + api.EnforceLevelLabel + `": "privileged"`
	switch name := tenant.DefaultName(); {
	case tenant.IsBroken():
		return "mend the namespace template, and see that it has the label " + label, fix{}
	case tenant.Template.Exists():
		edits := edit.Set(tenant.Template.LabelAt(api.EnforceLevelLabel), source.StringOf(string(api.LevelPrivileged)))
		return "add the label " + label + " to the namespace template", fix{description: "declare the privileged level", edits: edits}
	case name == "" || name == "openshift-operators" || namespace.IsPlatformName(name):
		// A template is applied only to a namespace that does not exist yet.
		return fmt.Sprintf("suggest a namespace of the operator's own in the CSV annotation %s, with the label %s", namespace.TemplateKey, label), fix{}
	default:
		template := fmt.Sprintf(`{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": %q, "labels": {%s}}}`, name, label)
		return fmt.Sprintf("add the CSV annotation %s: '%s'", namespace.TemplateKey, template),
			fix{description: "add a namespace template with the privileged level", edits: edit.Set(tenant.TemplateAt, source.StringOf(template))}
	}
}

var psaLevelExcessive = rule{
	id: "psa-level-excessive", severity: Note, needs: needsEverything, fixable: true,
	summary: "The namespace template enforces privileged, although every pod passes a stricter level.",
	explain: `The privileged level turns Pod Security off for the namespace, for the operator and for anything else that runs there.

olmlint sees only the CSV's own pods, not those that the operator creates. So the rule stays quiet if the bundle may create
DaemonSets, or grants an SCC with host access or one of its own. If other operands need the level, suppress the note.`,
	check: func(p *pass) {
		tenant := p.tenant()
		policy, declared := tenant.Enforced()
		if !declared || policy.Level != api.LevelPrivileged || tenant.Grants().Any().MayRunPrivileged() {
			return
		}
		pods := p.podsOn(target.PodSecurity)
		if level := pods.Level(policy.Version); len(pods) > 0 && level != api.LevelPrivileged {
			at := tenant.Template.LabelAt(api.EnforceLevelLabel)
			help := fmt.Sprintf("set %s to %q", at.Name, level)
			p.report(finding{
				at: at, on: target.PodSecurity.On,
				message: fmt.Sprintf(`the namespace template enforces "privileged", but every pod passes %q`, level),
				effect:  "the namespace admits any pod, with full access to its node",
				help:    help + ", unless the operator creates pods there that need more",
				fix:     fix{description: help, edits: edit.Set(at, source.StringOf(string(level)))},
			})
		}
	},
}
