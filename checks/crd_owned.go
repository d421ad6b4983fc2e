package checks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"github.com/operator-framework/operator-registry/pkg/registry"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

func ownedGVK(owned v1alpha1.CRDDescription) schema.GroupVersionKind {
	_, group, hasGroup := strings.Cut(owned.Name, ".")
	if !hasGroup {
		group = owned.Name
	}
	return schema.GroupVersionKind{Group: group, Version: owned.Version, Kind: owned.Kind}
}

func crdNamed(b *bundle.Bundle, name string) *bundle.Object {
	for object := range b.CRDs() {
		if object.Name == name {
			return object
		}
	}
	return nil
}

func crdsOfKind(b *bundle.Bundle, gvk schema.GroupVersionKind) []*bundle.Object {
	return slices.DeleteFunc(slices.Collect(b.CRDs()), func(o *bundle.Object) bool {
		return o.CRD.Outline.Spec.Group != gvk.Group || o.CRD.Outline.Spec.Names.Kind != gvk.Kind
	})
}

// hasUndecodedCRD means that what seems missing may be there, in a manifest that has its own finding.
func hasUndecodedCRD(b *bundle.Bundle) bool {
	return slices.ContainsFunc(b.Objects, func(o *bundle.Object) bool {
		return o.Kind == bundle.CRDKind && (o.CRD == nil || len(o.Mismatches) > 0)
	})
}

var crdOwnedMissing = rule{
	id: "crd-owned-missing", severity: Error, needs: needsEverything,
	summary: "The CSV owns a CRD, or a version of one, that the bundle does not ship.",
	explain: `Each entry of ´customresourcedefinitions.owned´ must match a shipped CRD in name, version and kind. The name is
´PLURAL.GROUP´. The SDK does not compare the plural, but opm and OLM do. A CRD cannot match two entries.`,
	check: func(p *pass) {
		missing := map[schema.GroupVersionKind]bool{}
		for _, result := range p.matching(&bundleValidator, "owned CRD ") {
			gvk, _ := result.BadValue.(schema.GroupVersionKind)
			missing[gvk] = true
		}
		for _, result := range p.matching(&registryValidator, "owned CRD ") {
			key, _ := result.BadValue.(registry.DefinitionKey)
			missing[ownedGVK(v1alpha1.CRDDescription{Name: key.Name, Version: key.Version, Kind: key.Kind})] = true
		}
		if len(missing) == 0 || hasUndecodedCRD(p.Bundle) {
			return
		}
		listed := map[schema.GroupVersionKind]bool{}
		for i, owned := range p.CSV.Spec.CustomResourceDefinitions.Owned {
			at, gvk := p.CSV.At("spec", "customresourcedefinitions", "owned").Item(i), ownedGVK(owned)
			switch {
			case listed[gvk]: // The validators use up a CRD with the first entry.
				p.report(finding{
					at: at.Field("name"), message: fmt.Sprintf("the CSV owns version %q of the CRD %q twice", owned.Version, owned.Name),
					effect: sdkRefuses + ", saying that the CRD is not found", help: "remove this entry",
				})
			case missing[gvk] && !isShipped(p.Bundle, owned):
				p.report(missingCRD(p, owned, at))
			}
			listed[gvk] = true
		}
	},
}

func isShipped(b *bundle.Bundle, owned v1alpha1.CRDDescription) bool {
	return slices.ContainsFunc(crdsOfKind(b, ownedGVK(owned)), func(o *bundle.Object) bool {
		hasVersion := func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Name == owned.Version }
		return o.Name == owned.Name && !o.Later && slices.ContainsFunc(o.CRD.Outline.Spec.Versions, hasVersion)
	})
}

func missingCRD(p *pass, owned v1alpha1.CRDDescription, at source.Place) finding {
	f := finding{at: at.Field("name"), effect: "opm refuses the bundle; on a cluster the CSV would stay Pending with: RequirementsNotMet"}
	reason, alike := "which the bundle does not ship", crdsOfKind(p.Bundle, ownedGVK(owned))
	switch crd := crdNamed(p.Bundle, owned.Name); {
	case crd == nil && len(alike) > 0:
		reason, f.help = fmt.Sprintf("but the CRD of that kind is called %q", alike[0].Name), "set name to "+alike[0].Name
	case crd == nil:
		f.help = "add the CRD to manifests/, or move the entry to required"
	case crd.Later:
		reason, f.help = "which is not the first document in its file, so only OLMv1 reads it", "move the CRD into a file of its own"
	case crd.CRD.Outline.Spec.Names.Kind != owned.Kind:
		f.at, reason, f.help = at.Field("kind"), fmt.Sprintf("but with kind %q, which is not the CRD's", owned.Kind), "set kind to "+crd.CRD.Outline.Spec.Names.Kind
	default:
		f.at, reason, f.help = at.Field("version"), "but the CRD does not have that version and group", "name one of the CRD's versions"
	}
	f.message = fmt.Sprintf("the CSV owns version %q of the CRD %q, %s", owned.Version, owned.Name, reason)
	return f
}

