package apiserver

import "testing"

func TestCELNeeds(t *testing.T) {
	for rule, want := range map[string]int{
		"self == oldSelf":                                  0,
		"has(self.a) ? size(self.a) > 0 : true":            0,
		"self.all(x, x.contains('a') && isURL(x))":         0,
		"self.exists_one(x, x in ['isIP(x)', '.?'])":       0,
		"self.map(x, x.lowerAscii()).isSorted()":           0,
		"isQuantity(self)":                                 29,
		"self.?a.orValue(1) > 0":                           29,
		"sets.contains(self, ['a'])":                       30,
		"self.all(x, isCIDR(x))":                           31,
		"!format.dns1123Label().validate(self).hasValue()": 32,
		"self.all(key, value, key != value)":               33,
		"isSemver(self)":                                   34,
		"self.distinct().size() == self.size()":            35,
	} {
		if got := CELNeeds(rule); got != want {
			t.Errorf("%s: got %d, want %d", rule, got, want)
		}
	}
}
