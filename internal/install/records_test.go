package install

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/pool"
	"github.com/olmlint/olmlint/internal/sharedtest"
)

// injectionRecord is what a real OLM wrote for one CSV.
type injectionRecord struct {
	Shape, OLM, Bundle string
	CSV                json.RawMessage
	Deployments        map[string]recordedPod
	Services           []recordedService
	Failure            *string
}

type recordedPod struct {
	Volumes                    []corev1.Volume                 `json:",omitempty"`
	Containers, InitContainers map[string][]corev1.VolumeMount `json:",omitempty"`
}

type recordedService struct {
	Name  string
	Ports []corev1.ServicePort
}

func TestPlanAgreesWithRealOLM(t *testing.T) {
	for _, record := range sharedtest.Records[injectionRecord](t, "olm-injection.jsonl") {
		t.Run(record.Shape+" on "+record.OLM, func(t *testing.T) {
			plan := planOn(t, record.csv(t), record.OLM)
			pods, services := map[string]recordedPod{}, map[string]recordedService{}
			for _, d := range plan.Deployments {
				pods[d.Name] = podRecordOf(d)
			}
			for _, service := range plan.Services {
				services[service.Name] = recordedService{service.Name, service.Spec.Ports}
			}
			for name, want := range record.Deployments {
				expectSame(t, pods[name].withoutDefaults(), want.withoutDefaults())
			}
			for _, want := range record.Services {
				expectSame(t, services[want.Name], want)
			}
			// A record of a failure lacks what was refused or never reached.
			if record.Failure == nil && (len(pods) != len(record.Deployments) || len(services) != len(record.Services)) {
				t.Errorf("got %d deployments and %d services, want %d and %d", len(pods), len(services), len(record.Deployments), len(record.Services))
			}
		})
	}
}

func (r injectionRecord) csv(t *testing.T) *bundle.CSV {
	if r.Bundle == "" {
		return csvOf(t, string(r.CSV))
	}
	return (&bundle.Loader{Pool: pool.New(1)}).Load(t.Context(), os.DirFS(sharedtest.Corpus(t, "operators", r.Bundle)), r.Bundle, false).CSV
}

func podRecordOf(d *Deployment) recordedPod {
	pod := recordedPod{d.Pod.Spec.Volumes, map[string][]corev1.VolumeMount{}, map[string][]corev1.VolumeMount{}}
	for c := range d.Containers() {
		mounts := append([]corev1.VolumeMount{}, c.VolumeMounts...)
		if c.Init {
			pod.InitContainers[c.Name] = mounts
		} else {
			pod.Containers[c.Name] = mounts
		}
	}
	return pod
}

// withoutDefaults drops what the API server fills in.
func (p recordedPod) withoutDefaults() recordedPod {
	p.Volumes = slices.Clone(p.Volumes)
	for i := range p.Volumes {
		volume := p.Volumes[i].DeepCopy()
		if volume.Secret != nil {
			volume.Secret.DefaultMode = nil
		}
		if volume.ConfigMap != nil {
			volume.ConfigMap.DefaultMode = nil
		}
		if volume.Projected != nil {
			volume.Projected.DefaultMode = nil
		}
		if volume.DownwardAPI != nil {
			volume.DownwardAPI.DefaultMode = nil
		}
		p.Volumes[i] = *volume
	}
	return p
}

func expectSame[T any](t *testing.T, got, want T) {
	t.Helper()
	if got, want := asJSON(t, got), asJSON(t, want); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func asJSON[T any](t *testing.T, value T) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