var crdOwnedMismatch = rule{
	id: "crd-owned-mismatch", severity: Error,
	summary: "The CSV owns a version of a CRD that is not served.",
	explain: `Classic OLM installs the operator only when every owned version is served. When a version gets ´served: false´, take it
out of ´customresourcedefinitions.owned´ too.`,
	check: func(p *pass) {
		unserved := map[[2]string]source.Place{}
		for object := range p.CRDs() {
			for i, version := range object.CRD.Outline.Spec.Versions {
				if !version.Served {
					unserved[[2]string{object.Name, version.Name}] = object.At.Field("spec", "versions").Item(i).Field("served")
				}
			}
		}
		for i, owned := range p.CSV.Spec.CustomResourceDefinitions.Owned {
			if served, isUnserved := unserved[[2]string{owned.Name, owned.Version}]; isUnserved {
				p.report(finding{
					at: p.CSV.At("spec", "customresourcedefinitions", "owned").Item(i).Field("version"), related: []related{{served, "the version is not served"}},
					message: fmt.Sprintf("the CSV owns version %q of the CRD %q, which is not served", owned.Version, owned.Name), on: target.ClassicOLM.On,
					effect: "the CSV stays Pending with: CRD version not served", help: "remove this entry, or serve the version",
				})
			}
		}
	},
}

var crdNotOwned = rule{
	id: "crd-not-owned", severity: Error, needs: needsEverything,
	summary: "The bundle ships a CRD that the CSV does not own.",
	explain: `OLM installs the CRD, but does not know that this operator provides it. So it cannot resolve a dependency on it, nor
stop a second operator from claiming it. The standard validators refuse the bundle.`,
	check: func(p *pass) {
		for _, result := range p.matching(&bundleValidator, "CRD ") {
			gvk, _ := result.BadValue.(schema.GroupVersionKind)
			for _, object := range crdsOfKind(p.Bundle, gvk) {
				// An entry that was meant for it is crd-owned-missing's.
				isMeant := func(owned v1alpha1.CRDDescription) bool {
					return owned.Name == object.Name || ownedGVK(owned).GroupKind() == gvk.GroupKind()
				}
				if !slices.ContainsFunc(p.CSV.Spec.CustomResourceDefinitions.Owned, isMeant) {
					p.report(finding{
						at: object.At.Field("metadata", "name"), message: fmt.Sprintf("the bundle ships %s, but the CSV does not own it", object),
						effect: sdkRefuses, help: "list it under the CSV's customresourcedefinitions.owned, or delete the manifest",
					})
				}
			}
		}
	},
}

var crdDuplicate = rule{
	id: "crd-duplicate", severity: Error,
	summary: "The bundle ships one CRD twice.",
	explain: `Two manifests define the same group and kind, as when an old file stays beside a regenerated one. The standard validators
and OLMv1 refuse the bundle.`,
	check: func(p *pass) {
		first := map[string]*bundle.Object{}
		report := func(object, earlier *bundle.Object) {
			p.reportAbout(object, finding{
				at: object.At.Field("metadata", "name"), related: []related{{earlier.At.Field("metadata", "name"), "the first"}},
				message: fmt.Sprintf("the bundle defines %s twice", object), effect: sdkRefuses, help: "delete the one that is out of date",
			})
		}
		for object := range p.CRDs() {
			if earlier := first[object.Name]; earlier != nil {
				report(object, earlier)
			}
			first[object.Name] = object
		}
		for _, result := range p.matching(&bundleValidator, "duplicate CRD") {
			gvk, _ := result.BadValue.(schema.GroupVersionKind)
			if same := crdsOfKind(p.Bundle, gvk); len(same) > 1 { // Else one CRD repeats a version, which is crd-invalid.
				report(same[len(same)-1], same[0])
			}
		}
	},
}
