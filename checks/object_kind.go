package checks

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/olmlint/olmlint/internal/apiserver"
	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/decode"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

var kindUnsupported = rule{
	id: "kind-unsupported", severity: Error, needs: needsObjects, fixable: true,
	summary: "The bundle ships a kind of object that the target's OLM cannot install.",
	explain: `OLM installs only a short list of kinds, which has grown over time: CRDs, RBAC, Secrets, ConfigMaps, Services,
ServiceAccounts, PodDisruptionBudgets, PriorityClasses, VerticalPodAutoscalers, NetworkPolicies, and some monitoring and
console kinds. Any other fails the whole install. Deployments and webhooks go into the CSV; the operator must create the
rest when it runs. Where only late patch releases have the kind, this is a warning.`,
	check: func(p *pass) {
		for _, object := range p.Objects {
			kind, isKnown := target.KindOf(object.Kind)
			if isKnown && !p.anyTarget(func(t target.Target) bool { return !t.Installs(kind) }) {
				continue
			}
			f := finding{
				at: object.At.Key("kind"), message: fmt.Sprintf("%s is of a kind that OLM cannot install", object), help: unsupportedKindHelp(object.Kind),
				effect: "the InstallPlan fails with UnsupportedResource: the InstallPlan contains invalid data; OLMv1 says: unsupported resource",
			}
			if object.At.Key("items").Kind() == source.List { // OLMv1 unpacks a list.
				f.message, f.on = fmt.Sprintf("the manifest is a %q, which classic OLM does not unpack", object.Kind), target.ClassicOLM.On
			}
			if isKnown {
				f.message = fmt.Sprintf("%s is of a kind that only some versions of OLM can install", object)
				f.on = func(t target.Target) bool { return !t.Installs(kind) && !t.InstallsWhenPatched(kind) }
				f.help, f.fix = f.help+", or leave out the targets that lack the kind", narrowRange(p, func(t target.Target) bool { return t.Installs(kind) })
				late := f
				late.severity, late.effect = Warning, "unless the cluster has a patch release from after August 2025, "+f.effect
				late.on, late.message = func(t target.Target) bool { return t.InstallsWhenPatched(kind) }, fmt.Sprintf("%s is of a kind that only late patch releases of OLM can install", object)
				p.reportAbout(object, late)
			}
			p.reportAbout(object, f)
		}
	},
}

func unsupportedKindHelp(kind string) string {
	switch {
	case kind == "Deployment":
		return "move it into the CSV's spec.install.spec.deployments"
	case kind == "Namespace":
		return "remove it, and describe the namespace in the CSV's annotation operatorframework.io/suggested-namespace-template"
	case strings.HasSuffix(kind, "WebhookConfiguration"):
		return "move its webhooks into the CSV's spec.webhookdefinitions"
	case kind == "Certificate", kind == "Issuer":
		return "remove it; OLM makes the certificates of webhooks itself"
	case strings.HasSuffix(kind, "List"):
		return "give each item of the list a file of its own"
	}
	return "remove it, and have the operator create it when it runs"
}

