package bundle

import (
	"fmt"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/olmlint/olmlint/internal/apiserver"
	"github.com/olmlint/olmlint/internal/decode"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

// The kinds that OLM treats apart.
const (
	CSVKind = "ClusterServiceVersion"
	CRDKind = "CustomResourceDefinition"
)

// Object is one manifest that has a kind.
type Object struct {
	At               source.Place
	APIVersion, Kind string
	metav1.ObjectMeta
	// Later is set for an object that follows another in its file. Only OLMv1 reads it.
	Later bool

	// Typed is a CSV, or an object of one of apiserver.New's kinds in its own group. Else it is nil.
	Typed runtime.Object
	// CRD is set for a CRD of a known apiVersion.
	CRD *CRD
	// Result is what did not fit the object's Go type, or its metadata if it has no type here.
	decode.Result
}

// String names the object for a message, as in: Service "metrics".
func (o *Object) String() string { return fmt.Sprintf("%s %q", o.Kind, o.Name) }

// Group is the API group that the manifest names.
func (o *Object) Group() string { return schema.FromAPIVersionAndKind(o.APIVersion, o.Kind).Group }

// IsForeign reports whether the kind has the name of one that OLM knows, but belongs to another API group.
func (o *Object) IsForeign() bool {
	kind, known := target.KindOf(o.Kind)
	isOldNetworkPolicy := o.Kind == "NetworkPolicy" && o.Group() == "extensions"
	return known && o.APIVersion != "" && o.Group() != kind.Group && !isOldNetworkPolicy
}

// newObject decodes a document's root. It returns nil for anything but a map with a kind.
func newObject(at source.Place, sound *soundSchemas) *Object {
	kind := at.Key("kind")
	if kind.Kind() != source.String || kind.Text() == "" {
		return nil
	}
	o := &Object{At: at, Kind: kind.Text(), APIVersion: at.Key("apiVersion").Text()}
	o.Result = decode.Into(at.Field("metadata"), &o.ObjectMeta)
	switch {
	case o.Kind == CSVKind:
		o.Typed = &v1alpha1.ClusterServiceVersion{}
	case o.Kind == CRDKind:
		o.decodeCRD(sound)
	case !o.IsForeign():
		o.Typed = apiserver.New(o.Kind)
	}
	if o.Typed != nil {
		o.Result = decode.Into(at, o.Typed)
	}
	return o
}
