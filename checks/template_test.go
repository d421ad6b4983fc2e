package checks

import (
	"fmt"
	"strings"
	"testing"

	"github.com/olmlint/olmlint/internal/namespace"
)

const (
	nsTemplatePath = "metadata.annotations[" + namespace.TemplateKey + "]"
	nsEnforceLine  = `"pod-security.kubernetes.io/enforce": "restricted"`
)

func nsTemplate(text string) change { return annotate(namespace.TemplateKey, text) }

func nsSuggest(name string) change { return annotate(namespace.NameKey, name) }

var nsNoTemplate = unset(csvFile, nsTemplatePath)

// nsLabels writes a template with labels given as KEY=VALUE. A key without a domain is one of Pod Security's.
func nsLabels(labels ...string) change { return nsNamed("widget-system", labels...) }

func nsNamed(name string, labels ...string) change {
	var entries []string
	for _, label := range labels {
		key, value, _ := strings.Cut(label, "=")
		if !strings.Contains(key, "/") {
			key = namespace.PodSecurityPrefix + key
		}
		entries = append(entries, fmt.Sprintf("%q: %q", key, value))
	}
	return nsTemplate(fmt.Sprintf("{\"metadata\": {\"name\": %q, \"labels\": {\n%s\n}}}\n", name, strings.Join(entries, ",\n")))
}

func onTargets(targets ...string) []string { return targets }

func TestNamespaceTemplateInvalid(t *testing.T) {
	nameless := nsTemplate(`{"metadata": {"labels": {"a": "b"}}}`)
	says := func(parts ...string) []want { return []want{{says: parts}} }
	testRule(t, "namespace-template-invalid",
		ruleCase{name: "clean"},
		ruleCase{name: "no template", changes: changes(nsNoTemplate)},
		ruleCase{name: "no kind, null label", changes: changes(nsTemplate(`{"metadata": {"name": "a", "labels": {"b": null}}}`))},
		ruleCase{
			name: "trailing commas", changes: changes(replace(csvFile, nsEnforceLine+"\n          }", nsEnforceLine+",\n          },")),
			want: []want{{
				severity: Error, at: ",", fixed: nsEnforceLine + "\n          }\n",
				says: []string{"trailing comma", "in silence", "pod-security.kubernetes.io/enforce=restricted", "the 2 trailing"},
			}},
		},
		ruleCase{
			name: "YAML in the string", changes: changes(nsTemplate("metadata:\n  name: a\n  labels:\n    b: c\n")),
			want: []want{{says: []string{"not valid JSON", "b=c"}, fixed: `{"metadata":{"name":"a","labels":{"b":"c"}}}`}},
		},
		ruleCase{name: "sound finalizers", changes: changes(nsTemplate(`{"metadata": {"name": "a", "finalizers": ["orphan", "example.com/keep"]}}`))},
		ruleCase{name: "bare finalizer", changes: changes(nsTemplate(`{"metadata": {"name": "a"}, "spec": {"finalizers": ["keep"]}}`)), want: says(`finalizer "keep"`)},
		ruleCase{name: "opposed finalizers", changes: changes(nsTemplate(`{"metadata": {"name": "a", "finalizers": ["orphan", "foregroundDeletion"]}}`)), want: says("exclude each other")},
		ruleCase{name: "cut short", changes: changes(nsTemplate(`{"metadata": {`)), want: says("unexpected end")},
		ruleCase{name: "empty", changes: changes(nsTemplate("")), want: says("is empty")},
		ruleCase{name: "a list", changes: changes(nsTemplate("[]")), want: says("is a list, not a JSON object")},
		ruleCase{name: "null", changes: changes(nsTemplate("null")), want: says("is null")},
		ruleCase{name: "a map", changes: changes(set(csvFile, nsTemplatePath, "{metadata: {name: a, labels: {b: c}}}")), want: says("is a map", "b=c")},
		ruleCase{name: "keys are case-sensitive", changes: changes(nsTemplate(`{"Metadata": {"name": "a"}}`)), want: says("no metadata.name")},
		ruleCase{name: "no name anywhere", changes: changes(nameless), targets: onTargets("openshift:4.14"), want: says("no metadata.name", "a=b")},
		ruleCase{name: "the console supplies the name", changes: changes(nameless, nsSuggest("w")), targets: onTargets("openshift:4.12-4.16")},
		ruleCase{
			name: "newer consoles do not", changes: changes(nameless, nsSuggest("w")), targets: onTargets("openshift:4.16-4.17"),
			want: []want{{targets: onTargets("openshift:4.17"), fixed: `"name": "w"`}},
		},
		ruleCase{name: "wrong kind", changes: changes(replace(csvFile, `"Namespace"`, `"Project"`)), want: []want{{at: `"Project"`, fixed: `"kind": "Namespace"`}}},
		ruleCase{name: "bad name", changes: changes(nsNamed("Widget_System")), want: []want{{at: `"Widget_System"`}}},
		ruleCase{
			name: "boolean label", changes: changes(replace(csvFile, nsEnforceLine, `"openshift.io/cluster-monitoring": true`)),
			want: []want{{at: "true", says: []string{"a boolean, not a string"}, fixed: `monitoring": "true"`}},
		},
		ruleCase{name: "bad label value", changes: changes(nsLabels("a.io/b=c d")), want: []want{{at: `"c d"`}}},
		ruleCase{name: "bad label key", changes: changes(nsLabels("a.io/b/c=d")), want: []want{{at: `"a.io/b/c"`}}},
		ruleCase{name: "labels as a list", changes: changes(nsTemplate(`{"metadata": {"name": "a", "labels": ["b"]}}`)), want: says("bad labels")},
		ruleCase{name: "an export", changes: changes(nsTemplate(`{"metadata": {"name": "a", "resourceVersion": "7"}}`)), want: says("resourceVersion")},
		ruleCase{name: "bad suggested name", changes: changes(nsSuggest("my.space")), want: []want{{at: "my.space"}}},
	)
}

