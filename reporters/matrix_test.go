package reporters_test

import (
	"strings"
	"testing"

	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/reporters"
)

var listingFormats = []reporters.Format{reporters.Text, reporters.Markdown, reporters.JSON}

func sampleMatrices() []checks.Matrix {
	return []checks.Matrix{
		{
			Input: "bundle", Package: "widget", Version: "1.2.0", Declared: "v4.6", OpenShiftVersions: "v4.7",
			Rows: []checks.MatrixRow{
				{Target: "openshift:4.6", Targets: []string{"openshift:4.6"}, Rule: "webhook-cert-path", Reason: "no certificate at <dir>|tls.crt"},
				{Target: "openshift:4.7-4.8", Targets: []string{"openshift:4.7", "openshift:4.8"}, Works: true},
				{Target: "kubernetes:1.34", Targets: []string{"kubernetes:1.34"}, Works: true, Rule: "webhook-port-mismatch", Reason: "nothing declares port 443"},
			},
		},
		{
			Input: "catalog#gadget.v0.3.0", Skipped: []string{"scc-no-match"}, SkipReason: "the catalog entry has no Deployments",
			Rows: []checks.MatrixRow{{Target: "openshift:4.8", Rule: "api-removed", Reason: "the CRD's API is gone"}},
		},
	}
}

func TestMatrix(t *testing.T) {
	awkwardMatrix := checks.Matrix{
		Input: awkward, Package: awkward, Version: awkward, Skipped: []string{awkward}, SkipReason: awkward,
		Declared: awkward, OpenShiftVersions: awkward, Rows: []checks.MatrixRow{{Target: awkward, Rule: awkward, Reason: awkward}},
	}
	for _, format := range listingFormats {
		for name, matrices := range map[string][]checks.Matrix{"sample": sampleMatrices(), "none": nil, "awkward": {awkwardMatrix, {}}} {
			t.Run(name+"/"+string(format), func(t *testing.T) {
				var out strings.Builder
				if err := reporters.WriteMatrix(&out, format, matrices, usual); err != nil {
					t.Fatal(err)
				}
				wantInert(t, out.String(), 0)
				if name == "sample" {
					wantGolden(t, "matrix."+string(format), out.String())
				}
				if format == reporters.JSON {
					wantValid(t, "../schemas/matrix.schema.json", out.String())
				}
			})
		}
	}
}
