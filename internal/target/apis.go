package target

import "slices"

// API is a built-in API that not every Kubernetes serves.
type API struct {
	// Successor is the apiVersion to use where this one is gone, and Predecessor the one to use before it came.
	Successor, Predecessor string

	apiVersion string
	// kinds is empty if the row holds for the whole apiVersion.
	kinds  []string
	served period
}

func removed(minor int, apiVersion, successor string, kinds ...string) API {
	return API{apiVersion: apiVersion, kinds: kinds, Successor: successor, served: before(1, minor, 0)}
}

func added(minor int, apiVersion, predecessor string, kinds ...string) API {
	return API{apiVersion: apiVersion, kinds: kinds, Predecessor: predecessor, served: since(1, minor, 0)}
}

// apis follows Kubernetes' deprecated API migration guide. The first row that matches counts.
var apis = []API{
	removed(22, "extensions/v1beta1", "networking.k8s.io/v1", "Ingress"),
	removed(16, "extensions/v1beta1", "networking.k8s.io/v1", "NetworkPolicy"),
	removed(16, "extensions/v1beta1", "apps/v1"),
	removed(16, "apps/v1beta1", "apps/v1"),
	removed(16, "apps/v1beta2", "apps/v1"),
	removed(22, "apiextensions.k8s.io/v1beta1", "apiextensions.k8s.io/v1"),
	removed(22, "admissionregistration.k8s.io/v1beta1", "admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"),
	removed(22, "apiregistration.k8s.io/v1beta1", "apiregistration.k8s.io/v1"),
	removed(22, "authentication.k8s.io/v1beta1", "authentication.k8s.io/v1", "TokenReview"),
	removed(22, "authorization.k8s.io/v1beta1", "authorization.k8s.io/v1"),
	removed(22, "certificates.k8s.io/v1beta1", "certificates.k8s.io/v1", "CertificateSigningRequest"),
	removed(22, "coordination.k8s.io/v1beta1", "coordination.k8s.io/v1", "Lease"),
	removed(22, "networking.k8s.io/v1beta1", "networking.k8s.io/v1", "Ingress", "IngressClass"),
	removed(22, "rbac.authorization.k8s.io/v1beta1", "rbac.authorization.k8s.io/v1"),
	removed(22, "scheduling.k8s.io/v1beta1", "scheduling.k8s.io/v1", "PriorityClass"),
	removed(22, "storage.k8s.io/v1beta1", "storage.k8s.io/v1", "CSIDriver", "CSINode", "StorageClass", "VolumeAttachment"),
	removed(25, "batch/v1beta1", "batch/v1"),
	removed(25, "discovery.k8s.io/v1beta1", "discovery.k8s.io/v1"),
	removed(25, "events.k8s.io/v1beta1", "events.k8s.io/v1"),
	removed(25, "autoscaling/v2beta1", "autoscaling/v2"),
	removed(25, "policy/v1beta1", "", "PodSecurityPolicy"),
	removed(25, "policy/v1beta1", "policy/v1"),
	removed(25, "node.k8s.io/v1beta1", "node.k8s.io/v1"),
	removed(26, "autoscaling/v2beta2", "autoscaling/v2"),
	removed(26, "flowcontrol.apiserver.k8s.io/v1beta1", "flowcontrol.apiserver.k8s.io/v1"),
	removed(27, "storage.k8s.io/v1beta1", "storage.k8s.io/v1", "CSIStorageCapacity"),
	removed(29, "flowcontrol.apiserver.k8s.io/v1beta2", "flowcontrol.apiserver.k8s.io/v1"),
	removed(32, "flowcontrol.apiserver.k8s.io/v1beta3", "flowcontrol.apiserver.k8s.io/v1"),

	added(14, "scheduling.k8s.io/v1", "scheduling.k8s.io/v1beta1"),
	added(14, "coordination.k8s.io/v1", "coordination.k8s.io/v1beta1"),
	added(16, "apiextensions.k8s.io/v1", "apiextensions.k8s.io/v1beta1"),
	added(30, "admissionregistration.k8s.io/v1", "", "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"),
	added(16, "admissionregistration.k8s.io/v1", "admissionregistration.k8s.io/v1beta1"),
	added(19, "networking.k8s.io/v1", "networking.k8s.io/v1beta1", "Ingress", "IngressClass"),
	added(19, "certificates.k8s.io/v1", "certificates.k8s.io/v1beta1"),
	added(19, "events.k8s.io/v1", "events.k8s.io/v1beta1"),
	added(20, "node.k8s.io/v1", "node.k8s.io/v1beta1"),
	added(21, "policy/v1", "policy/v1beta1"),
	added(21, "batch/v1", "batch/v1beta1", "CronJob"),
	added(21, "discovery.k8s.io/v1", "discovery.k8s.io/v1beta1"),
	added(23, "autoscaling/v2", "autoscaling/v2beta2"),
	added(29, "flowcontrol.apiserver.k8s.io/v1", "flowcontrol.apiserver.k8s.io/v1beta3"),
	added(34, "resource.k8s.io/v1", ""),
}

// APIOf finds the row for a type. A type that is not found is served by every Kubernetes, or is not built in.
func APIOf(apiVersion, kind string) (API, bool) {
	for _, api := range apis {
		if api.apiVersion == apiVersion && (len(api.kinds) == 0 || slices.Contains(api.kinds, kind)) {
			return api, true
		}
	}
	return API{}, false
}

// Serves reports whether the target has the API.
func (t Target) Serves(api API) bool { return api.served.holds(t.kubernetes) }

// IsRemoved tells an API that went away from one that came late.
func (a API) IsRemoved() bool { return a.served.before != endless }

// Boundary names the release in which the API went away or came, such as "Kubernetes 1.22 (OpenShift 4.9)".
func (a API) Boundary() string {
	boundary := a.served.from
	if a.IsRemoved() {
		boundary = a.served.before
	}
	for _, release := range openShiftReleases {
		if release.kubernetes >= boundary {
			return "Kubernetes " + boundary.String() + " (OpenShift " + release.openShift.String() + ")"
		}
	}
	return "Kubernetes " + boundary.String()
}
