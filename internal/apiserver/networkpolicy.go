package apiserver

import (
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	netutils "k8s.io/utils/net"
)

func (c *checker) networkPolicy(path *field.Path, spec *networkingv1.NetworkPolicySpec) {
	c.selector(path.Child("podSelector"), &spec.PodSelector)
	for i, rule := range spec.Ingress {
		c.policyPorts(path.Child("ingress").Index(i).Child("ports"), rule.Ports)
		c.peers(path.Child("ingress").Index(i).Child("from"), rule.From)
	}
	for i, rule := range spec.Egress {
		c.policyPorts(path.Child("egress").Index(i).Child("ports"), rule.Ports)
		c.peers(path.Child("egress").Index(i).Child("to"), rule.To)
	}
	path = path.Child("policyTypes")
	if len(spec.PolicyTypes) > 2 {
		c.add(field.Invalid(path, spec.PolicyTypes, "may not specify more than two policyTypes"))
		return
	}
	for i, kind := range spec.PolicyTypes {
		oneOf(c, path.Index(i), kind, networkingv1.PolicyTypeIngress, networkingv1.PolicyTypeEgress)
	}
}

func (c *checker) policyPorts(path *field.Path, ports []networkingv1.NetworkPolicyPort) {
	for i, port := range ports {
		nilOrOneOf(c, path.Index(i).Child("protocol"), port.Protocol, corev1.ProtocolTCP, corev1.ProtocolUDP, corev1.ProtocolSCTP)
		if port.Port != nil {
			c.portNumberOrName(path.Index(i).Child("port"), *port.Port)
		}
	}
}

func (c *checker) peers(path *field.Path, peers []networkingv1.NetworkPolicyPeer) {
	for i, peer := range peers {
		switch at, selects := path.Index(i), peer.PodSelector != nil || peer.NamespaceSelector != nil; {
		case selects && peer.IPBlock != nil:
			c.add(field.Forbidden(at, "may not specify both ipBlock and another peer"))
		case selects:
			c.selector(at.Child("podSelector"), peer.PodSelector)
			c.selector(at.Child("namespaceSelector"), peer.NamespaceSelector)
		case peer.IPBlock != nil:
			c.ipBlock(at.Child("ipBlock"), peer.IPBlock)
		default:
			c.add(field.Required(at, "must specify a peer"))
		}
	}
}

func (c *checker) ipBlock(path *field.Path, block *networkingv1.IPBlock) {
	if !c.require(path.Child("cidr"), block.CIDR != "") || !c.cidr(path.Child("cidr"), block.CIDR) {
		return
	}
	_, network, _ := netutils.ParseCIDRSloppy(block.CIDR)
	for i, except := range block.Except {
		at := path.Child("except").Index(i)
		if !c.cidr(at, except) {
			continue
		}
		// The oldest servers ask only that the exception starts inside the block, not that it is smaller.
		if _, hole, _ := netutils.ParseCIDRSloppy(except); !network.Contains(hole.IP) {
			c.add(field.Invalid(at, except, "must be a strict subset of `cidr`"))
		}
	}
}
