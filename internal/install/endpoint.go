package install

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/source"
)

// Endpoint is a webhook or an owned API service: something that the API server calls through a Service.
type Endpoint struct {
	// Webhook is nil for an API service.
	Webhook *v1alpha1.WebhookDescription
	// Name is the webhook's generateName, or the API service's VERSION.GROUP.
	Name string
	At   source.Place

	DeploymentName string
	// Deployment is nil if the CSV has none of that name.
	Deployment *Deployment
	// Port is the Service's, which the CSV calls containerPort, and TargetPort is where the Service forwards to.
	Port       int32
	TargetPort intstr.IntOrString
}

// String names the endpoint for a message, as in: webhook "validate.example.com".
func (e *Endpoint) String() string {
	if e.Webhook == nil {
		return fmt.Sprintf("API service %q", e.Name)
	}
	return fmt.Sprintf("webhook %q", e.Name)
}

const defaultServicePort = 443

func endpointsOf(csv *bundle.CSV, generation Generation) []*Endpoint {
	var endpoints []*Endpoint
	add := func(name string, at source.Place, deployment string, port int32) *Endpoint {
		port = cmp.Or(port, defaultServicePort)
		endpoint := &Endpoint{Name: name, At: at, DeploymentName: deployment, Port: port, TargetPort: intstr.FromInt32(port)}
		endpoints = append(endpoints, endpoint)
		return endpoint
	}
	for i, service := range csv.Spec.APIServiceDefinitions.Owned {
		if !generation.v1 {
			add(service.GetName(), csv.At("spec", "apiservicedefinitions", "owned").Item(i), service.DeploymentName, service.ContainerPort)
		}
	}
	for i := 0; i < len(csv.Spec.WebhookDefinitions) && generation.webhooks; i++ {
		webhook := &csv.Spec.WebhookDefinitions[i]
		endpoint := add(webhook.GenerateName, csv.At("spec", "webhookdefinitions").Item(i), webhook.DeploymentName, webhook.ContainerPort)
		endpoint.Webhook = webhook
		if port := webhook.TargetPort; generation.targetPort && port != nil && (port.IntVal != 0 || port.StrVal != "") {
			endpoint.TargetPort = *port
		}
	}
	return endpoints
}

func serviceFor(d *Deployment, generation Generation) *corev1.Service {
	service := &corev1.Service{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Service"},
		ObjectMeta: metav1.ObjectMeta{Name: d.ServiceName},
	}
	if d.Written.Selector != nil {
		service.Spec.Selector = d.Written.Selector.MatchLabels
	}
	seen := map[corev1.ServicePort]bool{}
	for _, endpoint := range d.Serves {
		port := corev1.ServicePort{Name: strconv.Itoa(int(endpoint.Port)), Port: endpoint.Port, TargetPort: endpoint.TargetPort}
		if !seen[port] {
			seen[port], service.Spec.Ports = true, append(service.Spec.Ports, port)
		}
	}
	if generation.v1 {
		slices.SortStableFunc(service.Spec.Ports, func(a, b corev1.ServicePort) int {
			return cmp.Or(cmp.Compare(a.Port, b.Port), cmp.Compare(a.TargetPort.IntValue(), b.TargetPort.IntValue()))
		})
	}
	return service
}

func classicNames(deployment string) (service, secret string) {
	return deployment + "-service", deployment + "-service-cert"
}

func v1Names(deployment string) (service, secret string) {
	service = v1Join(strings.ReplaceAll(deployment, ".", "-"), "service")
	return service, v1Join(service, "cert")
}

// v1Join shortens as operator-controller does. It forgets the dash, so one length of base gives 64 characters.
func v1Join(base, suffix string) string {
	const longest = 63
	if len(base)+len(suffix) > longest {
		base = base[:longest-1-len(suffix)]
	}
	return base + "-" + suffix
}
