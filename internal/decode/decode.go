// Package decode fills Go types from parsed nodes, with the results of encoding/json, and says where a value does not fit.
package decode

import (
	"encoding/base64"
	"encoding/json"
	"reflect"
	"strconv"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsv1beta1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1"

	"github.com/olmlint/olmlint/internal/source"
)

// Result lists what did not fit.
type Result struct {
	// Mismatches make encoding/json fail.
	Mismatches []Mismatch
	// Strays are passed in silence by encoding/json.
	Strays []Stray
}

// Mismatch is a value of the wrong type.
type Mismatch struct {
	At source.Place
	// Want is the kind that the field takes. It is Null if the kind fits or several do; then Reason says what is wrong.
	Want   source.Kind
	Reason string
}

// Stray is a key that is no field of its struct.
type Stray struct {
	At source.Place
	// Struct is the type that lacks the field.
	Struct reflect.Type
	// Field is the field that the key matches in another case. If it is empty, the value was dropped.
	Field string
}

// Into fills the value that target points to. It goes on after a mismatch, and reads a scalar that
// should be a string as its text, so that the rest of the object can be checked.
func Into(at source.Place, target any) Result {
	d := decoder{root: at}
	if at.Exists() {
		d.value(at.Node, reflect.ValueOf(target).Elem())
	}
	return d.result
}

type decoder struct {
	root source.Place
	// path holds the position of each node from the root down. Places are made only for faults.
	path   []int
	result Result
}

func (d *decoder) here() source.Place {
	at := d.root
	for _, i := range d.path {
		at = at.Child(i)
	}
	return at
}

func (d *decoder) mismatch(want source.Kind, reason string) {
	d.result.Mismatches = append(d.result.Mismatches, Mismatch{d.here(), want, reason})
}

// expect reports whether the node is of the wanted kind, and records a mismatch if not.
func (d *decoder) expect(n *source.Node, want source.Kind) bool {
	if n.Kind != want {
		d.mismatch(want, "")
	}
	return n.Kind == want
}

func (d *decoder) child(position int, n *source.Node, v reflect.Value) {
	d.path = append(d.path, position)
	d.value(n, v)
	d.path = d.path[:len(d.path)-1]
}

func (d *decoder) value(n *source.Node, v reflect.Value) {
	if n.Kind == source.Null {
		return
	}
	if v.Kind() == reflect.Pointer {
		if v.IsNil() { // A field that is there in two cases is merged.
			v.Set(reflect.New(v.Type().Elem()))
		}
		v = v.Elem()
	}
	if v.Type() != stringType && d.custom(n, v) {
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		d.structure(n, v)
	case reflect.Map:
		d.mapping(n, v)
	case reflect.Slice:
		d.slice(n, v)
	case reflect.Interface:
		v.Set(reflect.ValueOf(n.Unstructured()))
	case reflect.String:
		d.expect(n, source.String)
		v.SetString(n.Value)
	case reflect.Bool:
		d.expect(n, source.Bool)
		v.SetBool(n.Value == "true")
	default:
		d.number(n, v)
	}
}

var stringType = reflect.TypeFor[string]()

// custom handles the types that decode themselves.
func (d *decoder) custom(n *source.Node, v reflect.Value) bool {
	switch target := v.Addr().Interface().(type) {
	// These would encode and decode a schema again at each level of its nesting.
	case *apiextensionsv1.JSONSchemaPropsOrArray:
		d.either(n, source.List, reflect.ValueOf(&target.JSONSchemas), reflect.ValueOf(&target.Schema))
	case *apiextensionsv1beta1.JSONSchemaPropsOrArray:
		d.either(n, source.List, reflect.ValueOf(&target.JSONSchemas), reflect.ValueOf(&target.Schema))
	case *apiextensionsv1.JSONSchemaPropsOrBool:
		target.Allows = n.Kind == source.Map
		d.either(n, source.Bool, reflect.ValueOf(&target.Allows), reflect.ValueOf(&target.Schema))
	case *apiextensionsv1beta1.JSONSchemaPropsOrBool:
		target.Allows = n.Kind == source.Map
		d.either(n, source.Bool, reflect.ValueOf(&target.Allows), reflect.ValueOf(&target.Schema))
	case json.Unmarshaler:
		d.unmarshal(n, target)
	default:
		return false
	}
	return true
}

// either fills other if the node is of that kind, and schema if it is a map.
func (d *decoder) either(n *source.Node, kind source.Kind, other, schema reflect.Value) {
	switch {
	case n.Kind == kind:
		d.value(n, other.Elem())
	case n.Kind == source.Map, kind == source.Bool: // Upstream ignores a scalar where it takes a schema or a list.
		d.value(n, schema.Elem())
	}
}

func (d *decoder) unmarshal(n *source.Node, target json.Unmarshaler) {
	if err := target.UnmarshalJSON(n.AppendJSON(nil)); err != nil {
		d.mismatch(source.Null, err.Error())
	}
}

func (d *decoder) structure(n *source.Node, v reflect.Value) {
	if !d.expect(n, source.Map) {
		return
	}
	fields := fieldsOf(v.Type())
	for i := 0; i < len(n.Children); i += 2 {
		key := n.Children[i].Value
		index, exact := fields.byName[key]
		if !exact {
			name := fields.inAnyCase(key)
			d.result.Strays = append(d.result.Strays, Stray{d.here().Child(i / 2).AtKey(), v.Type(), name})
			if index = fields.byName[name]; index == nil {
				continue
			}
		}
		d.child(i/2, &n.Children[i+1], v.FieldByIndex(index))
	}
}

func (d *decoder) mapping(n *source.Node, v reflect.Value) {
	if !d.expect(n, source.Map) {
		return
	}
	if v.IsNil() {
		v.Set(reflect.MakeMapWithSize(v.Type(), len(n.Children)/2))
	}
	key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
	for i := 0; i < len(n.Children); i += 2 {
		key.SetString(n.Children[i].Value)
		value.SetZero()
		d.child(i/2, &n.Children[i+1], value)
		v.SetMapIndex(key, value)
	}
}

func (d *decoder) slice(n *source.Node, v reflect.Value) {
	if v.Type().Elem().Kind() == reflect.Uint8 && n.Kind != source.List {
		data, err := base64.StdEncoding.DecodeString(n.Value)
		if d.expect(n, source.String) && err != nil {
			d.mismatch(source.Null, err.Error())
		}
		v.SetBytes(data)
		return
	}
	if !d.expect(n, source.List) {
		return
	}
	v.Set(reflect.MakeSlice(v.Type(), len(n.Children), len(n.Children)))
	for i := range n.Children {
		d.child(i, &n.Children[i], v.Index(i))
	}
}

func (d *decoder) number(n *source.Node, v reflect.Value) {
	isNumber := d.expect(n, source.Number)
	number, _ := strconv.ParseFloat(n.Value, 64) // Text that is no number has its mismatch already.
	whole, err := strconv.ParseInt(n.Value, 10, 64)
	if err != nil && number == float64(int64(number)) { // JSON's 1.0 passes through an unstructured object as 1.
		whole, err = int64(number), nil
	}
	switch {
	case v.CanFloat():
		v.SetFloat(number)
	case err == nil && v.CanInt() && !v.OverflowInt(whole):
		v.SetInt(whole)
	case err == nil && v.CanUint() && whole >= 0 && !v.OverflowUint(uint64(whole)):
		v.SetUint(uint64(whole))
	case isNumber:
		d.mismatch(source.Null, n.Value+" is not a whole number that fits "+v.Kind().String())
	}
}
