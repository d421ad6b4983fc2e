//go:build conformance

package conformance

import (
	"net/http"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
)

// refusedInstallRules say that the server refuses a Deployment, its pod, or the Service that OLM makes for it.
var refusedInstallRules = []string{
	"deployment-selector", "deployment-volume-missing", "deployment-name-invalid", "deployment-invalid",
	"webhook-cert-volume-dangling", "webhook-cert-mount-collision", "webhook-service-name",
}

func TestProductRender(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t)
	for _, deployment := range variants[appsv1.Deployment](t, "deployments", 100) {
		w.draft().deploying(deployment).write()
	}
	for _, template := range append(variants[corev1.PodTemplateSpec](t, "templates", 200), certificateTemplates()...) {
		w.draft().deploying(deploymentOf(template)).write()
	}
	for _, name := range edgeStrings { // The Service's name follows from it, under stricter rules.
		deployment := deploymentOf(barePod(newRandom()).PodTemplateSpec)
		deployment.Name = name
		w.draft().deploying(deployment).write()
	}
	compareRendered(t, newAgreement(t, templateGaps...), lint(t, append(testdataBundles(t), w.dirs...)))
}

// certificateTemplates have a mount that meets OLM's own by name, by path, by both or by neither.
func certificateTemplates() []*corev1.PodTemplateSpec {
	var templates []*corev1.PodTemplateSpec
	for _, name := range []string{"cert", "webhook-cert", "apiservice-cert"} {
		for _, path := range []string{"/certs", "/tmp/k8s-webhook-server/serving-certs", "/apiserver.local.config/certificates"} {
			mounting := []corev1.Container{{Name: "reader", Image: "widget", VolumeMounts: []corev1.VolumeMount{{Name: name, MountPath: path}}}}
			plain := []corev1.Container{{Name: "manager", Image: "widget"}}
			for _, volumes := range [][]corev1.Volume{nil, {{Name: name}}} {
				templates = append(templates,
					&corev1.PodTemplateSpec{Spec: corev1.PodSpec{Volumes: volumes, Containers: mounting}},
					&corev1.PodTemplateSpec{Spec: corev1.PodSpec{Volumes: volumes, Containers: plain, InitContainers: mounting}})
			}
		}
	}
	return templates
}

func TestProductOnCorpus(t *testing.T) {
	t.Parallel()
	verdicts := lint(t, newestCorpusBundles(t))
	t.Run("render", func(t *testing.T) { compareRendered(t, newOneSidedAgreement(t, templateGaps...), verdicts) })
	t.Run("CRDs", func(t *testing.T) { compareCRDs(t, newOneSidedAgreement(t), verdicts) })
}

// compareRendered submits what render prints for each bundle, and then the pods that would follow.
func compareRendered(t *testing.T, installs *agreement, verdicts []verdict) {
	for _, v := range verdicts {
		rendered := render(t, v.dir)
		templates := templatesIn(t, rendered)
		var refused refusal
		for _, obj := range rendered {
			refused = append(refused, server.submit(t, http.MethodPost, collection(obj)+dryRunQuery, obj, nil)...)
		}
		for i := 0; refused == nil && i < len(templates); i++ {
			refused = server.dryRun(t, podOf(templates[i]))
		}
		if installs.check(v.predicts(refusedInstallRules...), refused, rendered...) && len(templates) > 0 {
			checkLevel(t, v, templates...)
		}
	}
}
