// Package install works out what OLM makes of a CSV's deployments and webhooks, and the pods that result.
package install

import (
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/target"
)

// Generation is all of a target that a Plan depends on. Targets of one generation share their Plan.
type Generation struct {
	v1, webhooks, targetPort, secondMount, keepsAnnotations bool
}

// GenerationOf tells how a target's OLM builds deployments.
func GenerationOf(t target.Target) Generation {
	return Generation{
		v1:               t.Has(target.OLMv1),
		webhooks:         t.Has(target.Webhooks),
		targetPort:       t.Has(target.WebhookTargetPort),
		secondMount:      t.Has(target.WebhookCertMount),
		keepsAnnotations: t.Has(target.ServedPodAnnotations),
	}
}

// Plan is what one generation of OLM submits for a CSV, whether or not the cluster would accept it.
// Several rules read one Plan: do not change it.
type Plan struct {
	Deployments []*Deployment
	// Endpoints are the API services and then the webhooks that this generation installs, in the CSV's order.
	Endpoints []*Endpoint
	// Services has one for each deployment name that an Endpoint gives, if there is such a deployment.
	Services []*corev1.Service
}

// New makes the plan for a CSV.
func New(csv *bundle.CSV, generation Generation) *Plan {
	plan := &Plan{Endpoints: endpointsOf(csv, generation)}
	served := map[string][]*Endpoint{}
	for _, endpoint := range plan.Endpoints {
		served[endpoint.DeploymentName] = append(served[endpoint.DeploymentName], endpoint)
	}
	at := csv.At("spec", "install", "spec", "deployments")
	for i := range csv.Spec.InstallStrategy.StrategySpec.DeploymentSpecs {
		written := &csv.Spec.InstallStrategy.StrategySpec.DeploymentSpecs[i]
		d := &Deployment{Name: written.Name, At: at.Item(i), Written: &written.Spec, Serves: served[written.Name]}
		d.Submitted = &appsv1.Deployment{
			TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"},
			ObjectMeta: metav1.ObjectMeta{Name: written.Name, Labels: written.Label},
			Spec:       written.Spec,
		}
		if len(d.Serves) > 0 {
			plan.serve(d, generation)
		}
		d.mergeAnnotations(csv.Annotations, generation)
		d.Pod = withDefaults(d.Submitted.Spec.Template)
		plan.Deployments = append(plan.Deployments, d)
	}
	return plan
}

// serve gives a deployment its Service and its certificate.
func (p *Plan) serve(d *Deployment, generation Generation) {
	d.CertMounts = []CertMount{APIServiceMount}
	if generation.secondMount {
		d.CertMounts = append(d.CertMounts, WebhookMount)
	}
	pod := &d.Submitted.Spec.Template.Spec
	*pod = withOwnMounts(*pod)
	if generation.v1 {
		d.ServiceName, d.SecretName = v1Names(d.Name)
		d.SecretKeys = []string{corev1.TLSCertKey, corev1.TLSPrivateKeyKey, "ca.crt"} // The last comes only from cert-manager.
		d.RemovedVolumes = mountAsV1(pod, d.SecretName)
	} else {
		d.ServiceName, d.SecretName = classicNames(d.Name)
		d.SecretKeys = []string{corev1.TLSCertKey, corev1.TLSPrivateKeyKey, "olmCAKey"}
		d.Unsettled = mountAsClassic(pod, d.SecretName, d.CertMounts)
	}
	if d.Serves[0].Deployment != nil { // A second deployment of the same name.
		return
	}
	for _, endpoint := range d.Serves {
		endpoint.Deployment = d
	}
	p.Services = append(p.Services, serviceFor(d, generation))
}

// mergeAnnotations puts the CSV's annotations on the pod. On a clash, classic OLM prefers the CSV's and OLMv1 the pod's.
func (d *Deployment) mergeAnnotations(ofCSV map[string]string, generation Generation) {
	template := &d.Submitted.Spec.Template
	layers := []map[string]string{template.Annotations, ofCSV}
	switch {
	case generation.v1:
		slices.Reverse(layers)
	case len(d.Serves) > 0 && !generation.keepsAnnotations:
		layers = layers[1:]
	}
	template.Annotations = make(map[string]string, len(ofCSV))
	for _, layer := range layers {
		maps.Copy(template.Annotations, layer)
	}
}
