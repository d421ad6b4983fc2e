package integration

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

type values = map[string]string

// Workflows depend on these. Add to the lists, and never change or remove an entry.
func TestActionKeepsItsInputsAndOutputs(t *testing.T) {
	var a action
	readYAML(t, "action.yml", &a)
	defaults := values{}
	for name, input := range a.Inputs {
		defaults[name] = input.Default
	}
	inputs := values{
		"paths": "", "targets": "", "previous": "", "config": "", "baseline": "", "fail-on": "error",
		"sarif-file": "", "junit-file": "", "args": "", "working-directory": ".",
	}
	if !maps.Equal(defaults, inputs) {
		t.Errorf("inputs and defaults = %v, want %v", defaults, inputs)
	}
	outputs := []string{"errors", "exit-code", "json-file", "junit-file", "notes", "sarif-file", "suppressed", "warnings"}
	if got := slices.Sorted(maps.Keys(a.Outputs)); !slices.Equal(got, outputs) {
		t.Errorf("outputs = %v, want %v", got, outputs)
	}
	manual := readFile(t, filepath.Join(checkout, "docs/ci.md"))
	for _, name := range slices.AppendSeq(outputs, maps.Keys(inputs)) {
		wantIn(t, "docs/ci.md", manual, "`"+name+"`")
	}
	for _, s := range a.Runs.Steps {
		if strings.Contains(s.Run, "${{") {
			t.Errorf("step %s has an expression pasted into its script", s.ID)
		}
	}
}

func (j *job) wantOutputs(r result, status int, outputs values) {
	j.t.Helper()
	if r.status != status || j.output("exit-code") != strconv.Itoa(status) {
		j.t.Fatalf("status %d, exit-code %q, want %d:\n%.2000s", r.status, j.output("exit-code"), status, r.log)
	}
	for name, want := range outputs {
		if got := j.output(name); got != want {
			j.t.Errorf("output %s = %q, want %q", name, got, want)
		}
	}
}

func TestActionPassesACleanBundleWithNoInputs(t *testing.T) {
	j := builtJob(t)
	r := j.lint(nil)
	j.wantOutputs(r, 0, values{"errors": "0", "warnings": "0", "notes": "0", "suppressed": "0", "sarif-file": "", "junit-file": ""})
	wantIn(t, "the summary", r.summary, "No findings in bundle", "| Target | Result |")
	wantIn(t, "the JSON report", readFile(t, j.output("json-file")), `"version": "1.2.3"`)
}

func TestActionReportsEverythingWhenItFails(t *testing.T) {
	j := builtJob(t)
	j.addBundle("operator/one")
	j.addBundle("operator/two")
	j.addBundle("operator/three")
	j.addError("operator/one")
	j.addWarning("operator/two")
	j.addWarning("operator/three")
	junit := filepath.Join(t.TempDir(), "olmlint.xml")
	r := j.lint(values{"working-directory": "operator", "paths": "one\r\n\n  two \nthree\n", "sarif-file": "new/olmlint.sarif", "junit-file": junit})

	j.wantOutputs(r, 1, values{"errors": "1", "warnings": "2", "sarif-file": j.path("operator/new/olmlint.sarif"), "junit-file": junit})
	wantIn(t, "the log", r.log, "::error file=operator/one/"+csv, "::warning file=operator/two/"+csv)
	wantIn(t, "the summary", r.summary, "webhook-deployment-missing", "Targets of one", "Targets of three")
	for _, report := range []string{"json-file", "sarif-file", "junit-file"} {
		wantIn(t, report, readFile(t, j.output(report)), "webhook-deployment-missing")
	}
}

func TestActionPassesOnEachInput(t *testing.T) {
	for _, test := range []struct {
		name            string
		inputs, outputs values
		status          int
		summary         []string
	}{
		{name: "a warning passes", outputs: values{"warnings": "1"}},
		{name: "fail-on", inputs: values{"fail-on": "warning"}, status: 1},
		{name: "baseline", inputs: values{"fail-on": "warning", "baseline": "known.json"}, outputs: values{"warnings": "0", "suppressed": "1"}},
		{name: "config", inputs: values{"config": "strict.yaml"}, status: 1, outputs: values{"errors": "1", "warnings": "0"}},
		{name: "previous", inputs: values{"previous": "old"}, status: 1, summary: []string{"upgrade-"}},
		{
			name: "targets", inputs: values{"targets": "kubernetes:1.30, kubernetes:1.32 openshift:4.16\nopenshift:4.18\n"},
			summary: []string{"| kubernetes:1.30", "1.32", "4.16", "4.18"},
		},
		{
			name: "args", inputs: values{"args": "--report\ngitlab=quality.json\n--target\nkubernetes:1.31\n--disable=webhook-port-*"},
			outputs: values{"warnings": "0"}, summary: []string{"| kubernetes:1.31 | works |"},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			j := builtJob(t)
			j.addWarning("bundle")
			j.command("--write-baseline", "known.json")
			writeFile(t, j.path("strict.yaml"), "version: 1\nrules:\n  webhook-port-mismatch: error\n")
			j.addBundle("old")
			j.edit("old", "version: 1.2.0", "version: 1.1.0")
			crd := j.path("old/manifests/widgets.crd.yaml")
			writeFile(t, crd, strings.Replace(readFile(t, crd), "scope: Namespaced", "scope: Cluster", 1))

			r := j.lint(test.inputs)
			j.wantOutputs(r, test.status, test.outputs)
			wantIn(t, "the summary", r.summary, append(test.summary, "| Target | Result |")...)
		})
	}
}

