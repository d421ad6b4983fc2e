//go:build conformance

package conformance

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/olmlint/olmlint/checks"
)

// serverTarget is the version of kube-apiserver that the Makefile installs.
const (
	serverMinor  = 34
	serverTarget = "kubernetes:1.34"
)

// verdict is what olmlint reports about one bundle.
type verdict struct {
	dir, podSecurity string
	errors           []checks.Finding
}

// lint checks the bundles in one run, with the default rules, so that they share whatever a run caches.
func lint(t *testing.T, dirs []string) []verdict {
	t.Helper()
	report, err := checks.Run(t.Context(), checks.Options{Inputs: dirs, Targets: []string{serverTarget}})
	must(t, err)
	if len(report.Bundles) != len(dirs) {
		t.Fatalf("the report has %d of %d bundles", len(report.Bundles), len(dirs))
	}
	errorsOf := map[string][]checks.Finding{}
	for _, f := range report.Findings {
		if f.Rule == "internal-error" {
			t.Errorf("%s: %s", f.Bundle, f.Message)
		} else if f.Severity == checks.Error {
			errorsOf[f.Bundle] = append(errorsOf[f.Bundle], f)
		}
	}
	verdicts := make([]verdict, len(dirs))
	for i, b := range report.Bundles {
		verdicts[i] = verdict{dirs[i], b.PodSecurity[serverTarget], errorsOf[b.Input]}
	}
	return verdicts
}

// where keeps the errors that pass a test.
func (v verdict) where(keep func(checks.Finding) bool) verdict {
	v.errors = slices.DeleteFunc(slices.Clone(v.errors), func(f checks.Finding) bool { return !keep(f) })
	return v
}

// predicts lists the errors of some rules, in the form that an agreement takes.
func (v verdict) predicts(rules ...string) field.ErrorList {
	var predicted field.ErrorList
	for _, f := range v.errors {
		if slices.Contains(rules, f.Rule) {
			predicted = append(predicted, field.Forbidden(field.NewPath(f.Rule), f.Message))
		}
	}
	return predicted
}

// buildCommand puts the program in the cluster's directory, which the supervisor removes.
var buildCommand = sync.OnceValues(func() (string, error) {
	program := filepath.Join(os.Getenv(clusterVariable), "olmlint")
	if log, err := exec.Command("go", "build", "-o", program, "../cmd/olmlint").CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the command: %w\n%s", err, log)
	}
	return program, nil
})

// olmlint runs a command and returns what it prints, or its complaint if it finds a fault in the bundles.
func olmlint(t *testing.T, command string, args ...string) (printed []byte, fault string) {
	t.Helper()
	program, err := buildCommand()
	must(t, err)
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, append([]string{command, "--target", serverTarget}, args...)...)
	cmd.Stderr = &stderr
	printed, err = cmd.Output()
	if exit, exited := errors.AsType[*exec.ExitError](err); exited && exit.ExitCode() == 1 && stderr.Len() > 0 {
		return nil, stderr.String()
	} else if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return printed, ""
}

// render returns the objects that olmlint render prints for a bundle.
func render(t *testing.T, dir string) []object {
	t.Helper()
	printed, fault := olmlint(t, "render", "--format", "json", dir)
	if fault != "" {
		t.Fatal(fault)
	}
	var list unstructured.UnstructuredList
	must(t, list.UnmarshalJSON(printed))
	objects := make([]object, len(list.Items))
	for i := range list.Items {
		objects[i] = &list.Items[i]
	}
	return objects
}

// templatesIn returns the pod templates of the Deployments among rendered objects.
func templatesIn(t *testing.T, rendered []object) []*corev1.PodTemplateSpec {
	t.Helper()
	var templates []*corev1.PodTemplateSpec
	for _, obj := range rendered {
		if obj.GetObjectKind().GroupVersionKind() == deploymentType.GroupVersionKind() {
			var deployment appsv1.Deployment
			must(t, runtime.DefaultUnstructuredConverter.FromUnstructured(obj.(runtime.Unstructured).UnstructuredContent(), &deployment))
			templates = append(templates, &deployment.Spec.Template)
		}
	}
	return templates
}
