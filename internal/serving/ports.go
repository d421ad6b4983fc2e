package serving

import (
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/olmlint/olmlint/internal/install"
	"github.com/olmlint/olmlint/internal/source"
)

// Port is a port that a container declares, or is given by a flag.
type Port struct {
	Number int32
	At     source.Place

	container *corev1.Container
}

// Ports is what a pod says about where it listens.
type Ports struct {
	// Names are those of the declared ports.
	Names []string

	declared map[intstr.IntOrString]Port
	// likely holds the ports that look like a webhook server's.
	likely     []Port
	deployment *install.Deployment
}

// controllerRuntimePort is where controller-runtime serves webhooks by default.
const controllerRuntimePort = 9443

// PortsOf reads the ports of a deployment's pod.
func PortsOf(d *install.Deployment) *Ports {
	ports := &Ports{declared: map[intstr.IntOrString]Port{}, deployment: d}
	var usual []Port
	for c := range d.Containers() {
		for i, declared := range c.Ports {
			port := Port{declared.ContainerPort, c.At.Field("ports").Item(i).Field("containerPort"), c.Container}
			ports.declared[intstr.FromInt32(port.Number)] = port
			if declared.Name != "" {
				ports.declared[intstr.FromString(declared.Name)], ports.Names = port, append(ports.Names, declared.Name)
			}
			switch {
			case isProxy(c.Container) || containsAny(declared.Name, "metric", "health", "probe"):
			case strings.Contains(declared.Name, "webhook"):
				ports.likely = append(ports.likely, port)
			case port.Number == controllerRuntimePort:
				usual = append(usual, port)
			}
		}
	}
	ports.likely = append(ports.likely, usual...)
	return ports
}

// Find returns the declared port with a number or a name.
func (p *Ports) Find(target intstr.IntOrString) (port Port, found bool) {
	port, found = p.declared[target]
	return port, found
}

// Listeners is where a pod's servers seem to listen.
type Listeners struct {
	// Webhook and APIService hold the candidates, the likeliest first.
	Webhook, APIService []Port
	// Mentioned holds every number that a flag or a variable gives as a port.
	Mentioned map[int32]bool
}

// Listeners also reads the containers' settings, which beat the declared ports: nothing enforces those.
func (p *Ports) Listeners() Listeners {
	listeners := Listeners{Mentioned: map[int32]bool{}}
	for c := range p.deployment.Containers() {
		settings, _ := settingsOf(c)
		for _, s := range settings {
			number, err := strconv.ParseUint(s.value[strings.LastIndex(s.value, ":")+1:], 10, 16)
			if err != nil || number == 0 || !s.nameHas("port", "addr", "listen", "bind") {
				continue
			}
			port := Port{int32(number), s.at, c.Container}
			listeners.Mentioned[port.Number] = true
			switch {
			case c.Init || isProxy(c.Container):
			case s.name == "webhookport" || s.name == "webhookserverport":
				listeners.Webhook = append(listeners.Webhook, port)
			case s.name == "secureport":
				listeners.APIService = append(listeners.APIService, port)
			}
		}
	}
	if len(listeners.Webhook) == 0 {
		listeners.Webhook = p.likely
	}
	return listeners
}

// For returns the likeliest port of an endpoint's server, whose Number is 0 if there is none.
// It is evident if no other port comes into question.
func (l Listeners) For(endpoint *install.Endpoint) (port Port, evident bool) {
	candidates := l.Webhook
	if endpoint.Webhook == nil {
		candidates = l.APIService
	}
	if len(candidates) == 0 {
		return Port{}, false
	}
	return candidates[0], len(candidates) == 1
}
