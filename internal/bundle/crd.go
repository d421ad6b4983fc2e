package bundle

import (
	"slices"

	"github.com/operator-framework/api/pkg/validation"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsv1beta1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/olmlint/olmlint/internal/apiserver"
	"github.com/olmlint/olmlint/internal/decode"
	"github.com/olmlint/olmlint/internal/source"
)

// The apiVersions of a CRD.
const (
	CRDv1      = "apiextensions.k8s.io/v1"
	CRDv1beta1 = "apiextensions.k8s.io/v1beta1"
)

// CRD is what the rules need of a CustomResourceDefinition. Bundles with the same file share it: do not change it.
type CRD struct {
	// Outline is the CRD as v1, without its schemas. They are most of a catalog's bytes, and only upgrades need them.
	Outline *apiextensionsv1.CustomResourceDefinition
	// Refusals are the API server's. For v1beta1, whose schemas had laxer rules, they leave the schemas out.
	Refusals field.ErrorList
	// CEL is set for a v1 CRD without Refusals.
	CEL CELNeed
}

// FullCRD decodes a CRD with its schemas, as v1. It needs a Loader with KeepSchemas. The caller owns the result.
func (o *Object) FullCRD() *apiextensionsv1.CustomResourceDefinition {
	if o.APIVersion == CRDv1beta1 {
		var beta apiextensionsv1beta1.CustomResourceDefinition
		decode.Into(o.At, &beta)
		return asV1(&beta)
	}
	var crd apiextensionsv1.CustomResourceDefinition
	decode.Into(o.At, &crd)
	return &crd
}

// decodeCRD validates while the schemas are at hand, so that they need not be kept.
func (o *Object) decodeCRD(sound *soundSchemas) {
	switch o.APIVersion {
	case CRDv1:
		t := thinner{sound, map[uint64]bool{}}
		thin := t.crd(*o.At.Node)
		if o.decodeV1(o.At.File.Root(&thin)); len(o.Mismatches)+len(o.CRD.Refusals) == 0 {
			sound.add(t.kept)
			o.CRD.CEL = newestCELNeed(o.At.Node)
		} else {
			o.decodeV1(o.At) // For every copy of the fault, each at its own place.
		}
	case CRDv1beta1:
		var beta apiextensionsv1beta1.CustomResourceDefinition
		o.CRD = &CRD{}
		if o.Result = decode.Into(o.At, &beta); len(o.Mismatches) == 0 {
			o.CRD.Refusals = betaRefusals(&beta)
		}
		o.CRD.Outline = asV1(&beta)
	default:
		return
	}
	for i := range o.CRD.Outline.Spec.Versions {
		o.CRD.Outline.Spec.Versions[i].Schema = nil
	}
	o.Strays = nil
}

func (o *Object) decodeV1(at source.Place) {
	o.CRD = &CRD{Outline: &apiextensionsv1.CustomResourceDefinition{}}
	if o.Result = decode.Into(at, o.CRD.Outline); len(o.Mismatches) == 0 {
		o.CRD.Refusals = apiserver.CRD(o.CRD.Outline)
	}
}

func betaRefusals(beta *apiextensionsv1beta1.CustomResourceDefinition) field.ErrorList {
	var refusals field.ErrorList
	for _, result := range validation.CustomResourceDefinitionValidator.Validate(beta) {
		for _, err := range result.Errors {
			refusals = append(refusals, &field.Error{Type: field.ErrorType(err.Type), Field: err.Field, BadValue: err.BadValue, Detail: err.Detail})
		}
	}
	return refusals
}

func asV1(beta *apiextensionsv1beta1.CustomResourceDefinition) *apiextensionsv1.CustomResourceDefinition {
	apiextensionsv1beta1.SetObjectDefaults_CustomResourceDefinition(beta)
	var internal apiextensions.CustomResourceDefinition
	var crd apiextensionsv1.CustomResourceDefinition
	// A conversion fails only on a default or an example that is no JSON, and ours were JSON to begin with.
	_ = apiextensionsv1beta1.Convert_v1beta1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(beta, &internal, nil)
	_ = apiextensionsv1.Convert_apiextensions_CustomResourceDefinition_To_v1_CustomResourceDefinition(&internal, &crd, nil)
	return &crd
}

// dropSchemas frees the nodes of the schemas, at which no finding will point.
func (o *Object) dropSchemas() {
	spec := o.At.Field("spec")
	for _, holder := range append(slices.Collect(spec.Field("versions").Items()), spec) {
		if schema := holder.Field("schema").Or(holder.Field("validation")); schema.Exists() {
			schema.Node.Children = nil
		}
	}
}
