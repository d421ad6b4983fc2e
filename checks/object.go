package checks

import (
	"fmt"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/olmlint/olmlint/internal/apiserver"
	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/edit"
	"github.com/olmlint/olmlint/internal/target"
)

var objectRules = []*rule{
	&kindUnsupported, &kindGroupMismatch, &kindAPIAbsent, &manifestAPIVersionMissing, &apiRemoved, &nativeAPIMissing,
	&objectMetadata, &objectInvalid, &objectDuplicate,
	&crdInvalid, &crdSchemaInvalid, &crdCELUnsupported, &crdOwnedMissing, &crdOwnedMismatch, &crdNotOwned, &crdDuplicate,
}

// reportAbout leaves out the targets that never read the object.
func (p *pass) reportAbout(object *bundle.Object, f finding) {
	if own := f.on; object.Later {
		f.on = func(t target.Target) bool { return t.Has(target.OLMv1) && (own == nil || own(t)) }
	}
	p.report(f)
}

var objectMetadata = rule{
	id: "object-metadata", severity: Error, needs: needsObjects, fixable: true, yieldsTo: yieldsToTypes,
	summary: "An object has no name, a namespace, or a malformed label or annotation.",
	explain: `Every object needs a name, and labels and annotations that the API server takes; the annotations may hold 256 KiB in
all. OLM chooses the namespace at install, so the standard validators refuse a manifest that sets one. The CSV may
have a placeholder.`,
	check: func(p *pass) {
		anyName := func(string, bool) []string { return nil } // Its syntax depends on the kind.
		for _, object := range p.Objects {
			meta := object.ObjectMeta
			if _, isKnown := target.KindOf(object.Kind); !isKnown || object.Kind == bundle.CRDKind {
				continue
			}
			if object.Kind == bundle.CSVKind { // OLM replaces the namespace, and csv-name has the name.
				meta.Name, meta.Namespace = "csv", ""
			}
			for _, err := range apivalidation.ValidateObjectMeta(&meta, false, anyName, field.NewPath("metadata")) {
				p.reportAbout(object, metadataFinding(object, err))
			}
		}
	},
}

func metadataFinding(object *bundle.Object, err *field.Error) finding {
	f := refusedObject(object, err)
	if err.Field == "metadata.namespace" {
		f.message, f.effect = fmt.Sprintf("%s sets the namespace %q, but OLM chooses that at install", object, object.Namespace), sdkRefuses
		f.help, f.fix = "remove metadata.namespace", fix{description: "remove the namespace", edits: edit.Remove(f.at)}
	}
	for entry := range f.at.Entries() { // The error names the map, and the key or value at fault.
		if entry.Name == err.BadValue {
			f.at = entry.AtKey()
		} else if entry.Text() == err.BadValue && strings.HasSuffix(err.Field, "labels") {
			f.at = entry
		}
	}
	return f
}

func refusedObject(object *bundle.Object, err *field.Error) finding {
	return finding{
		at: object.At.Follow(err.Field), help: refusalHelp(err),
		message: fmt.Sprintf("the API server refuses %s: %s: %s", object, err.Field, refusalText(err)),
		effect:  fmt.Sprintf("the install fails with: %s %q is invalid", object.Kind, object.Name),
	}
}

var objectInvalid = rule{
	id: "object-invalid", severity: Error, needs: needsObjects, yieldsTo: yieldsToTypes,
	summary: "The API server refuses an object that the bundle ships.",
	explain: `This rule predicts the server's validation of Services, ConfigMaps, Secrets, ServiceAccounts, RBAC objects,
PodDisruptionBudgets, PriorityClasses and NetworkPolicies. A common case is a ClusterRoleBinding whose ServiceAccount
subject has no ´namespace´: OLM does not fill it in, so grant such rights through the CSV's ´clusterPermissions´.`,
	check: func(p *pass) {
		for _, object := range p.Objects {
			if object.Typed != nil && object.Kind != bundle.CSVKind {
				for _, err := range apiserver.Object(object.Typed) {
					p.reportAbout(object, refusedObject(object, err))
				}
			}
			if _, isService := object.Typed.(*corev1.Service); isService && strings.IndexFunc(object.Name, unicode.IsDigit) == 0 {
				f := refusedObject(object, field.Invalid(field.NewPath("metadata", "name"), object.Name, "must start with a letter"))
				f.on = target.ServiceNameLeadingDigit.Off
				p.reportAbout(object, f)
			}
		}
	},
}

var objectDuplicate = rule{
	id: "object-duplicate", severity: Warning, needs: needsObjects,
	summary: "Two manifests describe the same object.",
	explain: `Classic OLM applies both, so the later one wins; OLMv1 may refuse the bundle. It happens when a manifest is generated
under a new file name and the old file stays.`,
	check: func(p *pass) {
		first := map[[3]string]*bundle.Object{}
		for _, object := range p.Objects {
			key := [3]string{object.Group(), object.Kind, object.Name}
			if earlier := first[key]; earlier != nil && object.Name != "" && object.Kind != bundle.CSVKind && object.Kind != bundle.CRDKind {
				p.reportAbout(object, finding{
					at: object.At.Field("metadata", "name"), related: []related{{earlier.At.Field("metadata", "name"), "the first"}},
					message: fmt.Sprintf("the bundle has %s twice", object), effect: "one overwrites the other", help: "delete the one that is out of date",
				})
			}
			first[key] = object
		}
	},
}
