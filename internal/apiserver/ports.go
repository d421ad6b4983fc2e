package apiserver

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func (c *checker) containerPorts(path *field.Path, ports []corev1.ContainerPort) {
	names := sets.New[string]()
	for i, port := range ports {
		at := path.Index(i)
		if port.Name != "" && c.matches(at.Child("name"), port.Name, validation.IsValidPortName) {
			c.unique(at.Child("name"), port.Name, names)
		}
		if c.require(at.Child("containerPort"), port.ContainerPort != 0) {
			c.portNumber(at.Child("containerPort"), port.ContainerPort)
		}
		if port.HostPort != 0 {
			c.portNumber(at.Child("hostPort"), port.HostPort)
		}
		c.protocol(at.Child("protocol"), port.Protocol)
	}
}

func (c *checker) hostNetworkPorts(path *field.Path, ports []corev1.ContainerPort) {
	for i, port := range ports {
		if port.HostPort != 0 && port.HostPort != port.ContainerPort {
			c.add(field.Invalid(path.Index(i).Child("hostPort"), port.HostPort, "must match `containerPort` when `hostNetwork` is true"))
		}
	}
}

func declaredHostPort(port corev1.ContainerPort) int32 { return port.HostPort }

func hostPortClashes(path *field.Path, spec *corev1.PodSpec, hostPort func(corev1.ContainerPort) int32) field.ErrorList {
	var c checker
	claim := func(list string, index int, ports []corev1.ContainerPort, taken sets.Set[string]) {
		for i, port := range ports {
			if number := hostPort(port); number != 0 {
				socket := fmt.Sprintf("%s/%s/%d", protocolOrTCP(port.Protocol), port.HostIP, number)
				c.unique(path.Child(list).Index(index).Child("ports").Index(i).Child("hostPort"), socket, taken)
			}
		}
	}
	shared := sets.New[string]()
	for i := range spec.Containers {
		claim("containers", i, spec.Containers[i].Ports, shared)
	}
	// Init containers run one at a time, so each can clash only with itself.
	for i := range spec.InitContainers {
		claim("initContainers", i, spec.InitContainers[i].Ports, sets.New[string]())
	}
	return c.errs
}
