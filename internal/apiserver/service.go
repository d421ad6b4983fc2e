package apiserver

import (
	"cmp"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	netutils "k8s.io/utils/net"
)

func (c *checker) service(path *field.Path, spec *corev1.ServiceSpec) {
	kind := cmp.Or(spec.Type, corev1.ServiceTypeClusterIP)
	if oneOf(c, path.Child("type"), kind,
		corev1.ServiceTypeClusterIP, corev1.ServiceTypeExternalName, corev1.ServiceTypeLoadBalancer, corev1.ServiceTypeNodePort) {
		c.serviceAddress(path, spec, kind)
		c.externalTraffic(path, spec, kind)
	}
	c.require(path.Child("ports"), len(spec.Ports) > 0 || spec.ClusterIP == corev1.ClusterIPNone || kind == corev1.ServiceTypeExternalName)
	c.servicePorts(path.Child("ports"), spec.Ports, kind)
	c.labels(path.Child("selector"), spec.Selector)

	emptyOrOneOf(c, path.Child("sessionAffinity"), spec.SessionAffinity, corev1.ServiceAffinityClientIP, corev1.ServiceAffinityNone)
	config := spec.SessionAffinityConfig
	if spec.SessionAffinity == corev1.ServiceAffinityClientIP && config != nil && config.ClientIP != nil && config.ClientIP.TimeoutSeconds != nil {
		seconds := *config.ClientIP.TimeoutSeconds
		invalid(c, path.Child("sessionAffinityConfig", "clientIP", "timeoutSeconds"), seconds, validation.IsInRange(int(seconds), 1, 86400))
	}
}

func (c *checker) serviceAddress(path *field.Path, spec *corev1.ServiceSpec, kind corev1.ServiceType) {
	if kind == corev1.ServiceTypeExternalName {
		c.required(path.Child("externalName"), strings.TrimSuffix(spec.ExternalName, "."), validation.IsDNS1123Subdomain)
	}
	switch path = path.Child("clusterIP"); {
	case spec.ClusterIP == "":
	case kind == corev1.ServiceTypeExternalName:
		c.add(field.Forbidden(path, "may not be set for ExternalName services"))
	case spec.ClusterIP != corev1.ClusterIPNone:
		c.ip(path, spec.ClusterIP)
	case kind != corev1.ServiceTypeClusterIP:
		c.add(field.Invalid(path, spec.ClusterIP, fmt.Sprintf("may not be set to 'None' for %s services", kind)))
	}
}

func (c *checker) externalTraffic(path *field.Path, spec *corev1.ServiceSpec, kind corev1.ServiceType) {
	for i, address := range spec.ExternalIPs {
		if at := path.Child("externalIPs").Index(i); c.ip(at, address) {
			c.matches(at, address, routableIP)
		}
	}

	ranges := path.Child("loadBalancerSourceRanges")
	if kind == corev1.ServiceTypeLoadBalancer {
		for i, block := range spec.LoadBalancerSourceRanges {
			c.cidr(ranges.Index(i), strings.TrimSpace(block))
		}
	} else if len(spec.LoadBalancerSourceRanges) > 0 {
		c.add(field.Forbidden(ranges, "may only be used when `type` is 'LoadBalancer'"))
	}

	external := kind == corev1.ServiceTypeLoadBalancer || kind == corev1.ServiceTypeNodePort ||
		kind == corev1.ServiceTypeClusterIP && len(spec.ExternalIPs) > 0
	if at, policy := path.Child("externalTrafficPolicy"), spec.ExternalTrafficPolicy; external {
		emptyOrOneOf(c, at, policy, corev1.ServiceExternalTrafficPolicyCluster, corev1.ServiceExternalTrafficPolicyLocal)
	} else if policy != "" {
		c.add(field.Invalid(at, string(policy), "may only be set for externally-accessible services"))
	}
}

func routableIP(address string) []string {
	if ip := netutils.ParseIPSloppy(address); ip.IsUnspecified() || ip.IsLoopback() || ip.IsLinkLocalUnicast() || ip.IsLinkLocalMulticast() {
		return []string{"may not be unspecified, or in the loopback or link-local ranges"}
	}
	return nil
}

func (c *checker) servicePorts(path *field.Path, ports []corev1.ServicePort, kind corev1.ServiceType) {
	names, servicePorts, nodePorts := sets.New[string](), sets.New[string](), sets.New[string]()
	for i, port := range ports {
		at := path.Index(i)
		claim := func(name string, number int32, taken sets.Set[string]) {
			if c.portNumber(at.Child(name), number) {
				c.unique(at.Child(name), fmt.Sprintf("%d/%s", number, protocolOrTCP(port.Protocol)), taken)
			}
		}
		if (port.Name != "" || len(ports) > 1) && c.required(at.Child("name"), port.Name, validation.IsDNS1123Label) {
			c.unique(at.Child("name"), port.Name, names)
		}
		claim("port", port.Port, servicePorts)
		c.protocol(at.Child("protocol"), port.Protocol)
		if port.TargetPort.IntVal != 0 || port.TargetPort.StrVal != "" {
			c.portNumberOrName(at.Child("targetPort"), port.TargetPort)
		}
		switch {
		case port.NodePort == 0:
		case kind == corev1.ServiceTypeClusterIP:
			c.add(field.Forbidden(at.Child("nodePort"), "may not be used when `type` is 'ClusterIP'"))
		case kind != corev1.ServiceTypeExternalName:
			claim("nodePort", port.NodePort, nodePorts)
		}
	}
}
