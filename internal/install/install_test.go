package install

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	corev1 "k8s.io/api/core/v1"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/pool"
	"github.com/olmlint/olmlint/internal/target"
)

func csvOf(t *testing.T, text string) *bundle.CSV {
	t.Helper()
	files := fstest.MapFS{"manifests/csv.yaml": {Data: []byte(text)}}
	b := (&bundle.Loader{Pool: pool.New(1)}).Load(t.Context(), files, "bundle", false)
	if b.CSV == nil {
		t.Fatalf("no CSV in:\n%s", text)
	}
	return b.CSV
}

func planOn(t *testing.T, csv *bundle.CSV, spec string) *Plan {
	t.Helper()
	targets, err := target.Parse(spec)
	if err != nil {
		t.Fatal(err)
	}
	return New(csv, GenerationOf(targets[0]))
}

// servedCSV has one deployment with two webhooks and an API service.
func servedCSV(t *testing.T, name, template string) *bundle.CSV {
	return csvOf(t, fmt.Sprintf(`kind: ClusterServiceVersion
metadata: {annotations: {shared: csv}}
spec:
  install: {spec: {deployments: [{name: %[1]s, spec: {template: %[2]s}}]}}
  apiservicedefinitions: {owned: [{group: example.com, version: v1, deploymentName: %[1]s, containerPort: 6443}]}
  webhookdefinitions:
  - {deploymentName: %[1]s, containerPort: 8443, targetPort: hook}
  - {deploymentName: %[1]s}`, name, template))
}

func TestServicePorts(t *testing.T) {
	csv := servedCSV(t, "a", "{}")
	for spec, want := range map[string]string{
		"openshift:4.4": "6443>6443",
		"openshift:4.5": "6443>6443 8443>8443 443>443",
		"openshift:4.6": "6443>6443 8443>hook 443>443",
		"olmv1":         "443>443 8443>hook",
	} {
		var ports []string
		for _, port := range planOn(t, csv, spec).Services[0].Spec.Ports {
			ports = append(ports, port.Name+">"+port.TargetPort.String())
		}
		if got := strings.Join(ports, " "); got != want {
			t.Errorf("%s: got %s, want %s", spec, got, want)
		}
	}
}

func TestOLMv1Names(t *testing.T) {
	d := func(length int) string { return strings.Repeat("d", length) }
	for name, want := range map[string][2]string{
		"a.b": {"a-b-service", "a-b-service-cert"},
		d(56): {d(56) + "-service", d(56) + "-s-cert"},
		d(57): {d(55) + "-service", d(55) + "-se-cert"},
	} {
		deployment := planOn(t, servedCSV(t, name, "{}"), "olmv1").Deployments[0]
		if got := [2]string{deployment.ServiceName, deployment.SecretName}; got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestOLMv1RemovesVolumesWithAllTheirMounts(t *testing.T) {
	csv := servedCSV(t, "a", `{spec: {volumes: [{name: cert}, {name: kept}],
    initContainers: [{volumeMounts: [{name: cert, mountPath: /in}]}],
    containers: [{volumeMounts: [{name: cert, mountPath: `+WebhookMount.Dir+`}, {name: kept, mountPath: /kept}]}, {volumeMounts: [{name: cert, mountPath: /tls}]}]}}`)
	before := csv.Spec.InstallStrategy.DeepCopy()
	d := planOn(t, csv, "olmv1").Deployments[0]
	var got []string
	for c := range d.Containers() {
		got = append(got, joinNames(c.VolumeMounts, func(m corev1.VolumeMount) string { return m.Name }))
	}
	got = append(got, joinNames(d.Pod.Spec.Volumes, func(v corev1.Volume) string { return v.Name }))
	if want := []string{"cert", "kept webhook-cert apiservice-cert", "webhook-cert apiservice-cert", "kept webhook-cert apiservice-cert"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if planOn(t, csv, "kubernetes:1.34"); asJSON(t, before) != asJSON(t, csv.Spec.InstallStrategy) {
		t.Error("planning changed the CSV")
	}
}

func joinNames[T any](items []T, name func(T) string) string {
	var names []string
	for _, item := range items {
		names = append(names, name(item))
	}
	return strings.Join(names, " ")
}

func TestPodAnnotations(t *testing.T) {
	csv := servedCSV(t, "a", "{metadata: {annotations: {shared: pod, own: pod}}}")
	for spec, want := range map[string]map[string]string{
		"openshift:4.7": {"shared": "csv"},
		"openshift:4.8": {"shared": "csv", "own": "pod"},
		"olmv1":         {"shared": "pod", "own": "pod"},
	} {
		if got := planOn(t, csv, spec).Deployments[0].Pod.Annotations; !maps.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", spec, got, want)
		}
	}
}

func TestDefaultsReachOnlyThePod(t *testing.T) {
	d := planOn(t, servedCSV(t, "a", "{spec: {hostNetwork: true, volumes: [{name: bare}], containers: [{ports: [{containerPort: 80}]}]}}"), "kubernetes:1.34").Deployments[0]
	if pod := d.Pod.Spec; pod.Volumes[0].EmptyDir == nil || pod.Containers[0].Ports[0].HostPort != 80 {
		t.Errorf("the pod lacks the defaults: %s", asJSON(t, pod))
	}
	if sent := d.Submitted.Spec.Template.Spec; sent.Volumes[0].EmptyDir != nil || sent.Containers[0].Ports[0].HostPort != 0 {
		t.Errorf("what OLM submits has the defaults: %s", asJSON(t, sent))
	}
}
