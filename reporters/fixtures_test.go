package reporters_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/reporters"
)

var update = flag.Bool("update", false, "rewrite the golden files")

const csvFile = "bundle/manifests/widget.clusterserviceversion.yaml"

// awkward holds everything that some format gives a meaning to.
const awkward = "::error::<b>&amp; 100%0A, a|b `c` [d](1) {0} ]]> @e ##[group]\n::warning::\r\x1b[31m\x00\xff\u202e\ufffe\t日本"

var usual = reporters.Options{Version: "v1.2.3", FailOn: checks.Error, Root: "/repo", WorkDir: "/repo/operator"}

// at locates the first word in the excerpt.
func at(file string, line int, excerpt, word string) checks.Location {
	before, _, _ := strings.Cut(excerpt, word)
	column := len([]rune(before)) + 1
	return checks.Location{
		File: file, Line: line, Column: column, EndLine: line, EndColumn: column + len([]rune(word)),
		Excerpt: excerpt, ExcerptColumn: 1,
	}
}

func sampleRules() []checks.Rule {
	return []checks.Rule{
		{
			ID: "webhook-port-mismatch", Severity: checks.Warning, Family: "Webhooks",
			Summary:     "A webhook's Service forwards to a port that its pod does not declare.",
			Explanation: "OLM forwards to `targetPort`, or to\n`containerPort` when that is unset.\n\nSet it:\n\n    targetPort: 9443\n",
		},
		{
			ID: "namespace-template-invalid", Severity: checks.Error, Family: "Namespace template", Fixable: true,
			Summary: "The namespace template is not a valid Namespace.", Explanation: "The console drops it in silence.",
		},
		{
			ID: "webhook-name-long", Severity: checks.Note, Family: "Webhooks", OptIn: true, Fixable: true,
			Summary: "A name of the form <a>|<b> is long.",
		},
	}
}

func sampleReport() *checks.Report {
	targets := []string{"openshift:4.16", "openshift:4.17", "openshift:4.18", "kubernetes:1.34"}
	comma := at(csvFile, 9, `          "team": "tools",`, ",")
	return &checks.Report{
		Rules:   sampleRules(),
		Summary: checks.Summary{Errors: 1, Warnings: 1, Notes: 1, Suppressed: 2},
		Bundles: []checks.Bundle{
			{Input: "bundle", Package: "widget", Version: "1.2.0", Targets: targets, PodSecurity: map[string]string{"kubernetes:1.34": "baseline"}},
			{
				Input: "catalog#gadget.v0.3.0", Package: "gadget", Version: "0.3.0", Targets: targets[3:],
				Skipped: []string{"psa-enforce-violation", "webhook-port-mismatch"}, SkipReason: "the catalog entry has no Deployments",
			},
			{Input: "sprocket/1.0.0", Package: "sprocket", Version: "1.0.0", Targets: targets[3:]},
		},
		Findings: []checks.Finding{
			{
				Rule: "webhook-port-mismatch", Severity: checks.Warning, Bundle: "bundle", Fingerprint: "a1", Targets: targets[3:],
				Message:  `webhook "validate-widget" is sent to port 443, which Deployment "widget-manager" does not declare`,
				Location: at(csvFile, 126, "    containerPort: 443", "443"), Label: "with no targetPort, OLM forwards to this port",
				Related: []checks.Related{{Message: "the pod declares port 9443", Location: at(csvFile, 98, "        containerPort: 9443", "9443")}},
				Effect:  "creating or updating widgets fails (failurePolicy: Fail)",
				Help:    "set targetPort to the port that the server listens on, probably 9443",
			},
			{
				Rule: "namespace-template-invalid", Severity: checks.Error, Bundle: "bundle", Fingerprint: "b2", Targets: targets,
				Message: "the namespace template has a trailing comma", Location: comma,
				Related: []checks.Related{{
					Message:  "the bundle claims OpenShift",
					Location: at("bundle/metadata/annotations.yaml", 4, "  com.redhat.openshift.versions: v4.16", "v4.16"),
				}},
				Help: "remove the comma, then label the namespace that exists:\nkubectl label namespace widgets team=tools",
				Fix:  &checks.Fix{Description: "remove the trailing comma", Safe: true, Edits: []checks.Edit{{Location: comma}}},
			},
			{
				Rule: "catalog-icon-missing", Severity: checks.Note, Bundle: "catalog#gadget.v0.3.0", Fingerprint: "c3",
				Message: `package "gadget" has no icon`, Location: checks.Location{File: "catalog/index.json", Line: 1}, Help: "add an icon",
				Fix: &checks.Fix{Description: "add an empty icon", Edits: []checks.Edit{{Location: at("catalog/index.json", 2, "}", ""), Text: `"icon": {},`}}},
			},
		},
	}
}

