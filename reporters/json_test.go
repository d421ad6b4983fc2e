package reporters_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/reporters"
)

const reportSchema = "../schemas/report.schema.json"

func TestJSONFollowsItsSchema(t *testing.T) {
	for name, report := range everyShape() {
		t.Run(name, func(t *testing.T) {
			wantValid(t, reportSchema, render(t, reporters.JSON, report, usual))
			if !reflect.DeepEqual(report, everyShape()[name]) {
				t.Error("filling in empty values changed the report")
			}
		})
	}
}

func TestReportSchemaAllowsOnlyAdditions(t *testing.T) {
	schema := jsonschema.MustCompile(reportSchema)
	sample := render(t, reporters.JSON, sampleReport(), usual)
	for _, c := range []struct {
		from, to string
		valid    bool
	}{
		{`"rule":`, `"added": 1, "rule":`, true},
		{`"fingerprint":`, `"renamed":`, false},
		{`"line": 126`, `"line": 0`, false},
		{`"skipped": []`, `"skipped": null`, false},
		{`"warning"`, `"fatal"`, false},
	} {
		err := schema.Validate(decode[any](t, strings.Replace(sample, c.from, c.to, 1)))
		if (err == nil) != c.valid {
			t.Errorf("with %s for %s: got %v, want valid = %t", c.to, c.from, err, c.valid)
		}
	}
}

func TestJSONKeepsTextExact(t *testing.T) {
	got := decode[struct{ Findings []checks.Finding }](t, render(t, reporters.JSON, awkwardReport(), usual))
	wantText(t, got.Findings[0].Message, strings.ToValidUTF8(awkward, "\ufffd"))
}
