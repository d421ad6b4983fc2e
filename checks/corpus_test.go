package checks

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/operator-framework/api/pkg/manifests"
	"github.com/operator-framework/api/pkg/validation"

	"github.com/olmlint/olmlint/internal/sharedtest"
)

func TestCases(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(sharedtest.Path(t, "cases"), "*", "case.json"))
	for _, file := range files {
		dir := filepath.Dir(file)
		var c struct {
			Args, Mentions []string
			Rule           string
			Severity       Severity
		}
		if err := json.Unmarshal([]byte(readText(t, file)), &c); err != nil {
			t.Fatal(err)
		}
		isTheFault := func(f Finding) bool {
			lacks := func(mention string) bool { return !strings.Contains(f.Message, mention) }
			return f.Severity.AtLeast(c.Severity) && (c.Rule == "" || f.Rule == c.Rule) && !slices.ContainsFunc(c.Mentions, lacks)
		}
		lint := func(name string) *Report {
			options := Options{Inputs: []string{filepath.Join(dir, name)}}
			for pair := range slices.Chunk(c.Args, 2) {
				if pair[0] == "--previous" {
					options.Previous = filepath.Join(dir, pair[1])
				} else {
					options.Targets = append(options.Targets, pair[1])
				}
			}
			return mustRun(t, options)
		}
		if good := lint("good"); good.Summary.Errors > 0 || slices.ContainsFunc(good.Findings, isTheFault) {
			t.Errorf("%s: good has:\n%s", filepath.Base(dir), describe(good.Findings))
		}
		if _, err := os.Stat(filepath.Join(dir, "bad")); err == nil {
			if bad := lint("bad"); !slices.ContainsFunc(bad.Findings, isTheFault) || bad.Summary.Errors > 1 {
				t.Errorf("%s: bad has:\n%s", filepath.Base(dir), describe(bad.Findings))
			}
		}
	}
}

// A real API server accepted every Deployment and every v1 CRD of the corpus.
func TestCorpusHasNoFalseRefusal(t *testing.T) {
	t.Parallel()
	report := mustRun(t, Options{Inputs: []string{sharedtest.Corpus(t, "operators")}, Targets: on("kubernetes:1.34"), Enable: []string{"*"}})
	if records := sharedtest.Records[struct{ Bundle string }](t, "pod-security.jsonl"); len(report.Bundles) != len(records) {
		t.Errorf("checked %d bundles, of %d", len(report.Bundles), len(records))
	}
	for _, f := range report.Findings {
		if hasAnyPrefix(f.Rule, []string{"deployment-", "crd-invalid", "crd-schema-", "internal-", "validator-", "limit-"}) {
			t.Errorf("%s:\n%s", f.Bundle, describe([]Finding{f}))
		}
	}
}

// Upstream's loader is slow, so this asks it only about the bundles in which olmlint finds no error.
func TestNoErrorOfTheStandardValidatorsIsLost(t *testing.T) {
	if os.Getenv("OLMLINT_SLOW_TESTS") == "" {
		t.Skip("it takes a minute; set OLMLINT_SLOW_TESTS")
	}
	report := mustRun(t, Options{Inputs: []string{sharedtest.Corpus(t, "operators")}})
	for _, b := range report.Bundles {
		if slices.ContainsFunc(report.Findings, func(f Finding) bool { return f.Bundle == b.Input && f.Severity == Error }) {
			continue
		}
		loaded, err := manifests.GetBundleFromDir(b.Input)
		if err != nil {
			t.Logf("upstream cannot load %s: %v", b.Input, err)
			continue
		}
		for _, result := range validation.DefaultBundleValidators.Validate(loaded.ObjectsToValidate()...) {
			for _, err := range result.Errors {
				if !strings.Contains(err.Detail, "MinKubeVersion has an invalid value: v") {
					t.Errorf("%s: %v", b.Input, err)
				}
			}
		}
	}
}