func awkwardRule() checks.Rule {
	return checks.Rule{ID: awkward, Severity: checks.Error, Family: awkward, Summary: awkward, Explanation: awkward, OptIn: true}
}

func awkwardReport() *checks.Report {
	place := at(awkward, 3, awkward, "##[")
	related := checks.Related{Message: awkward, Location: place}
	finding := checks.Finding{
		Rule: awkward, Severity: checks.Error, Message: awkward, Effect: awkward, Help: awkward, Bundle: awkward, Location: place,
		Label: awkward, Targets: []string{awkward}, Related: []checks.Related{related, related, {Message: awkward}}, Fingerprint: awkward,
		Fix: &checks.Fix{Description: awkward, Edits: []checks.Edit{{Location: place, Text: awkward}}},
	}
	lesser := finding
	lesser.Severity, lesser.Bundle = checks.Warning, awkward+"unlisted"
	return &checks.Report{
		Rules:    []checks.Rule{awkwardRule(), awkwardRule()},
		Findings: []checks.Finding{finding, finding, lesser},
		Bundles: []checks.Bundle{{
			Input: awkward, Package: awkward, Version: awkward, Targets: []string{awkward},
			PodSecurity: map[string]string{awkward: "baseline"}, Skipped: []string{awkward}, SkipReason: awkward,
		}},
	}
}

// everyShape is the reports that each format must cope with.
func everyShape() map[string]*checks.Report {
	return map[string]*checks.Report{
		"sample":        sampleReport(),
		"empty":         {},
		"clean":         {Bundles: []checks.Bundle{{Input: "bundle"}}, Rules: sampleRules()},
		"awkward":       awkwardReport(),
		"awkward clean": {Bundles: awkwardReport().Bundles},
		"bare finding":  reportOf(checks.Finding{Rule: "r", Severity: checks.Note, Fix: &checks.Fix{}}),
	}
}

func reportOf(findings ...checks.Finding) *checks.Report {
	return &checks.Report{Findings: findings}
}

func render(t *testing.T, format reporters.Format, report *checks.Report, options reporters.Options) string {
	t.Helper()
	var out strings.Builder
	if err := reporters.Write(&out, format, report, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func decode[T any](t *testing.T, text string) T {
	t.Helper()
	var value T
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func wantPart(t *testing.T, got, part string) {
	t.Helper()
	if !strings.Contains(got, part) {
		t.Errorf("got:\n%.2000s\nwant it to contain:\n%s", got, part)
	}
}

func wantGolden(t *testing.T, name, got string) {
	t.Helper()
	file := filepath.Join("testdata", name+".golden")
	if *update {
		if err := os.WriteFile(file, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	wantText(t, got, string(want))
}

func wantValid(t *testing.T, schemaFile, document string) {
	t.Helper()
	schema, err := jsonschema.Compile(schemaFile)
	if err != nil {
		t.Fatal(err)
	}
	if err := schema.Validate(decode[any](t, document)); err != nil {
		t.Errorf("%#v", err)
	}
}

// standardSchema finds a third party's schema, which is kept beside the checkout.
func standardSchema(t *testing.T, name string) string {
	t.Helper()
	file := filepath.Join("..", "..", "shared", "formats", name)
	if _, err := os.Stat(file); err != nil {
		t.Skip(err)
	}
	return file
}
