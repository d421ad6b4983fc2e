package checks

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/pod-security-admission/api"

	"github.com/olmlint/olmlint/internal/edit"
	"github.com/olmlint/olmlint/internal/namespace"
	"github.com/olmlint/olmlint/internal/podsecurity"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

var podSecurityRules = []*rule{
	&psaLabelInvalid, &psaEnforceViolation, &psaWarnViolation, &psaLevelUndeclared, &psaLevelExcessive,
	&psaReliesOnSCC, &psaLabelSync, &sccNoMatch,
}

var psaEnforceViolation = rule{
	id: "psa-enforce-violation", severity: Error, fixable: true,
	summary: "A pod fails the Pod Security level that the namespace template enforces.",
	explain: `Pod Security admission judges pods, not Deployments. So the install seems to go well, but no pod appears: the
Deployment has the condition ´ReplicaFailure´ with ´violates PodSecurity´, and after five minutes OLM fails the CSV with
´install timeout´, without giving the cause. Every container and init container counts; a sidecar is the usual culprit.

The verdict is that of Kubernetes' own evaluator, at the version that the template pins or else the target's. On OpenShift
the pod is judged after its SCC has filled in what it can, and a pod that fits no SCC is left to ´scc-no-match´.

Change the fields, or declare the level that the pods need.`,
	check: func(p *pass) {
		policy, declared := p.tenant().Enforced()
		if !declared {
			return
		}
		remedy := newPSARemedy(p, namespace.Enforce, policy)
		p.eachTarget(target.PodSecurity, func(t target.Target) {
			for _, pod := range p.tenant().Pods(t) {
				for _, v := range pod.Violations(policy) {
					f := remedy.finding(v)
					f.message = fmt.Sprintf("%s, so it fails the enforced level %q", v.Cause, policy.Level)
					f.effect = noPodEffect + "violates " + v.Refusal + sccFillsNothing(pod, v)
					p.report(f)
				}
			}
		})
	},
}

// noPodEffect leads up to the API server's own words.
const noPodEffect = `no pod is created (FailedCreate), and the install ends in "install timeout": `

func sccFillsNothing(pod namespace.Pod, v podsecurity.Violation) string {
	if pod.SCC == "" || len(v.Lacks) == 0 {
		return ""
	}
	return fmt.Sprintf("; on OpenShift the pod gets SCC %q, which does not fill this in", pod.SCC)
}

var psaWarnViolation = rule{
	id: "psa-warn-violation", severity: Note, fixable: true,
	summary: "A pod fails the Pod Security level that the namespace template warns or audits at.",
	explain: `The ´warn´ and ´audit´ labels stop nothing. The pod runs, but each change to its Deployment draws a ´would violate
PodSecurity´ warning or an entry in the audit log, and on OpenShift the ´PodSecurityViolation´ alert. Administrators read
those as a sign that the operator will break when they enforce the level.

Change the fields, or lower the label. Faults that ´psa-enforce-violation´ reports are not repeated.`,
	check: func(p *pass) {
		warn, _ := p.tenant().Template.Policy(namespace.Warn)
		reportAdvisoryViolations(p, namespace.Warn, warn)
		if audit, _ := p.tenant().Template.Policy(namespace.Audit); audit != warn {
			reportAdvisoryViolations(p, namespace.Audit, audit)
		}
	},
}

func reportAdvisoryViolations(p *pass, mode namespace.Mode, policy api.LevelVersion) {
	if policy.Level == api.LevelPrivileged {
		return
	}
	enforced, _ := p.tenant().Enforced()
	remedy := newPSARemedy(p, mode, policy)
	p.eachTarget(target.PodSecurity, func(t target.Target) {
		for _, pod := range p.tenant().Pods(t) {
			isEnforced := map[string]bool{}
			for _, v := range pod.Violations(enforced) {
				isEnforced[v.Cause] = true
			}
			for _, v := range pod.Violations(policy) {
				if !isEnforced[v.Cause] {
					f := remedy.finding(v)
					f.message = fmt.Sprintf("%s, so it fails the %s level %q", v.Cause, mode, policy.Level)
					f.effect = "the pod runs, but the API server reports: would violate " + v.Refusal
					p.report(f)
				}
			}
		}
	})
}

