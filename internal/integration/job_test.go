// Package integration tests the GitHub Action and the pre-commit hooks, from the files that define them.
package integration

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"go.yaml.in/yaml/v3"
)

const checkout = "../.."

// runnerTemp outlives each test, so that they share one build.
var runnerTemp string

func TestMain(m *testing.M) {
	var err error
	if runnerTemp, err = os.MkdirTemp("", "olmlint runner "); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(runnerTemp)
	m.Run()
}

type action struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct{ Steps []step }
}

type step struct {
	ID, Run, Shell string
	Env            map[string]string
}

// job stands for GitHub's runner. It runs the steps that a test names, and evaluates no conditions.
type job struct {
	t                     *testing.T
	action                action
	actionPath, workspace string
	env                   []string
	// context holds the value of each ${{ expression }}.
	context map[string]string
}

type result struct {
	status       int
	log, summary string
}

func newJob(t *testing.T) *job {
	t.Helper()
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("bash is not on PATH")
	}
	actionPath, err := filepath.Abs(checkout)
	must(t, err)
	j := &job{t: t, actionPath: actionPath, workspace: t.TempDir(), context: map[string]string{"github.action_ref": "v1.2.3"}}
	readYAML(t, "action.yml", &j.action)
	for name, input := range j.action.Inputs {
		j.context["inputs."+name] = input.Default
	}
	return j
}

var build struct {
	sync.Once
	result
	directory string
}

// builtJob is a job whose olmlint is built, by the Action's own steps, and whose workspace has a clean bundle/.
func builtJob(t *testing.T) *job {
	t.Helper()
	j := newJob(t)
	build.Do(func() {
		j.env = []string{"GOOS=plan9", "GOFLAGS=-mod=vendor"} // The job's settings are for its own code.
		j.run("plan")
		build.result, build.directory, j.env = j.run("build"), j.context["steps.plan.outputs.directory"], nil
	})
	if build.status != 0 {
		t.Fatalf("the build step failed:\n%s", build.log)
	}
	j.context["steps.plan.outputs.directory"] = build.directory
	j.addBundle("bundle")
	return j
}

func (j *job) lint(inputs map[string]string) result {
	j.t.Helper()
	for name, value := range inputs {
		if _, declared := j.action.Inputs[name]; !declared {
			j.t.Fatalf("the Action has no input %q", name)
		}
		j.context["inputs."+name] = value
	}
	return j.run("lint")
}

func (j *job) output(name string) string { return j.expand(j.action.Outputs[name].Value) }

func (j *job) expand(text string) string {
	return regexp.MustCompile(`\$\{\{.*?\}\}`).ReplaceAllStringFunc(text, func(expression string) string {
		return j.context[strings.Trim(expression, "${ }")]
	})
}

func (j *job) run(id string) result {
	j.t.Helper()
	s, files := j.step(id), j.t.TempDir()
	outputs, summary := filepath.Join(files, "outputs"), filepath.Join(files, "summary")
	writeFile(j.t, outputs, "")
	writeFile(j.t, summary, "")

	bash := exec.Command("bash", "--noprofile", "--norc", "-e", "-o", "pipefail", "-c", j.expand(s.Run))
	bash.Dir = j.workspace
	bash.Env = append(bash.Environ(),
		"GITHUB_ACTION_PATH="+j.actionPath, "GITHUB_WORKSPACE="+j.workspace, "GITHUB_OUTPUT="+outputs, "GITHUB_STEP_SUMMARY="+summary,
		"RUNNER_TEMP="+runnerTemp, "RUNNER_OS=Linux", "RUNNER_ARCH=X64")
	bash.Env = append(bash.Env, j.env...)
	for name, value := range s.Env {
		bash.Env = append(bash.Env, name+"="+j.expand(value))
	}
	status, log := execute(j.t, bash)
	j.readOutputs(id, readFile(j.t, outputs))
	return result{status, log, readFile(j.t, summary)}
}

func (j *job) step(id string) step {
	for _, s := range j.action.Runs.Steps {
		if s.ID == id && s.Shell == "bash" {
			return s
		}
	}
	j.t.Fatalf("the Action has no bash step %q", id)
	return step{}
}

// readOutputs reads NAME=VALUE lines and NAME<<DELIMITER blocks.
func (j *job) readOutputs(id, text string) {
	for text != "" {
		line, rest, _ := strings.Cut(text, "\n")
		name, value, isWhole := strings.Cut(line, "=")
		if !isWhole {
			var delimiter string
			name, delimiter, _ = strings.Cut(line, "<<")
			value, rest, isWhole = strings.Cut(rest, "\n"+delimiter+"\n")
		}
		if !isWhole {
			j.t.Fatalf("GITHUB_OUTPUT is malformed at %q", line)
		}
		j.context["steps."+id+".outputs."+name], text = value, rest
	}
}

const csv = "manifests/widget.clusterserviceversion.yaml"

func (j *job) path(name string) string { return filepath.Join(j.workspace, name) }

func (j *job) addBundle(dir string) {
	must(j.t, os.CopyFS(j.path(dir), os.DirFS(filepath.Join(checkout, "testdata/widget-operator"))))
}

// addError gives a bundle one error, webhook-deployment-missing.
func (j *job) addError(dir string) {
	j.edit(dir, "deploymentName: widget-manager", "deploymentName: absent")
}

// addWarning gives a bundle one warning, webhook-port-mismatch.
func (j *job) addWarning(dir string) { j.edit(dir, "targetPort: 9443", "targetPort: 9444") }

func (j *job) edit(dir, old, updated string) {
	j.t.Helper()
	path := j.path(dir + "/" + csv)
	text := readFile(j.t, path)
	wantIn(j.t, path, text, old)
	writeFile(j.t, path, strings.Replace(text, old, updated, 1))
}

// command runs the built olmlint in the workspace.
func (j *job) command(args ...string) (status int, log string) {
	command := exec.Command(filepath.Join(build.directory, "olmlint"), args...)
	command.Dir = j.workspace
	return execute(j.t, command)
}

func execute(t *testing.T, command *exec.Cmd) (status int, log string) {
	t.Helper()
	output, err := command.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		must(t, err)
	}
	return command.ProcessState.ExitCode(), string(output)
}

func readYAML[T any](t *testing.T, name string, into *T) {
	t.Helper()
	must(t, yaml.Unmarshal([]byte(readFile(t, filepath.Join(checkout, name))), into))
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.WriteFile(path, []byte(text), 0o644))
}

func wantIn(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%.2000s", what, part, text)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
