package reporters_test

import (
	"encoding/json"
	"strings"
	"testing"

	apierrors "github.com/operator-framework/api/pkg/validation/errors"

	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/reporters"
)

// sdkResult reads the output as the SDK does: into upstream's type, with no unknown key.
func sdkResult(t *testing.T, options reporters.Options) apierrors.ManifestResult {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(render(t, reporters.SDKPlugin, sampleReport(), options)))
	decoder.DisallowUnknownFields()
	var result apierrors.ManifestResult
	if err := decoder.Decode(&result); err != nil {
		t.Fatal(err)
	}
	return result
}

func TestSDKVerdictFollowsFailOn(t *testing.T) {
	for failOn, want := range map[checks.Severity]struct{ errors, warnings int }{
		"": {0, 2}, checks.Error: {1, 1}, checks.Warning: {2, 0}, checks.Note: {3, 0},
	} {
		options := reporters.Options{FailOn: failOn}
		if got := sdkResult(t, options); len(got.Errors) != want.errors || len(got.Warnings) != want.warnings {
			t.Errorf("FailOn %q: got %+v, want %+v", failOn, got, want)
		}
		got := decode[struct{ Passed bool }](t, render(t, reporters.SDKJSON, sampleReport(), options))
		if got.Passed != (want.errors == 0) {
			t.Errorf("FailOn %q: got passed = %t", failOn, got.Passed)
		}
	}
}

func TestSDKPrintsPositionAndRule(t *testing.T) {
	printed := sdkResult(t, usual).Errors[0].Error()
	wantPart(t, printed, ": "+csvFile+":9:26: the namespace template has a trailing comma [namespace-template-invalid]")
	if !strings.HasPrefix(printed, "Error: ") || strings.Contains(printed, "Value") {
		t.Errorf("the SDK would print %q", printed)
	}
}