func TestActionTakesInputsAsText(t *testing.T) {
	j := builtJob(t)
	names := []string{"my bundle", "--fix", "$(touch ran)", "`touch ran`; touch ran", `it's "b*" \n & ~`}
	for _, name := range names {
		j.addBundle(name)
		j.addWarning(name)
	}
	sarif := "-a $(touch ran)/b\nerrors=9"
	r := j.lint(values{"paths": strings.Join(names, "\n"), "sarif-file": sarif})

	j.wantOutputs(r, 0, values{"errors": "0", "warnings": strconv.Itoa(len(names)), "sarif-file": j.path(sarif)})
	wantIn(t, "the SARIF report", readFile(t, j.output("sarif-file")), "webhook-port-mismatch")
	if _, err := os.Stat(j.path("ran")); err == nil {
		t.Error("an input ran as a command")
	}
}

func TestActionSaysWhenItCouldNotRun(t *testing.T) {
	for reason, inputs := range map[string]values{
		"absent":            {"paths": "absent", "sarif-file": "olmlint.sarif", "fail-on": "never"},
		"--fail-on takes":   {"fail-on": "always"},
		"openshift:99":      {"targets": "openshift:99"},
		"::warning::inside": {"working-directory": "absent\n::warning::inside"},
		"mkdir":             {"junit-file": "bundle/" + csv + "/olmlint.xml"},
		"wrote no report":   {"args": "--version"},
	} {
		t.Run(reason, func(t *testing.T) {
			j := builtJob(t)
			r := j.lint(inputs)
			j.wantOutputs(r, 2, values{"errors": "", "sarif-file": ""})
			wantIn(t, "the log", r.log, "::error title=olmlint could not run::", reason)
			wantIn(t, "the summary", r.summary, "olmlint could not run", reason)
			if strings.Contains(r.log, "\n::warning") {
				t.Errorf("an input became a workflow command:\n%s", r.log)
			}
		})
	}
}

func TestActionKeepsTheSummaryWithinGitHubsLimit(t *testing.T) {
	j := builtJob(t)
	// The matrix repeats a bundle's reasons, and they quote its names.
	var paths []string
	for i := range 70 {
		paths = append(paths, fmt.Sprint("large", i))
		j.addBundle(paths[i])
		j.edit(paths[i], "deploymentName: widget-manager", "deploymentName: "+strings.Repeat("x", 4_000))
	}
	r := j.lint(values{"paths": strings.Join(paths, "\n")})
	j.wantOutputs(r, 1, nil)
	wantIn(t, "the summary", r.summary, "webhook-deployment-missing", "The target matrix is too large")
	if len(r.summary) > 1<<20 {
		t.Errorf("the summary has %d bytes", len(r.summary))
	}
}

func TestActionReusesABuildOfTheSameSources(t *testing.T) {
	j := builtJob(t)
	plan := func(output string) string {
		t.Helper()
		if r := j.run("plan"); r.status != 0 {
			t.Fatal(r.log)
		}
		return j.context["steps.plan.outputs."+output]
	}
	key := plan("key")
	if plan("built") != "true" || plan("has-go") != "true" {
		t.Errorf("the build or Go was not found: %v", j.context)
	}

	// Reading the sources here also keeps go test from reusing a result after they change.
	j.actionPath = t.TempDir()
	for _, dir := range []string{".github", "cmd", "checks", "internal", "reporters", "schemas"} {
		must(t, os.CopyFS(filepath.Join(j.actionPath, dir), os.DirFS(filepath.Join(checkout, dir))))
	}
	for _, file := range []string{"go.mod", "go.sum"} {
		writeFile(t, filepath.Join(j.actionPath, file), readFile(t, filepath.Join(checkout, file)))
	}
	if got := plan("key"); got != key {
		t.Errorf("the same sources elsewhere have key %s, want %s", got, key)
	}
	writeFile(t, filepath.Join(j.actionPath, "schemas/report.schema.json"), "{}")
	if plan("key") == key {
		t.Error("the key ignores a change to an embedded file")
	}
}
