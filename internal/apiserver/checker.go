package apiserver

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// checker collects errors. A method that returns a bool says whether the value passed,
// so that its caller can skip the checks that would report the same fault again.
type checker struct{ errs field.ErrorList }

// syntax lists what is wrong with a string, as apimachinery's helpers do.
type syntax func(string) []string

func (c *checker) add(errs ...*field.Error) bool {
	c.errs = append(c.errs, errs...)
	return len(errs) == 0
}

func (c *checker) require(path *field.Path, present bool) bool {
	return present || c.add(field.Required(path, ""))
}

// invalid makes one error of all that is wrong with a value.
func invalid[T string | int32 | int64](c *checker, path *field.Path, value T, problems []string) bool {
	return len(problems) == 0 || c.add(field.Invalid(path, value, strings.Join(problems, "; ")))
}

func (c *checker) matches(path *field.Path, value string, check syntax) bool {
	return invalid(c, path, value, check(value))
}

func (c *checker) optional(path *field.Path, value string, check syntax) {
	if value != "" {
		c.matches(path, value, check)
	}
}

func (c *checker) required(path *field.Path, value string, check syntax) bool {
	return c.require(path, value != "") && c.matches(path, value, check)
}

func oneOf[T ~string](c *checker, path *field.Path, value T, supported ...T) bool {
	return slices.Contains(supported, value) || c.add(field.NotSupported(path, string(value), supported))
}

// emptyOrOneOf is for fields whose empty value means the default.
func emptyOrOneOf[T ~string](c *checker, path *field.Path, value T, supported ...T) bool {
	return value == "" || oneOf(c, path, value, supported...)
}

func nilOrOneOf[T ~string](c *checker, path *field.Path, value *T, supported ...T) bool {
	return value == nil || oneOf(c, path, *value, supported...)
}

// repeated records the value, and says whether it was already there.
func repeated[T comparable](seen sets.Set[T], value T) bool {
	before := len(seen)
	return len(seen.Insert(value)) == before
}

func (c *checker) unique(path *field.Path, value string, seen sets.Set[string]) {
	if repeated(seen, value) {
		c.add(field.Duplicate(path, value))
	}
}

func (c *checker) nonNegative(path *field.Path, value int32) bool {
	return c.add(apivalidation.ValidateNonnegativeField(int64(value), path)...)
}

func (c *checker) portNumber(path *field.Path, port int32) bool {
	return invalid(c, path, port, validation.IsValidPortNum(int(port)))
}

func (c *checker) portNumberOrName(path *field.Path, port intstr.IntOrString) {
	if port.Type == intstr.String {
		c.matches(path, port.StrVal, validation.IsValidPortName)
	} else {
		c.portNumber(path, port.IntVal)
	}
}

func (c *checker) protocol(path *field.Path, protocol corev1.Protocol) {
	oneOf(c, path, protocolOrTCP(protocol), corev1.ProtocolSCTP, corev1.ProtocolTCP, corev1.ProtocolUDP)
}

func protocolOrTCP(protocol corev1.Protocol) corev1.Protocol {
	return cmp.Or(protocol, corev1.ProtocolTCP)
}

// ip allows leading zeros, which only the newest servers refuse.
func (c *checker) ip(path *field.Path, address string) bool {
	return c.add(validation.IsValidIPForLegacyField(path, address, false, nil)...)
}

func (c *checker) cidr(path *field.Path, block string) bool {
	return c.add(validation.IsValidCIDRForLegacyField(path, block, false, nil)...)
}

func (c *checker) countOrPercent(path *field.Path, value *intstr.IntOrString) bool {
	switch {
	case value == nil:
		return true
	case value.Type == intstr.String:
		return c.matches(path, value.StrVal, validation.IsValidPercent)
	}
	return c.nonNegative(path, value.IntVal)
}

// shareOfPods is a count, or a percentage of at most 100.
func (c *checker) shareOfPods(path *field.Path, value *intstr.IntOrString) {
	if c.countOrPercent(path, value) && value != nil && value.Type == intstr.String && amount(*value) > 100 {
		c.add(field.Invalid(path, value.StrVal, "must not be greater than 100%"))
	}
}

// amount is the number in a count or a percentage, or -1 if there is none.
func amount(value intstr.IntOrString) int {
	number, err := strconv.Atoi(strings.TrimSuffix(value.String(), "%"))
	if err != nil {
		return -1
	}
	return number
}

func count(conditions ...bool) (held int) {
	for _, condition := range conditions {
		if condition {
			held++
		}
	}
	return held
}