var psaReliesOnSCC = rule{
	id: "psa-relies-on-scc", severity: Warning, fixable: true,
	summary: "A pod passes the enforced level only because an SCC fills in its security context.",
	explain: `OpenShift's ´restricted-v2´ SCC adds the fields that the restricted Pod Security level asks for, so a pod without them
is admitted. That ends when the pod gets another SCC: ´anyuid´ comes first as soon as an administrator grants it, and fills
in nothing. It also ends on any other Kubernetes.

Write the fields out, and leave ´runAsUser´ unset. If one of the targets has no such SCC, the same fault is reported as
´psa-enforce-violation´ instead.`,
	check: func(p *pass) {
		policy, declared := p.tenant().Enforced()
		fillsNothing := func(t target.Target) bool {
			return !t.Has(target.OpenShift) || t.Has(target.PodSecurity) && !t.Has(target.SCCSetsNonRoot)
		}
		if !declared || p.anyTarget(fillsNothing) {
			return
		}
		remedy := newPSARemedy(p, namespace.Enforce, policy)
		p.eachTarget(target.PodSecurity, func(t target.Target) {
			applied := podsecurity.On(t, policy)
			for _, pod := range p.tenant().Pods(t) {
				if pod.SCC == "" || !applied.Admits(pod.Arriving) {
					continue
				}
				for _, v := range applied.Violations(pod.Deployment, pod.Pod) {
					f := remedy.finding(v)
					f.message = fmt.Sprintf("%s, and passes the enforced level %q only through its SCC", v.Cause, policy.Level)
					f.effect = fmt.Sprintf("it runs while it gets SCC %q; with anyuid, or off OpenShift, it violates %s", pod.SCC, v.Refusal)
					p.report(f)
				}
			}
		})
	},
}

// psaRemedy chooses between the two ways out of a violation, once for all pods and targets.
type psaRemedy struct {
	pass    *pass
	policy  api.LevelVersion
	labelAt source.Place

	// needed is the level that the pods meet on every target. It is empty until the first finding.
	needed api.Level
	// fieldsSuffice means that setting what is unset would satisfy both the policy and the SCCs.
	fieldsSuffice bool
}

func newPSARemedy(p *pass, mode namespace.Mode, policy api.LevelVersion) *psaRemedy {
	return &psaRemedy{pass: p, policy: policy, labelAt: p.tenant().Template.LabelAt(mode.LevelLabel())}
}

func (r *psaRemedy) weigh() {
	pods := r.pass.podsOn(target.PodSecurity)
	r.needed = pods.Level(r.policy.Version)
	r.fieldsSuffice = r.pass.podsOn(target.OpenShift).FitSCCsHardened() && !slices.ContainsFunc(pods, func(pod namespace.Pod) bool {
		return !podsecurity.On(pod.Request.Target, r.policy).Admits(podsecurity.Harden(pod.Pod))
	})
}

// finding has all but the message and the effect.
func (r *psaRemedy) finding(v podsecurity.Violation) finding {
	if r.needed == "" {
		r.weigh()
	}
	f := finding{at: v.At, related: []related{{r.labelAt, "the level is declared here"}}, identity: v.Wanted()}
	ways := []string{"remove or change this setting"}
	if len(v.Lacks) > 0 {
		ways[0] = "set " + v.Wanted() + " in the container's securityContext"
	}
	if r.needed != r.policy.Level {
		ways = append(ways, fmt.Sprintf("set %s to %q", r.labelAt.Name, r.needed))
		f.fix = fix{description: ways[1], edits: edit.Set(r.labelAt, source.StringOf(string(r.needed)))}
	}
	if r.fieldsSuffice && len(v.Lacks) > 0 {
		f.fix = fix{description: "set the missing security context fields", edits: edit.Set(v.At, v.Addition())}
	}
	f.help = strings.Join(ways, ", or ")
	return f
}

// violationPlaces shows further violations beside a finding about a whole pod.
func violationPlaces(violations []podsecurity.Violation) []related {
	places := make([]related, len(violations))
	for i, v := range violations {
		places[i] = related{v.At, v.Cause}
	}
	return places
}
