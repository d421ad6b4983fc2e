package checks

import (
	"fmt"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/olmlint/olmlint/internal/edit"
	"github.com/olmlint/olmlint/internal/install"
	"github.com/olmlint/olmlint/internal/nearest"
	"github.com/olmlint/olmlint/internal/serving"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

var webhookPortMismatch = rule{
	id: "webhook-port-mismatch", severity: Warning, fixable: true,
	summary: "The Service of a webhook or an API service does not lead to the port that its server listens on.",
	explain: `In a webhook definition, ´containerPort´ is, despite its name, the port of the Service that OLM creates. The
Service forwards to ´targetPort´, or to the same number if that is unset. If nothing listens there, the operator
installs and looks healthy, but every call fails. Set ´targetPort´ to the server's port; for an API service, which has no
´targetPort´, set ´containerPort´.

A pod need not declare its ports, so an undeclared number is a warning, and only if the pod points to another port: by
a flag such as ´--webhook-port´, by a port named for webhooks, or by declaring 9443.

These are errors: a port name that no container declares; two definitions that send one ´containerPort´ to different
targets; a ´targetPort´ that differs from ´containerPort´ before OLM 0.17.0 and OpenShift 4.6, which ignore it; and a
´containerPort´ other than 443 on OLM 0.15, which always calls 443.`,
	check: func(p *pass) {
		p.eachPlan(func(plan *install.Plan) {
			for _, d := range plan.Deployments {
				if len(d.Serves) > 0 && d.Serves[0].Deployment == d {
					checkServicePorts(p, d)
				}
			}
		})
	},
}

// checkServicePorts judges each port of the Service once, however many endpoints share it.
func checkServicePorts(p *pass, d *install.Deployment) {
	check := portCheck{p: p, ports: serving.PortsOf(d), sharing: map[int32][]*install.Endpoint{}}
	for _, e := range d.Serves {
		check.sharing[e.Port] = append(check.sharing[e.Port], e)
	}
	for _, e := range d.Serves {
		sharing := check.sharing[e.Port]
		if sharing[0] != e {
			continue
		}
		other := slices.IndexFunc(sharing, func(other *install.Endpoint) bool { return other.TargetPort != e.TargetPort })
		switch ignored := slices.IndexFunc(sharing, hasIgnoredTarget); {
		case other >= 0:
			p.report(portConflict(e, sharing[other]))
		case ignored >= 0:
			check.ignoredTarget(sharing[ignored])
		default:
			check.target(e)
		}
		if e.Webhook != nil && e.Port != httpsPort && p.anyTarget(target.WebhookServicePort.Off) {
			p.report(finding{
				at: e.At.Field("containerPort"), severity: Error, on: target.WebhookServicePort.Off,
				message: fmt.Sprintf("%s has containerPort %d, but the oldest OLM with webhooks always calls port %d", e, e.Port, httpsPort),
				effect:  failedCalls(e),
				help:    fmt.Sprintf("serve the webhook on port %d, or require OLM 0.16.0 or later", httpsPort),
			})
		}
	}
}

func hasIgnoredTarget(e *install.Endpoint) bool {
	return writesTargetPort(e) && *e.Webhook.TargetPort != e.TargetPort
}

const httpsPort = 443

func writesTargetPort(e *install.Endpoint) bool {
	return e.Webhook != nil && e.Webhook.TargetPort != nil && (e.Webhook.TargetPort.IntVal != 0 || e.Webhook.TargetPort.StrVal != "")
}

// targetPortAt is the text that decides where an endpoint's Service forwards to.
func targetPortAt(e *install.Endpoint) source.Place {
	if writesTargetPort(e) {
		return e.At.Field("targetPort")
	}
	return e.At.Field("containerPort").Or(e.At.Field("generateName")).Or(e.At)
}

func portConflict(first, e *install.Endpoint) finding {
	return finding{
		at: targetPortAt(e), severity: Error,
		message: fmt.Sprintf("%s and %s send port %d of one Service to different targets, %s and %s", first, e, e.Port, &first.TargetPort, &e.TargetPort),
		related: []related{{targetPortAt(first), "the other target"}},
		effect:  fmt.Sprintf("the API server refuses the Service, which has port %d twice, so the install fails", e.Port),
		help:    "give both the same targetPort, or each its own containerPort",
	}
}

// portCheck judges the endpoints of one deployment.
type portCheck struct {
	p       *pass
	ports   *serving.Ports
	sharing map[int32][]*install.Endpoint
	// listeners is read only once a port is in doubt.
	listeners *serving.Listeners
}

// ignoredTarget is for the OLM that knows no targetPort.
func (c *portCheck) ignoredTarget(e *install.Endpoint) {
	meant := intendedPort(e, c.ports, serving.Listeners{})
	if meant == e.Port {
		return
	}
	f := finding{
		at: e.At.Field("targetPort"), severity: Error,
		message: fmt.Sprintf("%s needs targetPort %s, which old OLM ignores: it forwards to port %d", e, e.Webhook.TargetPort, e.Port),
		effect:  failedCalls(e),
		help:    "set containerPort to the port that the server listens on, or require OpenShift 4.6 or OLM 0.17.0",
		on: func(t target.Target) bool { // With no containerPort the install fails first, and one edit mends both.
			return webhookDefinition{e.Webhook, e.At}.isInstalledOn(t) && (!isPortless(e) || !t.Has(target.WebhookServicePort))
		},
	}
	if meant != 0 && !c.p.anyTarget(target.WebhookServicePort.Off) {
		f.fix = setPort(c.sharing[e.Port], "containerPort", meant)
	}
	c.p.report(f)
}

func (c *portCheck) target(e *install.Endpoint) {
	if _, declared := c.ports.Find(e.TargetPort); declared {
		return
	}
	if c.listeners == nil {
		c.listeners = new(c.ports.Listeners())
	}
	likely, evident := c.listeners.For(e)
	field := "targetPort"
	if e.Webhook == nil || !writesTargetPort(e) && c.p.anyTarget(target.WebhookTargetPort.Off) {
		field = "containerPort"
	}
	f := finding{
		at:      targetPortAt(e),
		message: fmt.Sprintf("%s is sent to port %s, which %s does not declare", e, &e.TargetPort, e.Deployment),
		effect:  failedCalls(e),
		help:    fmt.Sprintf("set %s to the port that the server listens on", field),
	}
	switch {
	case writesTargetPort(e) && !isValidPort(e.TargetPort):
		f.severity, f.effect = Error, "the API server refuses the Service, so the install fails: spec.ports.targetPort: Invalid value"
		f.message = fmt.Sprintf("targetPort %q of %s is neither a port number, written without quotes, nor a port name", &e.TargetPort, e)
	case e.TargetPort.Type == intstr.String:
		f.severity = Error
		f.message = fmt.Sprintf("%s is sent to the port named %q, which %s does not declare%s", e, &e.TargetPort, e.Deployment, nearest.Hint(e.TargetPort.StrVal, c.ports.Names))
	case likely.Number == 0 || c.listeners.Mentioned[e.TargetPort.IntVal]:
		return
	case e.Webhook != nil && !writesTargetPort(e):
		f.label = fmt.Sprintf("with no targetPort, OLM forwards to port %d", e.Port)
	}
	if likely.Number != 0 {
		if f.help += fmt.Sprintf(", probably %d", likely.Number); f.severity == "" {
			f.message += fmt.Sprintf("; its server seems to listen on %d", likely.Number)
		}
		f.related = []related{{likely.At, fmt.Sprintf("the pod has port %d", likely.Number)}}
	}
	if others := len(c.sharing[e.Port]) - 1; others > 0 {
		f.help += fmt.Sprintf("; do the same for the %d more on port %d", others, e.Port)
	}
	if evident {
		f.fix = setPort(c.sharing[e.Port], field, likely.Number)
	}
	c.p.report(f)
}

func isValidPort(port intstr.IntOrString) bool {
	if port.Type == intstr.String {
		return len(validation.IsValidPortName(port.StrVal)) == 0
	}
	return len(validation.IsValidPortNum(port.IntValue())) == 0
}

// setPort mends endpoints together, as a port of the Service can have only one target.
func setPort(endpoints []*install.Endpoint, field string, port int32) fix {
	var parts [][]edit.Edit
	for _, e := range endpoints {
		if e.Webhook == nil && field != "containerPort" {
			return fix{}
		}
		parts = append(parts, edit.Set(e.At.Field(field), source.Node{Kind: source.Number, Value: strconv.Itoa(int(port))}))
	}
	return fix{description: fmt.Sprintf("set %s to %d", field, port), edits: edit.All(parts...)}
}
