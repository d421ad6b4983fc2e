//go:build conformance

package conformance

import (
	"bytes"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	psa "k8s.io/pod-security-admission/api"
	"sigs.k8s.io/yaml"

	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/internal/namespace"
)

const namespacesPath = "/api/v1/namespaces"

var invalidTemplateRules = []string{"namespace-template-invalid", "psa-label-invalid"}

func templateWith(labels map[string]string) document {
	return document{"apiVersion": "v1", "kind": "Namespace", "metadata": document{"name": "widget-system", "labels": labels}}
}

func TestProductTemplates(t *testing.T) {
	t.Parallel()
	w, templates := newWorkshop(t), variants[document](t, "namespaces", 500)
	for _, template := range templates {
		w.draft().suggesting(*template).write()
	}
	agreed, printed := newAgreement(t), newPrintedNamespaces(t)
	pods := templatesIn(t, render(t, widgetDir))
	for i, v := range lint(t, w.dirs) {
		template := &unstructured.Unstructured{Object: *templates[i]}
		refused := server.submit(t, http.MethodPost, namespacesPath+dryRunQuery, template, nil)
		agreed.check(v.where(func(f checks.Finding) bool { return !isIgnoredLabel(f) }).predicts(invalidTemplateRules...), refused, template)
		if v.predicts(invalidTemplateRules...) == nil {
			printed.check(pods, v.dir)
		}
	}
}

// isIgnoredLabel tells the finding about a misspelt Pod Security key, which says that the server accepts it.
func isIgnoredLabel(f checks.Finding) bool {
	return f.Rule == "psa-label-invalid" && strings.HasPrefix(f.Effect, "the namespace is created")
}

func TestProductNamespaceOfGeneratedOperators(t *testing.T) {
	t.Parallel()
	w, r, printed := newWorkshop(t), newRandom(), newPrintedNamespaces(t)
	for pods := securityTemplates(400); len(pods) > 0; {
		size := min(pick(r, 1, 1, 2, 3), len(pods))
		var args []string
		for _, pod := range pods[:size] {
			args = append(args, w.draft().deploying(deploymentOf(pod)).suggesting(anyTemplate(r)).write())
		}
		if size > 1 || r.oneIn(3) { // Several operators without a template have no name to offer.
			args = append(args, "--name", "shop")
		}
		printed.check(pods[:size], args...)
		pods = pods[size:]
	}
}

// anyTemplate is valid or nil. Its level may be too strict for the pods, or missing.
func anyTemplate(r random) document {
	if r.oneIn(4) {
		return nil
	}
	labels := map[string]string{"example.com/team": "shop"}
	for _, mode := range []namespace.Mode{namespace.Enforce, namespace.Warn, namespace.Audit} {
		if !r.oneIn(4) {
			labels[mode.LevelLabel()] = string(pick(r, psa.LevelRestricted, pick(r, strictestFirst...)))
		}
		if r.oneIn(2) {
			labels[mode.VersionLabel()] = pick(r, pins()...).String()
		}
	}
	return templateWith(labels)
}

func TestProductNamespaceOfTestdata(t *testing.T) {
	t.Parallel()
	checkNamespacesOf(t, testdataBundles(t))
}

func TestProductNamespaceOfCorpus(t *testing.T) {
	t.Parallel()
	var dirs []string
	for _, dir := range corpusBundles(t) {
		if len(manifestsWith(t, dir, func(text []byte) bool { return bytes.Contains(text, []byte(namespace.TemplateKey)) })) > 0 {
			dirs = append(dirs, dir)
		}
	}
	checkNamespacesOf(t, dirs)
}

// checkNamespacesOf expects a Namespace for each bundle, unless its template is reported as invalid.
func checkNamespacesOf(t *testing.T, dirs []string) {
	printed := newPrintedNamespaces(t)
	for _, v := range lint(t, dirs) {
		if v.predicts(invalidTemplateRules...) == nil {
			printed.check(templatesIn(t, render(t, v.dir)), v.dir)
		} else if text, fault := olmlint(t, "namespace", v.dir); fault == "" {
			t.Errorf("%s has an invalid template, but olmlint prints:\n%s", v.dir, text)
		}
	}
}

// printedNamespaces tries what olmlint namespace prints.
type printedNamespaces struct {
	t                *testing.T
	namespaces, pods int
}

func newPrintedNamespaces(t *testing.T) *printedNamespaces {
	p := &printedNamespaces{t: t}
	t.Cleanup(func() {
		if t.Logf("printed Namespaces %d, pods in them %d", p.namespaces, p.pods); p.pods == 0 {
			t.Error("no pod was tried")
		}
	})
	return p
}

// storedNamespaces numbers the stored copies, since many templates have one name and a namespace cannot be deleted here.
var storedNamespaces atomic.Int64

// check wants the server to accept the Namespace printed for the arguments, and to admit the pods to it.
func (p *printedNamespaces) check(templates []*corev1.PodTemplateSpec, args ...string) {
	t := p.t
	t.Helper()
	text, fault := olmlint(t, "namespace", args...)
	if fault != "" {
		t.Errorf("no Namespace is printed: %s", fault)
		return
	}
	printed := &unstructured.Unstructured{}
	must(t, yaml.Unmarshal(text, &printed.Object))
	refused := server.dryRun(t, printed)
	if refused == nil {
		printed.SetName("printed-" + strconv.FormatInt(storedNamespaces.Add(1), 10))
		refused = server.submit(t, http.MethodPost, namespacesPath, printed, nil)
	}
	for i := 0; refused == nil && i < len(templates); i++ {
		pod := podOf(templates[i])
		pod.Namespace = printed.GetName()
		refused = server.dryRun(t, pod)
	}
	if refused != nil {
		t.Errorf("%s\n%s%s", refused, text, encode(t, templates))
	}
	p.namespaces, p.pods = p.namespaces+1, p.pods+len(templates)
}
