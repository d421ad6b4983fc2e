//go:build conformance

package conformance

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/olmlint/olmlint/checks"
)

func TestProductCRDs(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	for _, crd := range append(schemaCRDs(t, 1500), outlineCRDs(t, 300)...) {
		w.draft().defining(&unstructured.Unstructured{Object: crd}).write()
	}
	compareCRDs(t, newAgreement(t), lint(t, append(testdataBundles(t), w.dirs...)))
}

// outlineCRDs vary in all that surrounds the schema.
func outlineCRDs(t *testing.T, count int) []document {
	var crds []document
	for _, variant := range variants[apiextensionsv1.CustomResourceDefinition](t, "crds", count) {
		if slices.ContainsFunc(variant.Spec.Versions, crashesServer) {
			continue
		}
		variant.TypeMeta = crdType
		crd, err := runtime.DefaultUnstructuredConverter.ToUnstructured(variant)
		must(t, err)
		crds = append(crds, crd)
	}
	return crds
}

// crashesServer tells a version on which the server panics and gives no verdict.
func crashesServer(version apiextensionsv1.CustomResourceDefinitionVersion) bool {
	return len(version.SelectableFields) > 0 && version.Schema != nil && version.Schema.OpenAPIV3Schema == nil
}

// isOnlyTheSDKs tells a finding that makes no claim about the server, such as one for a namespace, which the server drops.
func isOnlyTheSDKs(f checks.Finding) bool {
	return strings.HasPrefix(f.Effect, "operator-sdk bundle validate refuses")
}

// compareCRDs submits each v1 CRD as its file has it.
func compareCRDs(t *testing.T, crds *agreement, verdicts []verdict) {
	mayHoldCRD := func(text []byte) bool { return bytes.Contains(text, []byte(crdType.APIVersion)) }
	for _, v := range verdicts {
		for _, file := range manifestsWith(t, v.dir, mayHoldCRD) {
			crd := &unstructured.Unstructured{}
			must(t, yaml.Unmarshal(readFile(t, file), &crd.Object))
			if crd.GroupVersionKind() == crdType.GroupVersionKind() {
				inFile := v.where(func(f checks.Finding) bool { return f.File == filepath.ToSlash(file) && !isOnlyTheSDKs(f) })
				crds.check(inFile.predicts("crd-invalid", "crd-schema-invalid"), server.dryRun(t, crd), crd)
			}
		}
	}
}
