package decode

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// fields are the JSON fields of a struct, those of its inlined structs included.
type fields struct {
	byName map[string][]int
	names  []string
}

var fieldCache sync.Map // Of reflect.Type to *fields.

func fieldsOf(structType reflect.Type) *fields {
	if cached, found := fieldCache.Load(structType); found {
		return cached.(*fields)
	}
	all := &fields{byName: map[string][]int{}}
	all.add(structType, nil)
	fieldCache.Store(structType, all)
	return all
}

func (f *fields) add(structType reflect.Type, above []int) {
	for field := range structType.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		index := slices.Concat(above, field.Index)
		switch {
		case name == "" && field.Anonymous && field.Type.Kind() == reflect.Struct:
			f.add(field.Type, index)
		case name != "-" && field.IsExported():
			name = cmp.Or(name, field.Name)
			f.byName[name], f.names = index, append(f.names, name)
		}
	}
}

func (f *fields) inAnyCase(key string) string {
	if i := slices.IndexFunc(f.names, func(name string) bool { return strings.EqualFold(name, key) }); i >= 0 {
		return f.names[i]
	}
	return ""
}

// FieldNames lists the JSON names of a struct's fields.
func FieldNames(structType reflect.Type) []string { return fieldsOf(structType).names }
