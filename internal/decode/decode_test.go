package decode

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsv1beta1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1"

	"github.com/olmlint/olmlint/internal/sharedtest"
	"github.com/olmlint/olmlint/internal/source"
)

func parsed(text string) source.Place {
	return (&source.File{Text: text}).Root(source.Parse(text)[0].Root)
}

func read(t *testing.T, path string) source.Place {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return parsed(string(data))
}

var typesOfKind = map[string][]reflect.Type{
	"ClusterServiceVersion":    {reflect.TypeFor[v1alpha1.ClusterServiceVersion]()},
	"CustomResourceDefinition": {reflect.TypeFor[apiextensionsv1.CustomResourceDefinition](), reflect.TypeFor[apiextensionsv1beta1.CustomResourceDefinition]()},
}

func checkAgreement(t *testing.T, at source.Place, types []reflect.Type) {
	t.Helper()
	text := at.Node.AppendJSON(nil)
	for _, of := range types {
		got, want := reflect.New(of).Interface(), reflect.New(of).Interface()
		result, err := Into(at, got), json.Unmarshal(text, want)
		if (err != nil) != (len(result.Mismatches) > 0) || err == nil && !reflect.DeepEqual(got, want) {
			t.Fatalf("%s: encoding/json gives another value, or the error %v against %d mismatches, for:\n%.6000s", of, err, len(result.Mismatches), text)
		}
	}
}

func valuesOf(at source.Place) []*source.Node {
	var all []*source.Node
	for i := range at.Len() {
		all = append(append(all, at.Child(i).Node), valuesOf(at.Child(i))...)
	}
	return all
}

const richCRD = `
kind: CustomResourceDefinition
metadata: {creationTimestamp: null, labels: {a: b}, generation: 3}
spec:
  conversion: {webhook: {clientConfig: {caBundle: aGk=, service: {port: 443}}}}
  validation: &validation
    openAPIV3Schema:
      additionalProperties: {type: string}
      additionalItems: false
      dependencies: {a: [b], c: {type: object}}
      properties:
        a: {items: {default: {b: 1}, maximum: 1.5, maxLength: 3}, enum: [x, 1, null], example: x}
        b: {items: [{nullable: true}], not: {x-kubernetes-validations: [{rule: x}]}}
  versions: [{schema: *validation}]
`

func TestAgreesWithEncodingJSONOnAnyValueInAnyField(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	others := parsed(`[null, true, false, 0, -1, 1.5, 3000000000, "", x, "1", 10m, 2024-01-02T03:04:05Z, [], [null], [1], [x], [{}], {}, {a: null}, {Name: x}, {type: 1}]`).Node.Children
	for _, at := range []source.Place{read(t, "../../testdata/widget-operator/manifests/widget.clusterserviceversion.yaml"), parsed(richCRD)} {
		types, values := typesOfKind[at.Key("kind").Text()], valuesOf(at)
		checkAgreement(t, at, types)
		for range 2000 {
			value := values[random.IntN(len(values))]
			original := *value
			*value = others[random.IntN(len(others))]
			checkAgreement(t, at, types)
			*value = original
		}
	}
}

func TestAgreesWithEncodingJSONOnRealManifests(t *testing.T) {
	for _, name := range []string{"ack-ssm-controller", "bpfman-operator", "slurm-operator", "dynatrace-operator", "clickhouse"} {
		versions, _ := filepath.Glob(sharedtest.Corpus(t, "operators", name, "*", "manifests"))
		if len(versions) == 0 {
			t.Fatalf("%s has no bundle", name)
		}
		files, _ := filepath.Glob(filepath.Join(versions[len(versions)-1], "*"))
		for _, file := range files {
			if at := read(t, file); at.Exists() {
				checkAgreement(t, at, typesOfKind[at.Key("kind").Text()])
			}
		}
	}
}

func TestSaysWhatDoesNotFit(t *testing.T) {
	var csv v1alpha1.ClusterServiceVersion
	result := Into(parsed("spec: {maturity: 4.10, keywords: x, DisplayName: d, colour: red, webhookdefinitions: [{containerPort: 1.5}]}"), &csv)
	var got []string
	for _, m := range result.Mismatches {
		got = append(got, m.At.Path()+" wants "+m.Want.String()+" "+m.Reason)
	}
	for _, s := range result.Strays {
		got = append(got, s.At.Path()+" is "+s.Field)
	}
	want := []string{
		"spec.maturity wants a string ", "spec.keywords wants a list ", "spec.webhookdefinitions[0].containerPort wants null 1.5 is not a whole number that fits int32",
		"spec.DisplayName is displayName", "spec.colour is ",
	}
	if !slices.Equal(got, want) || csv.Spec.DisplayName != "d" || csv.Spec.Maturity != "4.1" {
		t.Errorf("got %q and %+v", got, csv.Spec)
	}
}

func TestAFieldInTwoCasesIsMerged(t *testing.T) {
	checkAgreement(t, parsed("{metadata: {Labels: {a: b}, labels: {c: d}}, spec: {Selector: {matchLabels: {a: b}}, selector: {}}}"), typesOfKind["ClusterServiceVersion"])
}
