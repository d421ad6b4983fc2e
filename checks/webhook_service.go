package checks

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/olmlint/olmlint/internal/install"
	"github.com/olmlint/olmlint/internal/nearest"
	"github.com/olmlint/olmlint/internal/target"
)

var webhookDeploymentMissing = rule{
	id: "webhook-deployment-missing", severity: Error,
	summary: "A webhook or an owned API service names no deployment of the CSV.",
	explain: `´deploymentName´ tells OLM which pods get the Service and the certificate. It must be the ´name´ of an entry in
´spec.install.spec.deployments´. The usual cause is a name prefix that changed in one place only.

Classic OLM still registers such a webhook, for a Service that does not exist, and installs again for ever. The
requests that the webhook covers may fail all that time. With an API service the CSV stays in ´Pending´. OLMv1 refuses
the bundle.`,
	check: func(p *pass) {
		p.eachPlan(func(plan *install.Plan) {
			for _, e := range plan.Endpoints {
				if e.Deployment == nil {
					reportMissingDeployment(p, plan, e)
				}
			}
		})
	},
}

func reportMissingDeployment(p *pass, plan *install.Plan, e *install.Endpoint) {
	const mostCompared = 50
	var names []string
	for _, d := range plan.Deployments[:min(len(plan.Deployments), mostCompared)] {
		names = append(names, d.Name)
	}
	f := finding{
		at:      e.At.Field("deploymentName").Or(e.At.Field("generateName")).Or(e.At),
		message: fmt.Sprintf("%s names deployment %q, which the CSV does not have", e, e.DeploymentName),
		help:    "set deploymentName to a name in spec.install.spec.deployments",
	}
	if e.DeploymentName == "" {
		f.message = fmt.Sprintf("%s has no deploymentName", e)
	}
	if len(names) == 1 {
		f.help = fmt.Sprintf("set deploymentName to %q", names[0])
	} else if match := nearest.Match(e.DeploymentName, names); match != "" {
		f.help += fmt.Sprintf(", probably %q", match)
	}
	effects := olmEffects{
		classic: "OLM registers the webhook for a Service that does not exist, and installs again for ever: " + reinstallMessage,
		v1:      olmV1Refuses("references non-existent deployment"),
	}
	if e.Webhook == nil {
		effects.classic = "the CSV stays in Pending, with the requirement status DeploymentNotFound"
	}
	p.reportUnder(effects, f)
}

var webhookServiceName = rule{
	id: "webhook-service-name", severity: Error,
	summary: "The name of a deployment that serves a webhook gives an invalid Service name.",
	explain: `OLM names the Service ´DEPLOYMENT-service´. A Service's name is stricter than a Deployment's: it has no dots, at
most 63 characters, and before Kubernetes 1.36 it starts with a letter. The API server refuses any other, and the
install fails.

Rename the deployment, and ´deploymentName´ with it: at most 55 characters, no dots, a letter first. OLMv1 replaces
dots and shortens long names by itself, except for a name of exactly 56 characters.`,
	check: func(p *pass) {
		p.eachPlan(func(plan *install.Plan) {
			for _, d := range plan.Deployments {
				// A name that no Deployment can have is the deployment rules' to report.
				if len(d.Serves) > 0 && len(validation.IsDNS1035Label(d.ServiceName)) > 0 && len(validation.IsDNS1123Subdomain(d.Name)) == 0 {
					p.report(invalidServiceName(d))
				}
			}
		})
	},
}

func invalidServiceName(d *install.Deployment) finding {
	f := finding{
		at:     d.At.Field("name"),
		effect: fmt.Sprintf("the install fails: Service %q is invalid", d.ServiceName),
		help:   "rename the deployment, and deploymentName with it: at most 55 characters, no dots, a letter first",
	}
	var reason string
	switch {
	case strings.Contains(d.ServiceName, "."):
		reason = "has a dot"
	case len(d.ServiceName) > validation.DNS1035LabelMaxLength:
		reason = fmt.Sprintf("is longer than %d characters", validation.DNS1035LabelMaxLength)
	default:
		reason, f.on = "starts with a digit", target.ServiceNameLeadingDigit.Off
	}
	f.message = fmt.Sprintf("the name of the Service that OLM makes for %s %s", d, reason)
	return f
}

var webhookServiceSelector = rule{
	id: "webhook-service-selector", severity: Error,
	summary: "A deployment that serves a webhook selects its pods by matchExpressions alone.",
	explain: `OLM copies only the deployment's ´matchLabels´ into the selector of the Service, since a Service knows no
´matchExpressions´. Without any, the Service has no selector and so no endpoints, and every call to it fails.

Add ´matchLabels´ with labels of the pod template. A Deployment's selector cannot change, so rename the deployment if an
earlier version is out.`,
	check: func(p *pass) {
		p.eachPlan(func(plan *install.Plan) {
			for _, d := range plan.Deployments {
				if selector := d.Written.Selector; len(d.Serves) > 0 && selector != nil && len(selector.MatchLabels) == 0 && len(selector.MatchExpressions) > 0 {
					p.report(finding{
						at:      d.At.Field("spec", "selector"),
						message: fmt.Sprintf("%s has no matchLabels, so the Service that OLM makes for it selects no pods", d),
						effect:  failedCalls(d.Serves[0]),
						help:    "add matchLabels to the selector, with labels of the pod template",
					})
				}
			}
		})
	},
}
