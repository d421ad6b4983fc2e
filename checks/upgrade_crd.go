package checks

import (
	"fmt"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/source"
)

var upgradeCRDStoredVersion = rule{
	id: "upgrade-crd-stored-version", severity: Error, needs: needsObjects, when: onUpgrade,
	summary: "A CRD drops a version in which resources may be stored.",
	explain: `The API server lists in a CRD's ´status.storedVersions´ every version that was ever its storage version, and both
classic OLM and OLMv1 refuse a new CRD that lacks one of them. Dropping the previous release's storage version is an
error, since every cluster lists it. Dropping another version is a warning: it blocks the clusters that started with a
release in which that version was the storage version.

Keep the version in ´spec.versions´ with ´served: false´ and ´storage: false´. Remove it only after a release whose
operator rewrites all resources and takes the version out of ´status.storedVersions´.`,
	check: func(p *pass) {
		for old, updated := range p.changedCRDs() {
			kept := updated.CRD.Outline.Spec.Versions
			for _, version := range old.CRD.Outline.Spec.Versions {
				isKept := func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Name == version.Name }
				if len(kept) > 0 && !slices.ContainsFunc(kept, isKept) {
					p.report(droppedCRDVersion(p, old, updated, version))
				}
			}
		}
	},
}

func droppedCRDVersion(p *pass, old, updated *bundle.Object, version apiextensionsv1.CustomResourceDefinitionVersion) finding {
	f := finding{
		at:      updated.At.Field("spec", "versions").Or(updated.At.Field("spec", "version")),
		message: fmt.Sprintf("CRD %q drops version %q, in which resources may be stored", updated.Name, version.Name),
		related: p.before(crdVersionAt(old, version.Name)),
		effect:  fmt.Sprintf(`it was the storage version, so the upgrade from %s is refused: "risk of data loss updating"`, p.previousName()),
		help:    fmt.Sprintf("keep %s in spec.versions, with served: false and storage: false, until a release has migrated the stored resources", version.Name),
	}
	if !version.Storage {
		f.severity = Warning
		f.effect = fmt.Sprintf(`on a cluster where it was ever the storage version, the upgrade from %s is refused: "risk of data loss updating"`, p.previousName())
	}
	return f
}

// crdVersionAt is an item of spec.versions, or the one version of a v1beta1 CRD that has no list.
func crdVersionAt(crd *bundle.Object, name string) source.Place {
	for version := range crd.At.Field("spec", "versions").Items() {
		if version.Field("name").Text() == name {
			return version
		}
	}
	return crd.At.Field("spec", "version")
}

var upgradeCRDImmutable = rule{
	id: "upgrade-crd-immutable", severity: Error, needs: needsObjects, when: onUpgrade,
	summary: "A CRD changes its scope or its kind.",
	explain: `Once a CRD is established, the API server refuses any change to ´spec.scope´ or ´spec.names.kind´, so the upgrade
stops at that CRD.

Restore the old value. An API with another scope or kind needs a CRD of another name, to which users move their resources.`,
	check: func(p *pass) {
		for old, updated := range p.changedCRDs() {
			for _, path := range []string{"spec.scope", "spec.names.kind"} {
				before, after := crdSetting(old, path), crdSetting(updated, path)
				if before == after || before == "" || after == "" {
					continue
				}
				p.report(finding{
					at:      updated.At.Follow(path),
					message: fmt.Sprintf("CRD %q changes %s from %q to %q, which is immutable", updated.Name, path, before, after),
					related: p.before(old.At.Follow(path)),
					effect:  fmt.Sprintf(`the upgrade from %s is refused: "%s: Invalid value: field is immutable"`, p.previousName(), path),
					help:    fmt.Sprintf("set %s back to %s, or ship the changed API as a CRD of another name", path, before),
				})
			}
		}
	},
}

// crdSetting reads the outline, which has the default scope of v1beta1.
func crdSetting(crd *bundle.Object, path string) string {
	if path == "spec.scope" {
		return string(crd.CRD.Outline.Spec.Scope)
	}
	return crd.CRD.Outline.Spec.Names.Kind
}

var upgradeCRDRemoved = rule{
	id: "upgrade-crd-removed", severity: Warning, needs: needsEverything, when: onUpgrade,
	summary: "A CRD of the previous version is no longer shipped.",
	explain: `Classic OLM never deletes a CRD, so it stays on the cluster with its resources, which nothing reconciles any more; if
they have finalizers, they cannot be deleted either. OLMv1 deletes what a new version no longer ships, and the deletion of
a CRD takes its resources along.

Keep shipping the CRD until a release has moved or removed its resources.`,
	check: func(p *pass) {
		shipped := map[string]bool{}
		for crd := range p.OfKind(bundle.CRDKind) {
			shipped[crd.Name] = true
		}
		for old := range p.previous.CRDs() {
			if shipped[old.Name] || old.Later {
				continue
			}
			p.report(finding{
				at:      p.CSV.At("spec", "customresourcedefinitions", "owned"),
				message: fmt.Sprintf("CRD %q is no longer in the bundle", old.Name),
				related: p.before(old.At.Field("metadata", "name")),
				effect:  fmt.Sprintf("after the upgrade from %s, classic OLM leaves its resources with no operator, and OLMv1 may delete them", p.previousName()),
				help:    "keep the CRD in the bundle until a release has moved or removed its resources",
			})
		}
	},
}
