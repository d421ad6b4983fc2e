package target

import (
	"fmt"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for specs, want := range map[string]string{
		"openshift:4.9-4.11 openshift:4.10": "[openshift:4.9 openshift:4.10 openshift:4.11]",
		"Kubernetes:v1.34+olm:v0.16.1":      "[kubernetes:1.34+olm:0.16.1]",
		"openshift:4.18+olmv1 olmv1":        "[openshift:4.18+olmv1 olmv1]",
		"openshift:4.12+olmv1":              "does not ship OLMv1",
		"openshift:4.18-4.12":               "older release",
		"openshift:4.99":                    "no known release",
		"olm:9.0.0":                         "no known version",
		"openshift":                         "write it as",
		"kubernetes:1.34.3":                 "write it as",
		"kubernetes:1.34+helm":              "write it as",
	} {
		if got := fmt.Sprint(Parse(strings.Fields(specs)...)); !strings.Contains(got, want) {
			t.Errorf("%s gives %s, want %s", specs, got, want)
		}
	}
}

func TestParseRange(t *testing.T) {
	for text, want := range map[string]string{
		"=v4.12":            "[openshift:4.12] false",
		" v4.9 - v4.10 ":    "[openshift:4.9 openshift:4.10] false", //nolint:gocritic // The spaces are the case.
		"v4.9,v4.7":         "[openshift:4.7 openshift:4.9] false",
		"v4.5,v4.6":         "] true",
		"v4.12":             "] true",
		"=v4.12-v4.13":      "a single release",
		"v4.12-v4.13-v4.14": "two ends",
		"v4.13-v4.12":       "older release",
		"v4.12.1":           "like v4.12",
		"v4.12-":            "like v4.12",
	} {
		declared, err := ParseRange(text)
		if got := fmt.Sprint(declared.Targets(), declared.IsOpen(), err); !strings.Contains(got, want) {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}
