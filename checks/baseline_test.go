package checks

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func sidecar(index, name string) change {
	return set(csvFile, podPath+".containers["+index+"]", "{name: "+name+", image: registry.example.com/proxy:v1}")
}

func relatedImages(list string) change { return set(csvFile, "spec.relatedImages", list) }

func permissionRules(list string) change {
	return set(csvFile, "spec.install.spec.clusterPermissions[0].rules", list)
}

const (
	soundRule    = "{apiGroups: [''], resources: [pods], verbs: [get]}"
	verblessRule = "{apiGroups: [''], resources: [secrets]}"
)

func nextRelease(t *testing.T, dir string) {
	text := strings.NewReplacer("1.2.0", "2.0.0-rc.1", "1.1.0", "1.2.0", "proxy:v1", "proxy:3f2a9c1").Replace(readText(t, filepath.Join(dir, csvFile)))
	together(remove(csvFile), write("manifests/widget.v2.0.0-rc.1.clusterserviceversion.yaml", text))(t, dir)
}

func TestBaseline(t *testing.T) {
	known := changes(
		sidecar("1", "proxy"), wrongPort, permissionRules("["+soundRule+", "+verblessRule+"]"), relatedImages("[{name: a, image: 'registry.example.com/Proxy:v1'}]"),
		write("manifests/notes.yaml", "a: [\n"), set(csvFile, "spec.colour", "red"),
	)
	for name, c := range map[string]struct {
		changes []change
		config  string
		// fresh is a part of each new finding's message; if it is empty, there is none.
		fresh string
	}{
		"moved lines":   {changes: changes(restyle(rand.New(rand.NewPCG(1, 1))))},
		"a new release": {changes: changes(nextRelease)},
		"reordered lists": {changes: changes(
			permissionRules("["+verblessRule+", "+soundRule+"]"),
			editYAML(csvFile, containerPath, func(_ *testing.T, list *yaml.Node, _ int) { slices.Reverse(list.Content) }),
		)},
		"less severe":          {config: "psa-*: note"},
		"more severe":          {config: "webhook-port-mismatch: error", fresh: "9444"},
		"another container":    {changes: changes(sidecar("1", "other")), fresh: `"other"`},
		"one more of the kind": {changes: changes(permissionRules("[" + verblessRule + ", " + soundRule + ", " + verblessRule + "]")), fresh: "verb"},
		"another file":         {changes: changes(remove("manifests/notes.yaml"), write("manifests/other.yaml", "a: [\n")), fresh: "not valid YAML"},
	} {
		t.Run(name, func(t *testing.T) {
			old := mustRun(t, propertyOptions(fixture(t, known...)))
			dir := fixture(t, slices.Concat(known, c.changes)...)
			options := propertyOptions(dir + "-2.0")
			if err := os.Rename(dir, options.Inputs[0]); err != nil {
				t.Fatal(err)
			}
			options.Baseline, options.Config = tempFile(t, "baseline.json", string(old.Baseline())), tempFile(t, "config.yaml", "version: 1\nrules: {"+c.config+"}")
			report := mustRun(t, options)
			isOther := func(f Finding) bool { return !strings.Contains(f.Message, c.fresh) }
			if (len(report.Findings) == 0) != (c.fresh == "") || slices.ContainsFunc(report.Findings, isOther) || c.fresh == "" && report.Summary.Suppressed != len(old.Findings) {
				t.Errorf("%d of %d are known, and these are new:\n%s", report.Summary.Suppressed, len(old.Findings), describe(report.Findings))
			}
		})
	}
}

// Users keep these files, so every later release must read them. Never write them anew.
func TestStoredFormatsStillOpen(t *testing.T) {
	const dir = "../testdata/formats/"
	options := Options{Inputs: []string{dir + "bundle"}, Config: dir + "config-v1.yaml"}
	report := mustRun(t, options)
	if got := report.Bundles[0].Targets; !slices.Equal(got, []string{"openshift:4.16", "openshift:4.17", "kubernetes:1.34"}) || report.Summary.Suppressed != 1 {
		t.Errorf("the config gives the targets %q, and ignores %d findings", got, report.Summary.Suppressed)
	}
	options.Baseline = dir + "baseline-v1.json"
	stored, err := loadBaseline(options.Baseline)
	if err != nil || len(stored) != strings.Count(readText(t, options.Baseline), `"fingerprint"`) || len(stored) < 5 {
		t.Fatalf("the baseline has %d entries, and the error %v", len(stored), err)
	}
	if hidden := mustRun(t, options).Summary.Suppressed - 1; hidden != len(stored) {
		t.Errorf("%d of the %d stored fingerprints match", hidden, len(stored))
	}
}
