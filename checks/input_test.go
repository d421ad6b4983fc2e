package checks

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/image/imagetest"
	"github.com/olmlint/olmlint/internal/sharedtest"
)

// catalogEntry is an olm.bundle in JSON, with the manifests of a bundle directory unless that is empty.
func catalogEntry(t *testing.T, version, image, dir string) string {
	properties := fmt.Sprintf(`{"type": "olm.package", "value": {"packageName": "widget-operator", "version": %q}}`, version)
	if dir != "" {
		files, _ := filepath.Glob(filepath.Join(dir, "manifests", "*"))
		for _, file := range files {
			properties += fmt.Sprintf(",\n"+`{"type": "olm.bundle.object", "value": {"data": %q}}`, base64.StdEncoding.EncodeToString([]byte(readText(t, file))))
		}
	}
	return fmt.Sprintf(`{"schema": "olm.bundle", "package": "widget-operator", "name": "widget-operator.v%s", "image": %q, "properties": [%s]}`+"\n", version, image, properties)
}

func catalogHead(entries string) string {
	return `{"schema": "olm.package", "name": "widget-operator", "defaultChannel": "stable"}` + "\n" +
		`{"schema": "olm.channel", "package": "widget-operator", "name": "stable", "entries": [` + entries + "]}\n"
}

func imageInputs(t *testing.T, host, repository string, img v1.Image) []string {
	imagetest.Push(t, host+"/"+repository, img)
	dir, archive := t.TempDir(), filepath.Join(t.TempDir(), "image.tar")
	index, err := layout.Write(dir, empty.Index)
	if err == nil {
		err = index.AppendImage(img)
	}
	if err == nil {
		err = tarball.WriteToFile(archive, name.MustParseReference("example.com/widget:v1"), img)
	}
	if err != nil {
		t.Fatal(err)
	}
	return []string{"docker://" + host + "/" + repository, "oci:" + dir, "docker-archive:" + archive}
}

func essenceOf(findings []Finding) []string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, fmt.Sprint(f.Rule, " ", f.Severity, " ", f.Message))
	}
	slices.Sort(lines)
	return lines
}

func TestEveryFormOfInputGivesTheSameFindings(t *testing.T) {
	for _, variable := range []string{"HOME", "DOCKER_CONFIG", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"} {
		t.Setenv(variable, t.TempDir())
	}
	t.Setenv("REGISTRY_AUTH_FILE", "")
	dir := fixture(t, set(csvFile, podPath+".hostNetwork", "true"), set(crdFile, "spec.scope", "Cluster"), set(crdFile, upgradeSizePath+".maximum", "2"))
	previous := fixture(t, set(csvFile, "spec.version", "1.1.0"), set(csvFile, "metadata.name", "widget-operator.v1.1.0"))
	run := func(input string, pull bool) *Report {
		return mustRun(t, Options{Inputs: []string{input}, Previous: previous, Targets: []string{"openshift:4.14"}, Pull: pull})
	}
	want := essenceOf(run(dir, false).Findings)
	if len(want) < 2 {
		t.Fatalf("the bundle has too few findings to compare: %q", want)
	}

	host := imagetest.Serve(t)
	head := catalogHead(`{"name": "widget-operator.v1.2.0"}`)
	objects := head + catalogEntry(t, "1.2.0", "", dir)
	catalogOf := func(files fs.FS) v1.Image {
		return imagetest.Build(t, map[string]string{"operators.operatorframework.io.index.configs.v1": "/configs"}, files, "configs")
	}
	images := imageInputs(t, host, "bundle:v1", imagetest.Build(t, map[string]string{bundle.PackageKey: "widget-operator"}, os.DirFS(dir), ""))
	catalogs := imageInputs(t, host, "catalog:v1", catalogOf(fstest.MapFS{"widget/catalog.json": {Data: []byte(objects)}}))
	listing := tempFile(t, "listing.json", head+catalogEntry(t, "1.2.0", host+"/bundle:v1", ""))
	file := tempFile(t, "objects.json", objects)

	shownUnder := map[string]string{listing: images[0] + "/manifests/", file: file}
	for i := range images {
		shownUnder[images[i]], shownUnder[catalogs[i]] = images[i]+"/manifests/", catalogs[i]+"/configs/widget/catalog.json"
	}
	for input, prefix := range shownUnder {
		report := run(input, input == listing)
		if got := essenceOf(report.Findings); !slices.Equal(got, want) {
			t.Errorf("%s: got\n%s\nwant\n%s", input, strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
		if got := report.Findings[0].File; !strings.HasPrefix(got, prefix) {
			t.Errorf("%s: a finding is in %s, not under %s", input, got, prefix)
		}
	}

	if skipped := run(listing, false).Bundles[0]; len(skipped.Skipped) == 0 || !strings.Contains(skipped.SkipReason, "--pull") {
		t.Errorf("an entry without manifests passes in silence: %+v", skipped)
	}
	missing := tempFile(t, "missing.json", head+catalogEntry(t, "1.2.0", host+"/absent:v1", ""))
	if _, err := Run(t.Context(), Options{Inputs: []string{missing}, Pull: true}); err == nil || !strings.Contains(err.Error(), "missing.json:3:") {
		t.Errorf("a missing image gives %v", err)
	}
}

func TestCatalogEdgesAreChecked(t *testing.T) {
	selector := func(version, label string) string {
		return catalogEntry(t, version, "", fixture(t,
			set(csvFile, "spec.version", version), set(csvFile, "metadata.name", "widget-operator.v"+version), unset(csvFile, "spec.replaces"),
			set(csvFile, deploymentPath+".spec.selector.matchLabels.app", label), set(csvFile, deploymentPath+".spec.template.metadata.labels.app", label)))
	}
	file := tempFile(t, "catalog.json", catalogHead(`{"name": "widget-operator.v1.0.0"}, {"name": "widget-operator.v1.1.0", "replaces": "widget-operator.v1.0.0"},
		{"name": "widget-operator.v1.2.0", "replaces": "widget-operator.v1.1.0"},
		{"name": "widget-operator.v1.3.0", "replaces": "widget-operator.v1.2.0", "skipRange": "<1.3.0"}`)+
		selector("1.0.0", "a")+selector("1.1.0", "a")+selector("1.2.0", "b")+selector("1.3.0", "b"))
	var got []string
	for _, f := range mustRun(t, Options{Inputs: []string{file}, Upgrades: true}).Findings {
		if strings.HasPrefix(f.Rule, "upgrade-") {
			got = append(got, strings.TrimPrefix(f.Bundle, filepath.ToSlash(file))+" "+f.Rule+" "+f.Related[0].Message)
		}
	}
	want := []string{
		"#widget-operator.v1.2.0 upgrade-deployment-selector as it was in 1.1.0",
		"#widget-operator.v1.3.0 upgrade-deployment-selector as it was in 1.1.0",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRealCatalogsLoadWhole(t *testing.T) {
	for catalog, want := range map[string][2]int{"v4.16": {11, 92}, "v4.21": {18, 400}} {
		for i, upgrades := range []bool{false, true} {
			report := mustRun(t, Options{Inputs: []string{sharedtest.Corpus(t, "catalogs", catalog)}, Upgrades: upgrades})
			if len(report.Bundles) != want[i] || slices.ContainsFunc(report.Findings, func(f Finding) bool { return f.Rule == internalError.id }) {
				t.Errorf("%s: got %d bundles, want %d and no crash", catalog, len(report.Bundles), want[i])
			}
		}
	}
}
