package reporters_test

import (
	"slices"
	"testing"

	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/reporters"
)

type gitlabIssue struct {
	Fingerprint string
	Location    struct{ Path string }
}

func TestPathsStartAtTheRepositoryRoot(t *testing.T) {
	for _, c := range []struct{ root, workDir, file, path, uri string }{
		{"/repo", "/repo", "./bundle/a.yaml", "bundle/a.yaml", "bundle/a.yaml"},
		{"/repo", "/repo/op", "bundle/a.yaml", "op/bundle/a.yaml", "op/bundle/a.yaml"},
		{"/repo", "/repo/op", "../b/a.yaml", "b/a.yaml", "b/a.yaml"},
		{"/repo", "/elsewhere", "/repo/b/a.yaml", "b/a.yaml", "b/a.yaml"},
		{"/repo", "/repo", "..data/a.yaml", "..data/a.yaml", "..data/a.yaml"},
		{"/repo", "/repo/op", "../../a.yaml", "../../a.yaml", "../../a.yaml"},
		{"/repo", "/repo", "/repository/a.yaml", "/repository/a.yaml", "file:///repository/a.yaml"},
		{"/repo", "", "b/a.yaml", "b/a.yaml", "b/a.yaml"},
		{"", "/repo/op", "./b/a.yaml", "b/a.yaml", "b/a.yaml"},
		{"", "", "a b/100%#?é.yaml", "a b/100%#?é.yaml", "a%20b/100%25%23%3F%C3%A9.yaml"},
		{"", "", "v:1/a.yaml", "v:1/a.yaml", "./v:1/a.yaml"},
		{"/repo", "/repo/op", "docker://example.com/b:v1/a.yaml", "docker://example.com/b:v1/a.yaml", "docker/example.com/b:v1/a.yaml"},
		{"/repo", "/repo/op", "oci:/dir/a.yaml", "oci:/dir/a.yaml", "oci/dir/a.yaml"},
		{"/repo", "/repo/op", "docker-archive:f.tar/a.yaml", "docker-archive:f.tar/a.yaml", "docker-archive/f.tar/a.yaml"},
	} {
		report := reportOf(checks.Finding{Location: checks.Location{File: c.file}})
		options := reporters.Options{Root: c.root, WorkDir: c.workDir}
		wantText(t, decode[[]gitlabIssue](t, render(t, reporters.GitLab, report, options))[0].Location.Path, c.path)
		wantText(t, *sarifRun(t, report, options).Results[0].Locations[0].PhysicalLocation.ArtifactLocation.URI, c.uri)
	}
}

func TestFingerprintsAreUniqueAndStable(t *testing.T) {
	fingerprints := func(workDir string, findings ...checks.Finding) []string {
		report, options := reportOf(findings...), reporters.Options{Root: "/repo", WorkDir: workDir}
		results := sarifRun(t, report, options).Results
		var values []string
		for i, issue := range decode[[]gitlabIssue](t, render(t, reporters.GitLab, report, options)) {
			wantText(t, results[i].PartialFingerprints["olmlint/v1"], issue.Fingerprint)
			values = append(values, issue.Fingerprint)
		}
		return values
	}
	in := func(bundle string, line int) checks.Finding {
		return checks.Finding{Rule: "r", Bundle: bundle, Fingerprint: "same", Location: checks.Location{File: bundle + "/a.yaml", Line: line}}
	}

	tree := fingerprints("/repo", in("op/1.0", 5), in("op/1.1", 5), in("op/1.1", 5))
	if len(slices.Compact(slices.Sorted(slices.Values(tree)))) != 3 {
		t.Errorf("fingerprints repeat: %v", tree)
	}
	// Alone, from another directory, and at another line.
	wantText(t, fingerprints("/repo/op", in("1.1", 80))[0], tree[1])
}
