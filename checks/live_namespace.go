package checks

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/pod-security-admission/api"

	"github.com/olmlint/olmlint/internal/namespace"
	"github.com/olmlint/olmlint/internal/target"
)

var livePSABlocks = rule{
	id: "live-psa-blocks", severity: Error, when: withLive,
	summary: "The live namespace enforces a Pod Security level that a pod fails.",
	explain: `An existing namespace keeps its labels, whatever the bundle's template says. If they refuse a pod, the Deployment gets
´FailedCreate´ and the install or upgrade times out.

The pod is judged at the live level, pin and run level. Change the pod, or relabel the namespace first. On OpenShift the rule
stays quiet if the label synchroniser owns the label, since that follows the bundle's SCC grants.`,
	check: func(p *pass) {
		policy, declared := p.live.Policy(namespace.Enforce)
		if !declared {
			return
		}
		site, isSynchronised := p.live.Site(), p.live.IsSynchronised(namespace.EnforceLevel)
		p.eachTarget(target.PodSecurity, func(t target.Target) {
			if t = liveCluster(p, t); isSynchronised && t.Has(target.OpenShift) {
				return
			}
			pods := p.tenant().PodsIn(site, t)
			relabel := commandLines(p.live.Name, namespace.SetLevel(pods.Level(policy.Version)))
			for _, pod := range pods.RefusedBy(policy) {
				violations := pod.Violations(policy)
				p.report(finding{
					at:      violations[0].At,
					message: fmt.Sprintf("%s, so it fails the level %q that namespace %q enforces", violations[0].Cause, policyName(policy), p.live.Name),
					related: append(violationPlaces(violations[1:]), related{p.live.LabelAt(api.EnforceLevelLabel), "the live label"}),
					effect:  noPodEffect + "violates " + pod.Refusal(policy),
					help:    "change the pod, or relabel the namespace before the install:" + relabel,
				})
			}
		})
	},
}

// liveCluster puts OpenShift in the place of a Kubernetes target that nobody asked for, if the export comes from OpenShift.
func liveCluster(p *pass, t target.Target) target.Target {
	if t.Has(target.OpenShift) || len(p.settings.targets) > 0 || !p.live.IsOpenShift() {
		return t
	}
	releases := target.OpenShiftReleases()
	return releases[len(releases)-1]
}

var liveLabelStale = rule{
	id: "live-label-stale", severity: Warning, needs: needsSummary, when: withLive,
	summary: "The live namespace's labels have drifted from the namespace template.",
	explain: `A template is applied only when the console creates the namespace, so the two drift apart. The rule reports a label of
the template that is missing or different on the cluster, a label or annotation that still has the previous template's value
although the new one lacks it, and an ´openshift.io/run-level´ that no template asks for.

Any other label may be an administrator's and is left alone, as are those of OpenShift and OLM. Give ´--previous´ to find
leftovers, and export with ´--show-managed-fields´ to see which program wrote each one.

olmlint changes nothing on the cluster. ´olmlint namespace --live FILE --commands´ prints all the commands at once.`,
	check: func(p *pass) {
		tenant := p.tenant()
		if tenant.IsBroken() || len(tenant.Template.Mislabels()) > 0 {
			return
		}
		tenants := namespace.NewGroup([]*namespace.Operator{tenant})
		if p.sharing != nil {
			tenants = p.neighbours()
		}
		for _, wanted := range tenant.Template.Entries {
			actual, found := p.live.Lookup(wanted.Key)
			if wanted.Section == namespace.Label && (!found || !tenants.Declares(actual) && !p.live.BelongsToPlatform(actual.Key)) {
				p.report(liveLabelDiffers(p.live, wanted, actual))
			}
		}
		for _, leftover := range p.live.Leftovers(tenantsOf(p.predecessors), tenants.Has) {
			p.report(liveLeftover(p.live, leftover))
		}
	},
}

func liveLabelDiffers(live *namespace.Live, wanted, actual namespace.Entry) finding {
	change := namespace.Change{Key: wanted.Key, Value: wanted.Value}
	f := finding{
		at:      wanted.At,
		message: fmt.Sprintf("namespace %q lacks %s, which the template sets to %q", live.Name, wanted.Key, wanted.Value),
		effect:  "an existing namespace is never updated from the template, so the operator runs without this value",
		help:    "set it, unless the difference is meant:",
	}
	if actual.At.Exists() {
		f.message = fmt.Sprintf("namespace %q has %s at %q, but the template sets it to %q", live.Name, wanted.Key, actual.Value, wanted.Value)
		f.related = []related{{actual.At, "the live value"}}
		f.effect += lastWriter(live, wanted.Key)
	}
	if wanted.Key == namespace.EnforceLevel && wanted.Value != string(api.LevelPrivileged) {
		f.help = "see which running pods the level refuses, and then set it, unless the difference is meant:\n" + change.DryRun(live.Name)
	}
	f.help += commandLines(live.Name, change)
	return f
}

func liveLeftover(live *namespace.Live, leftover namespace.Leftover) finding {
	removal := commandLines(live.Name, namespace.Change{Key: leftover.Key, Remove: true})
	f := finding{
		at:      leftover.At.AtKey(),
		message: fmt.Sprintf("namespace %q still has %s from the previous version's template", live.Name, leftover.Key),
		effect:  "this namespace differs from that of a fresh install",
		help:    "remove it:" + removal,
	}
	if leftover.BypassesSCCs() {
		f.effect = runLevelEffect
	}
	f.effect += lastWriter(live, leftover.Key)
	if leftover.Origin.Exists() {
		f.related = []related{{leftover.Origin.AtKey(), "the previous version set it"}}
		return f
	}
	f.message = fmt.Sprintf("namespace %q has %s at %q, which the template does not ask for", live.Name, leftover.Key, leftover.Value)
	f.help = "if an earlier version of the operator left it, and nothing else in the namespace needs it, remove it:" + removal
	if leftover.ByHand {
		f.help = "ask the administrator who set it whether the namespace must still bypass SCCs"
	}
	return f
}

func lastWriter(live *namespace.Live, key namespace.Key) string {
	managers := slices.Compact(slices.Clone(live.Managers(key)))
	if len(managers) == 0 {
		return ""
	}
	return "; managedFields says that it was last written by " + strings.Join(managers, " and ")
}
