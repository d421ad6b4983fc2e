package checks

import (
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/olmlint/olmlint/internal/sharedtest"
)

func TestNamespaceRulesOnRealBundles(t *testing.T) {
	const kubernetes, openShift = "kubernetes:1.34", "openshift:4.18"
	others := slices.DeleteFunc(ruleIDs(), func(id string) bool {
		return id == templateInvalid.id || id == sccNoMatch.id || id == psaLevelUndeclared.id || id == internalError.id
	})
	report := mustRun(t, Options{Inputs: []string{sharedtest.Corpus(t, "operators")}, Targets: onTargets(kubernetes, openShift), Disable: others})
	nameOf := func(input string) string { return path.Base(path.Dir(input)) + "/" + path.Base(input) }
	found := map[string][]string{}
	for _, f := range report.Findings {
		found[nameOf(f.Bundle)] = append(found[nameOf(f.Bundle)], f.Rule)
		if f.Rule == templateInvalid.id && (pointedAt(f.Location) != "," || f.Fix == nil || !strings.Contains(f.Effect, "enforce=privileged")) {
			t.Errorf("%s: want the comma, a fix and the lost labels, got:\n%s", f.Bundle, describe([]Finding{f}))
		}
	}
	levels := map[string]string{}
	for _, b := range report.Bundles {
		levels[nameOf(b.Input)] = b.PodSecurity[kubernetes]
	}
	for _, record := range sharedtest.Records[struct{ Bundle, Level string }](t, "pod-security.jsonl") {
		if got := levels[record.Bundle]; got != record.Level {
			t.Errorf("%s: got level %q, but the API server says %q", record.Bundle, got, record.Level)
		}
		var want []string
		if record.Level == "privileged" {
			want = append(want, psaLevelUndeclared.id)
		}
		if slices.Contains(bundlesWithTrailingCommas, record.Bundle) {
			want = append(want, templateInvalid.id)
		}
		if slices.Contains(bundlesWithoutSCC, record.Bundle) {
			want = append(want, sccNoMatch.id)
		}
		if got := slices.Compact(slices.Sorted(slices.Values(found[record.Bundle]))); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			t.Errorf("%s: got %v, want %v", record.Bundle, got, want)
		}
	}
}

var bundlesWithTrailingCommas = strings.Fields(`
	bpfman-operator/0.4.2 bpfman-operator/0.5.0 bpfman-operator/0.5.1 bpfman-operator/0.5.2 bpfman-operator/0.5.4
	bpfman-operator/0.5.5 bpfman-operator/0.5.6 bpfman-operator/0.6.0 slurm-operator/0.4.1 slurm-operator/0.4.1-1
	slurm-operator/0.4.1-2 slurm-operator/1.0.0 slurm-operator/1.0.1 slurm-operator/1.0.1-1`)

var bundlesWithoutSCC = strings.Fields(`
	redis-operator/0.3.0 universal-crossplane/1.2.1-up.3 eginnovations-operator/0.0.2
	flux/0.13.4 flux/0.14.0 flux/0.14.1 flux/0.14.2 flux/0.15.2
	ack-apigatewayv2-controller/0.0.9 ack-applicationautoscaling-controller/0.2.1 ack-dynamodb-controller/0.0.8
	ack-ec2-controller/0.0.2 ack-ecr-controller/0.0.12 ack-eks-controller/0.0.2 ack-elasticache-controller/0.0.9
	ack-kms-controller/0.0.3 ack-lambda-controller/0.0.4 ack-mq-controller/0.0.7 ack-opensearchservice-controller/0.0.4
	ack-rds-controller/0.0.12 ack-s3-controller/0.0.8 ack-sfn-controller/0.0.5`)
