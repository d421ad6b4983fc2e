package checks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/validation"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/install"
	"github.com/olmlint/olmlint/internal/source"
)

var practiceResourceRequests = rule{
	id: "practice-resource-requests", severity: Warning, optIn: true,
	summary: "A container requests no CPU or memory.",
	explain: `The scheduler cannot place such a pod well, it is the first to be evicted, and a namespace with a quota refuses it.
A CSV without any deployment is an error here, as it is for the SDK's ´good-practices´.`,
	check: func(p *pass) {
		if len(p.matching(&practicesValidator, "unable to find a deployment")) > 0 {
			p.report(finding{at: p.CSV.At("spec", "install", "spec", "deployments"), severity: Error, message: "the CSV has no deployment", help: "add the operator's deployment"})
		}
		named := map[string]bool{}
		for _, result := range p.matching(&practicesValidator, "unable to find the resource requests") {
			_, name, _ := strings.Cut(result.Detail, "(")
			name, _, _ = strings.Cut(name, ")")
			named[name] = true
		}
		for _, d := range p.anyPlan().Deployments {
			for c := range d.Containers() {
				if named[c.Name] && !c.Init && c.Resources.Requests == nil {
					p.report(finding{
						at: c.At.Field("resources", "requests"), message: fmt.Sprintf("%s of %s has no resource requests", c, d),
						effect: "a namespace with a quota refuses the pod", help: "set resources.requests.cpu and resources.requests.memory",
					})
				}
			}
		}
	},
}

var practiceCRDDescription = rule{
	id: "practice-crd-description", severity: Warning, needs: needsSummary, optIn: true,
	summary: "An owned or required CRD has no description in the CSV.",
	explain: `The console shows the description beside each API that the operator provides.`,
	check: func(p *pass) {
		for _, result := range p.matching(&practicesValidator, "owned CRD ", "required CRD ") {
			relation, _, _ := strings.Cut(result.Detail, " ")
			for at := range p.CSV.At("spec", "customresourcedefinitions", relation).Items() {
				if strings.Contains(result.Detail, fmt.Sprintf("%q", at.Field("name").Text())) && at.Field("description").Text() == "" {
					p.report(finding{at: at, message: result.Detail, help: "add a description"})
				}
			}
		}
	},
}

var practiceChannelName = rule{
	id: "practice-channel-name", severity: Warning, needs: needsFiles, optIn: true,
	summary: "A channel's name does not start with `candidate`, `fast` or `stable`.",
	explain: `Users know these names from OpenShift's own channels, and can tell from them how far to trust a release.`,
	check: func(p *pass) {
		if p.CSV == nil {
			return
		}
		for _, result := range p.matching(&practicesValidator, "channel(s) ") {
			channels := slices.Sorted(slices.Values(quotedName().FindAllString(result.Detail, -1)))
			p.report(finding{
				at: p.Annotations.Key(bundle.ChannelsKey), help: "start each name with candidate, fast or stable",
				message: "the recommended naming convention is not followed by channel " + listed(channels, "and"),
			})
		}
	},
}

var practiceCRDRBAC = rule{
	id: "practice-crd-rbac", severity: Warning, optIn: true,
	summary: "The operator may create CRDs.",
	explain: `OLM checks CRD upgrades and ownership only for the CRDs in a bundle. Ship them there, or depend on the operator that has them.`,
	check: func(p *pass) {
		if len(p.matching(&practicesValidator, "CSV contains permissions to create CRD")) == 0 {
			return
		}
		creates := func(verb string) bool { return slices.Contains([]string{"create", "patch", "*", "[*]"}, verb) }
		var at source.Place
		for permission, permissionAt := range p.CSV.Permissions() {
			for i, policy := range permission.Rules {
				if slices.Contains(policy.APIGroups, "apiextensions.k8s.io") && slices.ContainsFunc(policy.Verbs, creates) {
					at = at.Or(permissionAt.Field("rules").Item(i).Field("verbs"))
				}
			}
		}
		p.report(finding{at: at, message: "the CSV has permissions to create CRDs", help: "ship the CRDs in the bundle, and drop the create and patch verbs"})
	},
}

var practiceCSVName = rule{
	id: "practice-csv-name", severity: Warning, needs: needsSummary, optIn: true,
	summary: "The CSV is not called `NAME.vVERSION`.",
	explain: `Tools and people expect a name such as ´memcached-operator.v0.0.1´, with a semantic version at its end.`,
	check: func(p *pass) {
		if len(p.matching(&practicesValidator, "csv.metadata.Name ")) > 0 {
			p.report(finding{
				at: p.CSV.At("metadata", "name"), message: fmt.Sprintf("the CSV's name %q does not follow the naming convention NAME.vVERSION", p.CSV.Name),
				help: fmt.Sprintf("call it %s.v%s", p.Package, p.Version),
			})
		}
	},
}

