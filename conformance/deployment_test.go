//go:build conformance

package conformance

import (
	"cmp"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmlint/olmlint/internal/apiserver"
)

var deploymentType = metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"}

func TestDeployment(t *testing.T) {
	t.Parallel()
	deployments := newAgreement(t)
	for _, deployment := range variants[appsv1.Deployment](t, "deployments", 1000) {
		deployment.TypeMeta = deploymentType
		deployments.check(apiserver.Deployment(deployment), server.dryRun(t, deployment), deployment)
	}
}

func TestPodTemplate(t *testing.T) {
	t.Parallel()
	deployments, pods := newAgreement(t, templateGaps...), newAgreement(t)
	for _, template := range variants[corev1.PodTemplateSpec](t, "templates", 6000) {
		deployment := deploymentOf(template)
		if deployments.check(apiserver.Deployment(deployment), server.dryRun(t, deployment), deployment) {
			pod := podOf(template)
			pods.check(apiserver.Pod(template), server.dryRun(t, pod), pod)
		}
	}
}

// Older servers drop the fields that they do not know, so a fault in one of them is never predicted.
func TestNewerFieldsAreNotFalselyRefused(t *testing.T) {
	t.Parallel()
	deployments := newAgreement(t, anyReason)
	for _, template := range variants[corev1.PodTemplateSpec](t, "newer-templates", 1000) {
		deployment := deploymentOf(template)
		deployments.check(apiserver.Deployment(deployment), server.dryRun(t, deployment), deployment)
	}
}

func deploymentOf(template *corev1.PodTemplateSpec) *appsv1.Deployment {
	deployment := &appsv1.Deployment{
		TypeMeta:   deploymentType,
		ObjectMeta: metav1.ObjectMeta{Name: "widget"},
		Spec: appsv1.DeploymentSpec{
			Selector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": "widget"}},
			Template: *template.DeepCopy(),
		},
	}
	metav1.SetMetaDataLabel(&deployment.Spec.Template.ObjectMeta, "app", "widget")
	return deployment
}

// podOf is the pod that a ReplicaSet makes from the template.
func podOf(template *corev1.PodTemplateSpec) *corev1.Pod {
	pod := &corev1.Pod{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: metav1.ObjectMeta{Name: "widget", Labels: template.Labels, Annotations: template.Annotations},
		Spec:       template.Spec,
	}
	// The ServiceAccount admission plugin, which is off here, would fill this in.
	pod.Spec.ServiceAccountName = cmp.Or(pod.Spec.ServiceAccountName, pod.Spec.DeprecatedServiceAccount, "default")
	return pod
}
