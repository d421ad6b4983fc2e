package apiserver

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

func (c *checker) probesAndHooks(path *field.Path, container *corev1.Container, gracePeriod int64) {
	c.decisiveProbe(path.Child("livenessProbe"), container.LivenessProbe)
	c.probe(path.Child("readinessProbe"), container.ReadinessProbe)
	c.decisiveProbe(path.Child("startupProbe"), container.StartupProbe)
	if lifecycle := container.Lifecycle; lifecycle != nil {
		c.hook(path.Child("lifecycle", "postStart"), lifecycle.PostStart, gracePeriod)
		c.hook(path.Child("lifecycle", "preStop"), lifecycle.PreStop, gracePeriod)
	}
}

func (c *checker) initProbesAndHooks(path *field.Path, container *corev1.Container, gracePeriod int64) {
	if ptr.Deref(container.RestartPolicy, "") == corev1.ContainerRestartPolicyAlways { // A sidecar.
		c.probesAndHooks(path, container, gracePeriod)
		return
	}
	forbid := func(name string, present bool) {
		if present {
			c.add(field.Forbidden(path.Child(name), "may not be set for init containers without restartPolicy=Always"))
		}
	}
	forbid("livenessProbe", container.LivenessProbe != nil)
	forbid("readinessProbe", container.ReadinessProbe != nil)
	forbid("startupProbe", container.StartupProbe != nil)
	forbid("lifecycle", container.Lifecycle != nil)
}

// decisiveProbe is a probe for which one success must be enough.
func (c *checker) decisiveProbe(path *field.Path, probe *corev1.Probe) {
	c.probe(path, probe)
	if probe != nil && probe.SuccessThreshold > 1 {
		c.add(field.Invalid(path.Child("successThreshold"), probe.SuccessThreshold, "must be 1"))
	}
}

func (c *checker) probe(path *field.Path, probe *corev1.Probe) {
	if probe == nil {
		return
	}
	if !c.handler(path, probe.Exec, probe.HTTPGet, probe.TCPSocket) && c.requireHandler(path, probe.GRPC != nil) {
		c.portNumber(path.Child("grpc", "port"), probe.GRPC.Port)
	}
	c.nonNegative(path.Child("initialDelaySeconds"), probe.InitialDelaySeconds)
	c.nonNegative(path.Child("timeoutSeconds"), probe.TimeoutSeconds)
	c.nonNegative(path.Child("periodSeconds"), probe.PeriodSeconds)
	c.nonNegative(path.Child("successThreshold"), probe.SuccessThreshold)
	c.nonNegative(path.Child("failureThreshold"), probe.FailureThreshold)
}

func (c *checker) hook(path *field.Path, hook *corev1.LifecycleHandler, gracePeriod int64) {
	if hook == nil || c.handler(path, hook.Exec, hook.HTTPGet, hook.TCPSocket) || !c.requireHandler(path, hook.Sleep != nil) {
		return
	}
	if seconds := hook.Sleep.Seconds; seconds < 0 || seconds > gracePeriod {
		c.add(field.Invalid(path.Child("sleep", "seconds"), seconds,
			fmt.Sprintf("must be non-negative and less than terminationGracePeriodSeconds (%d)", gracePeriod)))
	}
}

func (c *checker) requireHandler(path *field.Path, present bool) bool {
	return present || c.add(field.Required(path, "must specify a handler type"))
}

// handler checks the actions that every server knows. Older ones drop grpc and sleep, so those never count as a second.
func (c *checker) handler(path *field.Path, exec *corev1.ExecAction, get *corev1.HTTPGetAction, socket *corev1.TCPSocketAction) (present bool) {
	const several = "may not specify more than 1 handler type"
	switch {
	case exec != nil && get != nil:
		c.add(field.Forbidden(path.Child("httpGet"), several))
	case socket != nil && (exec != nil || get != nil):
		c.add(field.Forbidden(path.Child("tcpSocket"), several))
	case exec != nil:
		c.require(path.Child("exec", "command"), len(exec.Command) > 0)
	case get != nil:
		path = path.Child("httpGet")
		c.portNumberOrName(path.Child("port"), get.Port)
		emptyOrOneOf(c, path.Child("scheme"), get.Scheme, corev1.URISchemeHTTP, corev1.URISchemeHTTPS)
		for i, header := range get.HTTPHeaders {
			c.matches(path.Child("httpHeaders").Index(i).Child("name"), header.Name, validation.IsHTTPHeaderName)
		}
	case socket != nil:
		c.portNumberOrName(path.Child("tcpSocket", "port"), socket.Port)
	default:
		return false
	}
	return true
}