var objectPolicy = rule{
	id: "object-policy", severity: Warning, needs: needsObjects, optIn: true,
	summary: "A shipped object can disturb the whole cluster.",
	explain: `A PodDisruptionBudget that allows no disruption keeps nodes from draining. A PriorityClass with ´globalDefault´ changes
every pod of the cluster. A role that may write PodDisruptionBudgets or the default SCCs can do the like. This is
operator-framework/api's object validator, which no SDK command reaches.`,
	check: func(p *pass) {
		for _, object := range p.Objects {
			if object.Typed == nil || object.Kind == bundle.CSVKind || len(object.Mismatches) > 0 {
				continue
			}
			content, _ := object.At.Node.Unstructured().(map[string]any)
			for _, result := range validation.ObjectValidator.Validate(&unstructured.Unstructured{Object: content}) {
				for _, err := range slices.Concat(result.Errors, result.Warnings) {
					name, _, _ := strings.Cut(err.Detail, " ")
					if !isMisreadPercentage(object, name) {
						at := object.At.Field("spec", name).Or(object.At.Field(name)).Or(object.At.Field("rules"))
						p.report(finding{at: at, message: fmt.Sprintf("in %s, %s", object, err.Detail), help: "leave that to the cluster's administrator"})
					}
				}
			}
		}
	},
}

// isMisreadPercentage tells the validator's false result: it takes any percentage in maxUnavailable for zero.
func isMisreadPercentage(object *bundle.Object, field string) bool {
	budget, isBudget := object.Typed.(*policyv1.PodDisruptionBudget)
	return isBudget && field == "maxUnavailable" && !slices.Contains([]string{"0", "0%"}, budget.Spec.MaxUnavailable.String())
}

var multiarchAffinity = rule{
	id: "multiarch-affinity", severity: Warning, optIn: true,
	summary: "A deployment's node affinity does not match the platforms that the CSV's labels claim.",
	explain: `The labels ´operatorframework.io/arch.NAME: supported´ and ´operatorframework.io/os.NAME: supported´ say where the
operator runs; without any, that is Linux on amd64. On a cluster with mixed nodes, only a required node affinity keeps
the pod on those platforms. This is the part of the SDK's ´multiarch´ that needs no registry: images are not inspected.`,
	check: func(p *pass) {
		for _, platform := range []struct{ label, nodeLabel, usual string }{{"arch", corev1.LabelArchStable, "amd64"}, {"os", corev1.LabelOSStable, "linux"}} {
			claimed := claimedPlatforms(p.CSV, "operatorframework.io/"+platform.label+".", platform.usual)
			for _, d := range p.anyPlan().Deployments {
				allowed := allowedPlatforms(d, platform.nodeLabel)
				if slices.Equal(allowed, claimed) || allowed == nil && platform.label == "os" {
					continue
				}
				where := "any node"
				if allowed != nil {
					where = listed(quoteEach(allowed), "and")
				}
				p.report(finding{
					at:      d.PodAt().Field("affinity", "nodeAffinity"),
					message: fmt.Sprintf("by its node affinity %s runs on %s, but the CSV's %s labels claim %s", d, where, platform.label, listed(quoteEach(claimed), "and")),
					effect:  "the pod can land on a node that its image does not support, or finds no node where it is offered",
					help:    fmt.Sprintf("require %s to be one of the claimed values, or correct the labels", platform.nodeLabel),
				})
			}
		}
	},
}

func claimedPlatforms(csv *bundle.CSV, prefix, usual string) []string {
	var claimed []string
	for key, value := range csv.Labels {
		if name, isPlatform := strings.CutPrefix(key, prefix); isPlatform && value == "supported" {
			claimed = append(claimed, name)
		}
	}
	if slices.Sort(claimed); claimed == nil {
		return []string{usual}
	}
	return claimed
}

// allowedPlatforms lists the values of a node label that the pod requires, or nil if it takes any.
func allowedPlatforms(d *install.Deployment, nodeLabel string) []string {
	pod := &d.Written.Template.Spec
	if value, isSelected := pod.NodeSelector[nodeLabel]; isSelected {
		return []string{value}
	}
	var allowed []string
	for term := range d.PodAt().Field("affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms").Items() {
		for expression := range term.Field("matchExpressions").Items() {
			if expression.Field("key").Text() == nodeLabel && expression.Field("operator").Text() == string(corev1.NodeSelectorOpIn) {
				for value := range expression.Field("values").Items() {
					allowed = append(allowed, value.Text())
				}
			}
		}
	}
	slices.Sort(allowed)
	return slices.Compact(allowed)
}