func TestNamespaceTemplateNameConflict(t *testing.T) {
	testRule(t, "namespace-template-name-conflict",
		ruleCase{name: "equal", changes: changes(nsSuggest("widget-system"))},
		ruleCase{name: "no template", changes: changes(nsSuggest("widgets"), nsNoTemplate)},
		ruleCase{name: "different", changes: changes(nsSuggest("widgets")), want: []want{{severity: Warning, at: "widgets", says: []string{`"widget-system"`}}}},
	)
}

func TestNamespaceTemplateMisplaced(t *testing.T) {
	inBundleAnnotations := set(annotationsFile, "annotations["+namespace.NameKey+"]", "widgets")
	const enforce = namespace.PodSecurityPrefix + "enforce"
	testRule(t, "namespace-template-misplaced",
		ruleCase{name: "clean"},
		ruleCase{name: "in both places", changes: changes(inBundleAnnotations, nsSuggest("widgets"))},
		ruleCase{name: "unrelated keys", changes: changes(annotate("olm.operatorNamespace", "a"), annotate("example.com/suggested-namespace-note", "a"))},
		ruleCase{name: "in annotations.yaml", changes: changes(inBundleAnnotations), want: []want{{at: namespace.NameKey}}},
		ruleCase{
			name: "another prefix", changes: changes(annotate("olm.suggested-namespace", "widget-system")),
			want: []want{{at: "olm.suggested-namespace", fixed: namespace.NameKey + ": widget-system"}},
		},
		ruleCase{name: "a slip", changes: changes(replace(csvFile, "namespace-template", "namespace-templat")), want: []want{{says: []string{namespace.TemplateKey}}}},
		ruleCase{
			name: "label on the pod", changes: changes(set(csvFile, deploymentPath+".spec.template.metadata.labels["+enforce+"]", "privileged")),
			want: []want{{at: enforce, says: []string{`pod labels of Deployment "widget-manager"`}}},
		},
		ruleCase{name: "label as annotation", changes: changes(replace(csvFile, `"labels"`, `"annotations"`)), want: []want{{at: `"` + enforce + `"`}}},
		ruleCase{name: "labels outside metadata", changes: changes(nsTemplate(`{"metadata": {"name": "a"}, "labels": {"b": "c"}}`)), want: []want{{at: `"labels"`}}},
		ruleCase{name: "labels misspelt", changes: changes(replace(csvFile, `"labels"`, `"label"`)), want: []want{{says: []string{`"metadata.label"`}}}},
		ruleCase{
			name: "shipped Namespace", changes: changes(write("manifests/ns.yaml", "apiVersion: v1\nkind: Namespace\nmetadata: {name: w}\n")),
			want: []want{{severity: Warning, says: []string{`Namespace "w"`}}}, also: ruleIDs(),
		},
	)
}

func TestNamespaceRunLevel(t *testing.T) {
	openShift := onTargets("openshift:4.18")
	testRule(t, "namespace-run-level",
		ruleCase{name: "no effect", changes: changes(nsLabels("openshift.io/run-level=")), targets: openShift},
		ruleCase{name: "Kubernetes", changes: changes(nsLabels("openshift.io/run-level=0"))},
		ruleCase{
			name: "level 1", changes: changes(nsLabels("openshift.io/run-level=1")), targets: openShift,
			want: []want{{at: `"1"`, says: []string{"\nkubectl label namespace widget-system openshift.io/run-level-"}}},
		},
	)
}
