package checks

import (
	"fmt"
	"strings"

	"github.com/olmlint/olmlint/internal/namespace"
	"github.com/olmlint/olmlint/internal/podsecurity"
	"github.com/olmlint/olmlint/internal/scc"
	"github.com/olmlint/olmlint/internal/target"
)

var sccNoMatch = rule{
	id: "scc-no-match", severity: Error, needs: needsEverything,
	summary: "On OpenShift, no SCC that its service account may use admits a pod.",
	explain: `OpenShift creates a pod only if one SecurityContextConstraints object allows all of it. Without a grant, a service
account has just the restricted SCC, which picks the user and group ids itself. So a fixed ´runAsUser´ or ´fsGroup´ that
works on other clusters is refused with ´unable to validate against any security context constraint´, and the install times
out. Up to 4.10 that SCC also refuses every seccomp profile, ´RuntimeDefault´ included.

Remove the setting, or let the service account ´use´ an SCC that allows it, in the CSV's permissions.

The rule knows the default SCCs of a freshly installed cluster. It stays quiet if the account is granted any other SCC, if
the suggested namespace bypasses SCCs, or if its template allots its own ids.`,
	check: func(p *pass) {
		p.eachTarget(target.OpenShift, func(t target.Target) {
			for _, pod := range p.tenant().Pods(t) {
				if pod.Refused && !pod.Request.Site.HasAllotment() {
					p.report(sccRefusal(pod, pod.Request.Explain(pod.Deployment)))
				}
			}
		})
	},
}

func sccRefusal(pod namespace.Pod, refusal scc.Refusal) finding {
	account := pod.ServiceAccount()
	f := finding{effect: noPodEffect + "unable to validate against any security context constraint"}
	switch {
	case len(refusal.Settings) > 0:
		return blameSettings(f, pod, refusal)
	case refusal.Required == "":
		f.at, f.help = pod.At, grantSCC(account, refusal.Fitting)
		f.message = fmt.Sprintf("no SCC that service account %q may use admits the pod of %s", account, pod.Deployment)
		return f
	}
	f.at = podsecurity.AnnotationAt(pod.Deployment, scc.RequiredAnnotation)
	f.message = fmt.Sprintf("%s requires SCC %q, which is not available to its pod under service account %q", pod.Deployment, refusal.Required, account)
	f.help = "remove the annotation, or " + grantSCC(account, refusal.Required)
	if !pod.Request.Target.HasSCC(refusal.Required) {
		f.effect = noPodEffect + "failed to retrieve the required SCC"
		f.help = fmt.Sprintf("require an SCC that every supported release has, probably %q", refusal.Fitting)
	}
	return f
}

func blameSettings(f finding, pod namespace.Pod, refusal scc.Refusal) finding {
	account := pod.ServiceAccount()
	first, fields := refusal.Settings[0], []string{}
	for _, setting := range refusal.Settings {
		fields = append(fields, setting.Field)
		f.related = append(f.related, related{setting.At, fmt.Sprintf("SCC %q refuses this too", refusal.Nearest)})
	}
	f.at, f.related, f.identity = first.At, f.related[1:], strings.Join(fields, " ")
	f.message = fmt.Sprintf("%s, so no SCC that service account %q may use admits the pod", first, account)
	f.label = fmt.Sprintf("SCC %q refuses this", refusal.Nearest)
	f.help = "remove the setting, or " + grantSCC(account, refusal.Fitting)
	switch {
	case refusal.Required != "":
		f.help += ", and name that SCC in " + scc.RequiredAnnotation
	case first.At.Text() == podsecurity.Seccomp.Value && !pod.Request.Target.Has(target.SCCSetsNonRoot):
		f.help = "start com.redhat.openshift.versions at v4.11, whose default SCC allows the profile, or remove seccompProfile"
	}
	return f
}

func grantSCC(account, name string) string {
	return fmt.Sprintf("give service account %q this rule in the CSV's permissions: "+
		"{apiGroups: [security.openshift.io], resources: [securitycontextconstraints], resourceNames: [%s], verbs: [use]}", account, name)
}
