package checks

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/olmlint/olmlint/internal/edit"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

var apiRemoved = rule{
	id: "api-removed", severity: Error, needs: needsObjects, fixable: true,
	summary: "A manifest uses an API version that the target no longer serves, or does not serve yet.",
	explain: `Kubernetes 1.22 (OpenShift 4.9) removed the ´v1beta1´ versions of CRDs, RBAC and PriorityClasses, and 1.25 (4.12) that
of PodDisruptionBudgets, whose ´policy/v1´ in turn needs 1.21 (4.8). Move to the other version, or narrow the supported
range. Classic OLM sends RBAC objects as ´v1´ whatever they say, so for those this is a warning there.`,
	check: func(p *pass) {
		for _, object := range p.Objects {
			api, isListed := target.APIOf(object.APIVersion, object.Kind)
			kind, isKnown := target.KindOf(object.Kind)
			if !isListed || !isKnown || !p.anyTarget(func(t target.Target) bool { return !t.Serves(api) }) {
				continue
			}
			fails := func(t target.Target) bool { return !t.Serves(api) && (!kind.Typed || t.Has(target.OLMv1)) }
			f := finding{
				at: object.At.Key("apiVersion"), on: func(t target.Target) bool { return t.Installs(kind) && fails(t) },
				message: fmt.Sprintf("%s uses %q, which %s", object, object.APIVersion, describeAbsence(api)),
				effect:  "the install fails with: api-server resource not found, or no matches for kind",
				help:    absenceHelp(api),
			}
			if kind.Typed {
				f.fix = fix{description: "set apiVersion to " + api.Successor, edits: edit.Set(f.at, source.StringOf(api.Successor))}
				resent := f
				resent.severity, resent.effect = Warning, "classic OLM sends it as v1, but OLMv1 and kubectl cannot"
				resent.on = func(t target.Target) bool { return !t.Serves(api) && !fails(t) }
				p.reportAbout(object, resent)
			} else {
				f.fix = narrowRange(p, func(t target.Target) bool { return t.Serves(api) })
			}
			p.reportAbout(object, f)
		}
	},
}

func describeAbsence(api target.API) string {
	if api.IsRemoved() {
		return "was removed in " + api.Boundary()
	}
	return "is not served before " + api.Boundary()
}

func absenceHelp(api target.API) string {
	switch {
	case api.Successor != "":
		return "migrate it to " + api.Successor
	case api.IsRemoved():
		return "do without it"
	}
	return "support only " + api.Boundary() + " and later, with minKubeVersion or com.redhat.openshift.versions"
}

var nativeAPIMissing = rule{
	id: "native-api-missing", severity: Error, needs: needsSummary,
	summary: "The CSV requires a native API that the target does not serve.",
	explain: `Classic OLM waits until the cluster serves every entry of ´spec.nativeAPIs´. An API version that Kubernetes has removed
or not yet added never comes, and neither does the group ´core´, which is written ´""´. One of OpenShift's own groups
on plain Kubernetes is a warning, as a CRD can supply it.`,
	check: func(p *pass) {
		for i, native := range p.CSV.Spec.NativeAPIs {
			apiVersion := schema.GroupVersion{Group: native.Group, Version: native.Version}.String()
			f := finding{at: p.CSV.At("spec", "nativeAPIs").Item(i).Field("version"), effect: "the CSV stays Pending with: Native API does not exist"}
			absence, lacks := "", func(target.Target) bool { return true }
			switch api, isListed := target.APIOf(apiVersion, native.Kind); {
			case isListed:
				absence, f.help, lacks = describeAbsence(api), absenceHelp(api), func(t target.Target) bool { return !t.Serves(api) }
			case native.Group == "core":
				absence, f.help = "no cluster serves", `write the core group as ""`
			case strings.HasSuffix(native.Group, ".openshift.io"):
				absence, f.help, lacks, f.severity = "only OpenShift serves by default", "remove it if the operator can do without it", target.OpenShift.Off, Warning
			default:
				continue
			}
			f.message = fmt.Sprintf("nativeAPIs requires %q of %q, which %s", native.Kind, apiVersion, absence)
			f.on = func(t target.Target) bool { return t.Has(target.ClassicOLM) && lacks(t) }
			p.report(f)
		}
	},
}