var kindGroupMismatch = rule{
	id: "kind-group-mismatch", severity: Error, needs: needsObjects,
	summary: "An object has the name of a built-in kind but another API group, and classic OLM creates the built-in one.",
	explain: `Classic OLM goes by ´kind´ alone. A custom resource of a kind called ´Service´ or ´Role´ is thus created as Kubernetes'
own, without the fields that this type lacks. It is an error if the API server refuses the result, and otherwise a
warning. The usual cause is a sample that was generated into the bundle.`,
	check: func(p *pass) {
		for _, object := range p.Objects {
			kind, _ := target.KindOf(object.Kind)
			if !object.IsForeign() || !kind.Typed && object.Kind != bundle.CSVKind {
				continue
			}
			apiVersion := schema.GroupVersion{Group: kind.Group, Version: "v1"}.String()
			f := finding{
				at: object.At.Key("apiVersion"), severity: Warning, on: target.ClassicOLM.On,
				message: fmt.Sprintf("%s has apiVersion %q, but classic OLM creates it as the built-in %s", object, object.APIVersion, object.Kind),
				effect:  "another type is created than the manifest names", help: "remove the manifest if it is a sample; else set apiVersion to " + apiVersion,
			}
			if builtIn := apiserver.New(object.Kind); builtIn == nil {
				f.message = fmt.Sprintf("%s has apiVersion %q, which is not that of a CSV", object, object.APIVersion)
				f.effect, f.help = "OLM goes by kind and accepts it, but tools that go by apiVersion do not", "set apiVersion to operators.coreos.com/v1alpha1"
			} else if len(decode.Into(object.At, builtIn).Mismatches) > 0 {
				f.severity, f.effect = Error, "the InstallPlan fails, since the manifest does not fit that type"
			} else if errs := apiserver.Object(builtIn); len(errs) > 0 {
				f.severity, f.effect = Error, fmt.Sprintf("the InstallPlan fails with: %s: %s", errs[0].Field, refusalText(errs[0]))
			}
			p.reportAbout(object, f)
		}
	},
}

var kindAPIAbsent = rule{
	id: "kind-api-absent", severity: Warning, needs: needsObjects,
	summary: "The bundle ships an object whose API the target does not have by default.",
	explain: `ServiceMonitors and PrometheusRules need the Prometheus operator, console kinds need OpenShift, and
VerticalPodAutoscalers need the autoscaler. Where the CRD is absent, the whole install fails. Have the operator create
such objects when it finds their API. This is a note if the bundle did not ask for the target, or has dependencies
that may bring the API.`,
	check: func(p *pass) {
		seen := map[string]bool{}
		for object := range p.CRDs() {
			seen[object.CRD.Outline.Spec.Names.Kind] = true
		}
		for _, object := range p.Objects {
			kind, _ := target.KindOf(object.Kind)
			if kind.Addon == "" || seen[object.Kind] {
				continue
			}
			seen[object.Kind] = true
			f := finding{
				at: object.At.Key("kind"), on: func(t target.Target) bool { return t.Installs(kind) && t.LacksAddon(kind) },
				message: fmt.Sprintf("%s needs %s, which not every cluster has", object, kind.Addon),
				effect:  "without it the InstallPlan fails with: api-server resource not found installing " + object.Kind,
				help:    "have the operator create it when the API is there, or declare the API as a dependency",
			}
			if len(p.settings.targets) == 0 && p.OpenShiftRange() == "" || p.CSV != nil && hasDependencies(p.Bundle) {
				f.severity = Note
			}
			p.reportAbout(object, f)
		}
	},
}

var manifestAPIVersionMissing = rule{
	id: "manifest-api-version-missing", severity: Warning, needs: needsObjects,
	summary: "A manifest has no `apiVersion`.",
	explain: `Classic OLM knows the type of RBAC objects, Secrets, ConfigMaps, Services and ServiceAccounts by their kind, and installs
them all the same. For any other kind this is an error. OLMv1 and ´kubectl apply´ need the field for all.`,
	check: func(p *pass) {
		for _, object := range p.Objects {
			if kind, isKnown := target.KindOf(object.Kind); isKnown && object.APIVersion == "" && object.Kind != bundle.CSVKind && object.Kind != bundle.CRDKind {
				f := finding{
					at: object.At.Key("kind"), message: fmt.Sprintf("%s has no apiVersion", object),
					effect: "only classic OLM can install it", help: "add apiVersion, probably " + schema.GroupVersion{Group: kind.Group, Version: "v1"}.String(),
				}
				if !kind.Typed {
					f.severity, f.effect = Error, "OLM cannot find the object's API, and the install fails"
				}
				p.reportAbout(object, f)
			}
		}
	},
}
