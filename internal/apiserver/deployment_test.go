package apiserver

import (
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
)

const (
	validSelector = `selector: {matchLabels: {app: a}}`
	validTemplate = `template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}`
)

func TestDeploymentMetadata(t *testing.T) {
	testFaults(t, Deployment, `{metadata: {$}, spec: {`+validSelector+`, `+validTemplate+`}}`, "metadata.", []fault{
		{`$`, ``, `generateName: a-`, "Required name"},
		{`name: $`, `A`, `a.b`, "Invalid name"},
		{`name: a, labels: {$: a}`, `a/b/c`, `a/b`, "Invalid labels[a/b/c]"},
		{`name: a, labels: {a: $}`, strings.Repeat("a", 64), strings.Repeat("a", 63), "Invalid labels[a]"},
		{`name: a, annotations: {$: a b}`, `a b`, `Example.com/A`, "Invalid annotations[a b]"},
		{`name: a, annotations: {a: $` + strings.Repeat("a", 256<<10-1) + `}`, `a`, ``, "TooLong annotations"},
	})
}

func TestDeploymentSelector(t *testing.T) {
	testFaults(t, Deployment, `{metadata: {name: a}, spec: {`+validTemplate+`, $}}`, "spec.", []fault{
		{`$`, ``, validSelector, "Required selector"},
		{`selector: {$}`, ``, `matchExpressions: [{key: b, operator: DoesNotExist}]`, "Invalid selector"},
		{`selector: {matchLabels: {app: $}}`, `b`, `a`, "Invalid template.metadata.labels"},
		{`selector: {matchExpressions: [{key: app, operator: $}]}`, `In`, `Exists`, "Required selector.matchExpressions[0].values"},
		{`selector: {matchExpressions: [{key: app, operator: NotIn, values: [$]}]}`, `a b`, `b`, "Invalid selector.matchExpressions[0].values[0]"},
	})
}

func TestDeploymentRollout(t *testing.T) {
	testFaults(t, Deployment, `{metadata: {name: a}, spec: {`+validSelector+`, `+validTemplate+`, $}}`, "spec.", []fault{
		{`replicas: $`, `-1`, `0`, "Invalid replicas"},
		{`revisionHistoryLimit: $`, `-1`, `0`, "Invalid revisionHistoryLimit"},
		{`minReadySeconds: $`, `600`, `599`, "Invalid minReadySeconds"},
		{`minReadySeconds: 700, progressDeadlineSeconds: $`, `700`, `701`, "Invalid progressDeadlineSeconds"},
		{`strategy: {type: $}`, `Rolling`, `Recreate`, "NotSupported strategy.type"},
		{`strategy: {type: $, rollingUpdate: {}}`, `Recreate`, `""`, "Forbidden strategy.rollingUpdate"},
		{`strategy: {rollingUpdate: {maxUnavailable: $}}`, `101%`, `101`, "Invalid strategy.rollingUpdate.maxUnavailable"},
		{`strategy: {rollingUpdate: {maxSurge: $}}`, `"1"`, `101%`, "Invalid strategy.rollingUpdate.maxSurge"},
		{`strategy: {rollingUpdate: {maxUnavailable: 0, $}}`, `maxSurge: 0%`, ``, "Invalid strategy.rollingUpdate.maxUnavailable"},
	})
}

func TestErrorsKeepTheirOrder(t *testing.T) {
	for range 20 {
		expect(t, Deployment, `{metadata: {name: a, labels: {c: "-", a: "-", b: "-"}}, spec: {`+validSelector+`, `+validTemplate+`}}`,
			"Invalid metadata.labels[a]", "Invalid metadata.labels[b]", "Invalid metadata.labels[c]")
	}
}

func TestUndeclaredVolumeIsNamed(t *testing.T) {
	errs := Deployment(decode[appsv1.Deployment](t, strings.Replace(containerFrame, "$", `volumeMounts: [{name: cert, mountPath: /a}]`, 1)))
	if len(errs) != 1 || errs[0].BadValue != "cert" {
		t.Errorf("got %v, want one error whose BadValue is cert", errs)
	}
}
