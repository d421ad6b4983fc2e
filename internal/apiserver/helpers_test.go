package apiserver

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"
)

// fault is a pair of inputs: text with bad in place of its $ is refused, and with good it is accepted.
// want is the one error's type, without its FieldValue prefix, and its path.
type fault struct{ text, bad, good, want string }

// testFaults puts each text in place of the $ in frame, a YAML document. The wanted paths start after prefix.
func testFaults[T any](t *testing.T, check func(*T) field.ErrorList, frame, prefix string, faults []fault) {
	t.Helper()
	for _, f := range faults {
		t.Run(f.want, func(t *testing.T) {
			input := strings.Replace(frame, "$", f.text, 1)
			kind, path, _ := strings.Cut(f.want, " ")
			expect(t, check, strings.Replace(input, "$", f.bad, 1), kind+" "+prefix+path)
			expect(t, check, strings.Replace(input, "$", f.good, 1))
		})
	}
}

// expect also fails if check changes its input.
func expect[T any](t *testing.T, check func(*T) field.ErrorList, input string, want ...string) {
	t.Helper()
	value := decode[T](t, input)
	errs := check(value)
	if got := summarize(errs); !slices.Equal(got, want) {
		t.Errorf("%.500s\n got %q\nwant %q\n%.500v", input, got, want, errs.ToAggregate())
	}
	if !reflect.DeepEqual(value, decode[T](t, input)) {
		t.Errorf("the input was changed: %.500s", input)
	}
}

func decode[T any](t *testing.T, input string) *T {
	t.Helper()
	value := new(T)
	decodeInto(t, input, value)
	return value
}

// decodeInto is strict, so that a mistyped field cannot make an input pass.
func decodeInto[T any](t *testing.T, input string, value T) {
	t.Helper()
	if err := yaml.UnmarshalStrict([]byte(input), value); err != nil {
		t.Fatalf("%.500s: %v", input, err)
	}
}

func summarize(errs field.ErrorList) []string {
	var lines []string
	for _, err := range errs {
		lines = append(lines, strings.TrimPrefix(string(err.Type), "FieldValue")+" "+err.Field)
	}
	return lines
}
