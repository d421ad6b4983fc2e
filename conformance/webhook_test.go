//go:build conformance

package conformance

import (
	"testing"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmlint/olmlint/internal/apiserver"
)

func TestWebhook(t *testing.T) {
	t.Parallel()
	webhooks := newAgreement(t, webhookGaps...)
	for _, hook := range variants[v1alpha1.WebhookDescription](t, "webhooks", 1500) {
		// Webhook leaves names and ports to its caller.
		hook.GenerateName, hook.DeploymentName, hook.ContainerPort = "widgets.example.com", "widget", 443
		if obj := submittedFor(hook); obj != nil {
			webhooks.check(apiserver.Webhook(hook), server.dryRun(t, obj), obj)
		}
	}
}

// submittedFor returns the object in which OLM registers the webhook, or nil for an unknown type.
func submittedFor(hook *v1alpha1.WebhookDescription) object {
	version, metadata := admissionv1.SchemeGroupVersion.String(), metav1.ObjectMeta{Name: "widget"}
	switch hook.Type {
	case v1alpha1.ValidatingAdmissionWebhook:
		return &admissionv1.ValidatingWebhookConfiguration{
			TypeMeta: metav1.TypeMeta{APIVersion: version, Kind: "ValidatingWebhookConfiguration"}, ObjectMeta: metadata,
			Webhooks: []admissionv1.ValidatingWebhook{hook.GetValidatingWebhook(defaultNamespace, nil, nil)},
		}
	case v1alpha1.MutatingAdmissionWebhook:
		return &admissionv1.MutatingWebhookConfiguration{
			TypeMeta: metav1.TypeMeta{APIVersion: version, Kind: "MutatingWebhookConfiguration"}, ObjectMeta: metadata,
			Webhooks: []admissionv1.MutatingWebhook{hook.GetMutatingWebhook(defaultNamespace, nil, nil)},
		}
	case v1alpha1.ConversionWebhook:
		return crdConvertedBy(&apiextensionsv1.WebhookConversion{
			ConversionReviewVersions: hook.AdmissionReviewVersions,
			ClientConfig: &apiextensionsv1.WebhookClientConfig{Service: &apiextensionsv1.ServiceReference{
				Namespace: defaultNamespace, Name: "widget-service", Path: hook.WebhookPath, Port: &hook.ContainerPort,
			}},
		})
	}
	return nil
}

func crdConvertedBy(webhook *apiextensionsv1.WebhookConversion) object {
	return &apiextensionsv1.CustomResourceDefinition{
		TypeMeta:   crdType,
		ObjectMeta: metav1.ObjectMeta{Name: "widgets.example.com"},
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group: "example.com",
			Scope: apiextensionsv1.NamespaceScoped,
			Names: apiextensionsv1.CustomResourceDefinitionNames{Plural: "widgets", Kind: "Widget"},
			Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{
				Name: "v1", Served: true, Storage: true,
				Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object"}},
			}},
			Conversion: &apiextensionsv1.CustomResourceConversion{Strategy: apiextensionsv1.WebhookConverter, Webhook: webhook},
		},
	}
}
