package checks

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/olmlint/olmlint/internal/install"
	"github.com/olmlint/olmlint/internal/nearest"
)

var deploymentRules = []*rule{
	&deploymentSelector, &deploymentVolumeMissing, &deploymentNameInvalid, &deploymentInvalid, &deploymentDuplicate,
	&serviceAccountMissing, &serviceAccountDuplicate, &rbacRuleInvalid,
}

var yieldsToTypes = []string{"field-type-invalid", "annotation-not-string"}

var deploymentSelector = rule{
	id: "deployment-selector", severity: Error, yieldsTo: yieldsToTypes,
	summary: "A deployment's selector is missing or invalid, or does not match its pod's labels.",
	explain: `The API server takes a Deployment only if ´spec.selector´ matches the labels in ´spec.template.metadata.labels´. The
CSV's own schema does not check that, so the fault shows only when OLM creates the Deployment.`,
	check: func(p *pass) {
		p.eachRefusal(ofSelector, func(r refusal) finding {
			f := r.finding()
			if r.Field == "spec.template.metadata.labels" {
				f.message = fmt.Sprintf("the selector of %s does not match the labels of its pod template", r.deployment)
				f.related, f.help = []related{{r.deployment.At.Field("spec", "selector"), "the selector"}}, "add the selector's labels to the template"
				if selector := r.deployment.Written.Selector; len(selector.MatchExpressions) == 0 {
					f.help += ": " + labelsNotIn(selector.MatchLabels, r.deployment.Written.Template.Labels)
				}
			}
			return f
		})
	},
}

func labelsNotIn(wanted, present map[string]string) string {
	var missing []string
	for _, key := range slices.Sorted(maps.Keys(wanted)) {
		if value, found := present[key]; !found || value != wanted[key] {
			missing = append(missing, key+": "+wanted[key])
		}
	}
	return strings.Join(missing, ", ")
}

var deploymentVolumeMissing = rule{
	id: "deployment-volume-missing", severity: Error, yieldsTo: yieldsToTypes,
	summary: "A container mounts a volume that the pod does not declare.",
	explain: `Each ´volumeMounts´ entry must name one of the pod's ´volumes´, or the API server refuses the Deployment. Mounts of
serving certificates depend on what OLM adds, and are for ´webhook-cert-volume-dangling´.`,
	check: func(p *pass) {
		p.eachRefusal(ofMount, func(r refusal) finding {
			f, name := r.finding(), fmt.Sprint(r.BadValue)
			f.message = fmt.Sprintf("%s mounts the volume %q, which the pod does not declare", r.holder(), name)
			f.help = fmt.Sprintf("add a volume called %s to the pod, or remove the mount", name)
			if volumes := r.deployment.Written.Template.Spec.Volumes; len(volumes) < 100 {
				var names []string
				for _, volume := range volumes {
					names = append(names, volume.Name)
				}
				f.help += nearest.Hint(name, names)
			}
			return f
		})
	},
}

var deploymentNameInvalid = rule{
	id: "deployment-name-invalid", severity: Error, yieldsTo: yieldsToTypes,
	summary: "A name, label or annotation key in a deployment is malformed or repeated.",
	explain: `A Deployment's name is a DNS subdomain. Containers and volumes have unique DNS labels of at most 63 characters, and
a port's name has at most 15. A label's value has at most 63 characters, and no ´+´, ´/´, ´:´ or blank. The API server
refuses the Deployment otherwise.`,
	check: func(p *pass) { p.eachRefusal(ofName, refusal.finding) },
}

var deploymentInvalid = rule{
	id: "deployment-invalid", severity: Error, yieldsTo: append([]string{"webhook-cert-*"}, yieldsToTypes...),
	summary: "The API server refuses a Deployment as OLM submits it.",
	explain: `OLM passes the CSV's deployments to the API server unchecked, with its own annotations and certificate mounts added.
This rule predicts the server's validation: images, ports, resources, probes, environment, volumes, security contexts,
scheduling and the rollout strategy. It reports only what every Kubernetes from 1.16 on refuses. ´olmlint render´
prints what is submitted.`,
	check: func(p *pass) { p.eachRefusal(ofOther, refusal.finding) },
}

var deploymentDuplicate = rule{
	id: "deployment-duplicate", severity: Error,
	summary: "Two deployments of the CSV have the same name.",
	explain: `Classic OLM writes both to one Deployment, so the second replaces the first. OLMv1 refuses the bundle.`,
	check: func(p *pass) {
		byName := map[string]*install.Deployment{}
		for _, d := range p.anyPlan().Deployments {
			if first := byName[d.Name]; first != nil && d.Name != "" {
				p.report(finding{
					at: d.At.Field("name"), related: []related{{first.At.Field("name"), "the first"}}, message: fmt.Sprintf("the CSV has %s twice", d),
					effect: "the second overwrites the first; OLMv1 says: duplicate strategy deployment spec", help: "rename or remove one of them",
				})
			}
			byName[d.Name] = d
		}
	},
}
