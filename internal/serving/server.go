// Package serving works out which container answers a webhook or an API service, on which port it listens,
// and where it reads its certificate. A bundle states none of this, so each answer says what it rests on.
package serving

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/olmlint/olmlint/internal/config"
	"github.com/olmlint/olmlint/internal/install"
)

// Server is a container that answers the API server's calls.
type Server struct {
	install.Container
	Evidence Evidence
	// Files are those of the certificate. There are none if the container does without, or gets them in its own way.
	Files []File
}

// Evidence is what shows where a container reads its certificate.
type Evidence uint8

const (
	// Default means that nothing does. The files are those that controller-runtime reads unless it is told otherwise.
	Default Evidence = iota
	// Mounted means that the CSV mounts a volume where controller-runtime looks.
	Mounted
	// Explicit is a flag or an environment variable.
	Explicit
	// Configured is the user's word, in the config file.
	Configured
)

// Servers lists the containers that serve a deployment's endpoints, as far as they can be told.
func Servers(d *install.Deployment, configured []config.Certificate) []Server {
	if len(d.Serves) == 0 {
		return nil
	}
	byContainer := configuredFor(d, configured)
	general, hasGeneral := byContainer[""]
	serves := servingContainers(d, hasGeneral)
	var servers []Server
	for c := range d.Containers() {
		switch own, isNamed := byContainer[c.Name]; {
		case isNamed:
			servers = append(servers, configuredServer(c, own))
		case serves[c.Container] && hasGeneral:
			servers = append(servers, configuredServer(c, general))
		case serves[c.Container]:
			servers = append(servers, observedServer(c))
		}
	}
	if namesContainer := len(byContainer) > 0 && !hasGeneral; namesContainer && slices.ContainsFunc(servers, Server.isConfigured) {
		return slices.DeleteFunc(servers, func(s Server) bool { return s.Evidence == Default })
	}
	return servers
}

func (s Server) isConfigured() bool { return s.Evidence == Configured }

// configuredFor keys the entries for a deployment by container. One that names the deployment beats one that does not.
func configuredFor(d *install.Deployment, configured []config.Certificate) map[string]config.Certificate {
	byContainer := map[string]config.Certificate{}
	for _, name := range []string{"", d.Name} {
		for _, entry := range configured {
			if entry.Deployment == name {
				byContainer[entry.Container] = entry
			}
		}
	}
	return byContainer
}

func configuredServer(c install.Container, entry config.Certificate) Server {
	return Server{c, Configured, filesIn(entry.Dir, c.At, fileNames{entry.CertName, entry.KeyName})}
}

// servingContainers takes the containers that declare a target port, and guesses by name for a port that none declares.
// With mustChoose, the first container stands in where the names say nothing.
func servingContainers(d *install.Deployment, mustChoose bool) map[*corev1.Container]bool {
	serves, ports, needsGuess := map[*corev1.Container]bool{}, PortsOf(d), false
	for _, endpoint := range d.Serves {
		if port, found := ports.Find(endpoint.TargetPort); !found {
			needsGuess = true
		} else if !isProxy(port.container) {
			serves[port.container] = true
		}
	}
	containers := d.Pod.Spec.Containers
	if guess := likeliest(containers); needsGuess && guess != nil {
		serves[guess] = true
	}
	if mustChoose && len(serves) == 0 && len(containers) > 0 {
		serves[&containers[0]] = true
	}
	return serves
}

func likeliest(containers []corev1.Container) *corev1.Container {
	for _, fits := range []func(*corev1.Container) bool{
		func(*corev1.Container) bool { return true },
		func(c *corev1.Container) bool { return c.Name == "manager" },
		func(c *corev1.Container) bool { return strings.Contains(c.Name, "webhook") },
	} {
		var found []*corev1.Container
		for i := range containers {
			if c := &containers[i]; !isProxy(c) && fits(c) {
				found = append(found, c)
			}
		}
		if len(found) == 1 {
			return found[0]
		}
	}
	return nil
}

// isProxy tells the sidecar that guards the metrics, whose certificate flags say nothing about the webhook.
func isProxy(c *corev1.Container) bool {
	const proxy = "kube-rbac-proxy"
	return strings.Contains(c.Name, proxy) || strings.Contains(c.Image, proxy)
}
