package apiserver

import (
	"encoding/json"
	"maps"
	"reflect"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// encodeStruct gives what the server validates after a struct was sent as JSON: unknown fields and nulls pruned,
// defaults applied. Going by the schema, it never touches the bulk of a CSV, such as its icon and examples.
func encodeStruct(value reflect.Value, s *schema.Structural) map[string]any {
	object := map[string]any{}
	for i := range value.NumField() {
		name, options := jsonTag(value.Type().Field(i))
		if name == "" { // An embedded struct.
			maps.Copy(object, encodeStruct(value.Field(i), s))
			continue
		}
		if _, known := s.Properties[name]; !known {
			continue
		}
		property := s.Properties[name]
		if encoded := encodeField(value.Field(i), options, &property); encoded != nil {
			object[name] = encoded
		}
	}
	return object
}

func encodeField(value reflect.Value, options string, s *schema.Structural) any {
	empty := value.IsZero() && value.Kind() != reflect.Struct || value.Kind() == reflect.Slice && value.Len() == 0
	if empty && strings.Contains(options, "omitempty") || value.IsZero() && strings.Contains(options, "omitzero") {
		return s.Default.Object
	}
	return encode(value, s)
}

func encode(value reflect.Value, s *schema.Structural) any {
	if value = reflect.Indirect(value); !value.IsValid() || value.Kind() == reflect.Slice && value.IsNil() {
		return nil
	}
	switch {
	case value.Kind() == reflect.Slice && s.Items == nil && s.Type == "": // Only its presence matters.
		return []any{}
	case value.Type().Implements(reflect.TypeFor[json.Marshaler]()):
	case value.Kind() == reflect.String:
		return value.String()
	case value.CanInt():
		return value.Int()
	case value.Kind() == reflect.Struct:
		return encodeStruct(value, s)
	case value.Kind() == reflect.Slice:
		items := make([]any, value.Len())
		for i := range items {
			items[i] = encode(value.Index(i), s.Items)
		}
		return items
	}
	var decoded any
	if text, err := json.Marshal(value.Interface()); err != nil || utiljson.Unmarshal(text, &decoded) != nil {
		return nil // A value that was decoded from JSON always encodes again.
	}
	return decoded
}

func jsonTag(field reflect.StructField) (name, options string) {
	name, options, _ = strings.Cut(field.Tag.Get("json"), ",")
	return name, options
}
