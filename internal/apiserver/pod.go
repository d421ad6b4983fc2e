package apiserver

import (
	"cmp"
	"iter"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

// Pod returns what the server accepts in a Deployment but refuses when the ReplicaSet creates the pod.
// Paths start at spec.template.
func Pod(template *corev1.PodTemplateSpec) field.ErrorList {
	var c checker
	spec := field.NewPath("spec", "template", "spec")
	for path, container := range allContainers(spec, &template.Spec) {
		if strings.TrimSpace(container.Image) != container.Image {
			c.add(field.Invalid(path.Child("image"), container.Image, "must not have leading or trailing whitespace"))
		}
	}
	// On the host's network an unset hostPort becomes the containerPort. Since 1.28 that happens in the pod alone.
	if template.Spec.HostNetwork && len(hostPortClashes(spec, &template.Spec, declaredHostPort)) == 0 {
		c.add(hostPortClashes(spec, &template.Spec, func(port corev1.ContainerPort) int32 {
			return cmp.Or(port.HostPort, port.ContainerPort)
		})...)
	}
	return c.errs
}

// allContainers puts the init containers last, because the server blames them for a shared name.
func allContainers(path *field.Path, spec *corev1.PodSpec) iter.Seq2[*field.Path, *corev1.Container] {
	return func(yield func(*field.Path, *corev1.Container) bool) {
		for i := range spec.Containers {
			if !yield(path.Child("containers").Index(i), &spec.Containers[i]) {
				return
			}
		}
		for i := range spec.InitContainers {
			if !yield(path.Child("initContainers").Index(i), &spec.InitContainers[i]) {
				return
			}
		}
	}
}

func (c *checker) podTemplate(path *field.Path, template *corev1.PodTemplateSpec) {
	spec, annotations := &template.Spec, path.Child("metadata", "annotations")
	c.labels(path.Child("metadata", "labels"), template.Labels)
	c.annotations(annotations, template.Annotations)

	path = path.Child("spec")
	containers := c.containers(path, spec, c.volumes(path.Child("volumes"), spec.Volumes))
	c.securityAnnotations(annotations, template.Annotations, containers)
	c.podSecurityContext(path, spec)
	c.seccompAgreement(path, template)
	c.scheduling(path, spec)
	c.podDNS(path, spec)

	emptyOrOneOf(c, path.Child("restartPolicy"), spec.RestartPolicy, corev1.RestartPolicyAlways)
	if spec.ActiveDeadlineSeconds != nil {
		c.add(field.Forbidden(path.Child("activeDeadlineSeconds"), "activeDeadlineSeconds in ReplicaSet is not Supported"))
	}
	if spec.ServiceAccountName != "" {
		c.matches(path.Child("serviceAccountName"), spec.ServiceAccountName, validation.IsDNS1123Subdomain)
	} else {
		c.optional(path.Child("serviceAccount"), spec.DeprecatedServiceAccount, validation.IsDNS1123Subdomain)
	}
	if spec.RuntimeClassName != nil {
		c.matches(path.Child("runtimeClassName"), *spec.RuntimeClassName, validation.IsDNS1123Subdomain)
	}
	for i, gate := range spec.ReadinessGates {
		c.matches(path.Child("readinessGates").Index(i).Child("conditionType"), string(gate.ConditionType), content.IsLabelKey)
	}
}

// containers returns the containers' names.
func (c *checker) containers(path *field.Path, spec *corev1.PodSpec, volumes volumesByName) sets.Set[string] {
	c.require(path.Child("containers"), len(spec.Containers) > 0)
	names := sets.New[string]()
	for at, container := range allContainers(path, spec) {
		if c.required(at.Child("name"), container.Name, validation.IsDNS1123Label) {
			c.unique(at.Child("name"), container.Name, names)
		}
		names.Insert(container.Name)
		c.container(at, container, volumes)
	}
	gracePeriod := ptr.Deref(spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)
	for i := range spec.Containers {
		at, container := path.Child("containers").Index(i), &spec.Containers[i]
		c.probesAndHooks(at, container, gracePeriod)
		if spec.HostNetwork {
			c.hostNetworkPorts(at.Child("ports"), container.Ports)
		}
	}
	for i := range spec.InitContainers {
		c.initProbesAndHooks(path.Child("initContainers").Index(i), &spec.InitContainers[i], gracePeriod)
	}
	c.add(hostPortClashes(path, spec, declaredHostPort)...)
	return names
}

func (c *checker) container(path *field.Path, container *corev1.Container, volumes volumesByName) {
	c.require(path.Child("image"), container.Image != "")
	emptyOrOneOf(c, path.Child("imagePullPolicy"), container.ImagePullPolicy, corev1.PullAlways, corev1.PullIfNotPresent, corev1.PullNever)
	emptyOrOneOf(c, path.Child("terminationMessagePolicy"), container.TerminationMessagePolicy,
		corev1.TerminationMessageReadFile, corev1.TerminationMessageFallbackToLogsOnError)
	c.containerPorts(path.Child("ports"), container.Ports)
	c.env(path.Child("env"), container.Env)
	c.envFrom(path.Child("envFrom"), container.EnvFrom)
	c.resources(path.Child("resources"), container.Resources)
	c.mounts(path.Child("volumeMounts"), container, volumes)
	c.devices(path.Child("volumeDevices"), container, volumes)
	c.securityContext(path.Child("securityContext"), container.SecurityContext)
}

func (c *checker) podDNS(path *field.Path, spec *corev1.PodSpec) {
	c.optional(path.Child("hostname"), spec.Hostname, validation.IsDNS1123Label)
	c.optional(path.Child("subdomain"), spec.Subdomain, validation.IsDNS1123Label)
	for i, alias := range spec.HostAliases {
		at := path.Child("hostAliases").Index(i)
		c.ip(at.Child("ip"), alias.IP)
		for j, hostname := range alias.Hostnames {
			c.matches(at.Child("hostnames").Index(j), hostname, validation.IsDNS1123Subdomain)
		}
	}
	emptyOrOneOf(c, path.Child("dnsPolicy"), spec.DNSPolicy,
		corev1.DNSClusterFirstWithHostNet, corev1.DNSClusterFirst, corev1.DNSDefault, corev1.DNSNone)

	config, path := spec.DNSConfig, path.Child("dnsConfig")
	if config == nil {
		if spec.DNSPolicy == corev1.DNSNone {
			c.add(field.Required(path, "must provide `dnsConfig` when `dnsPolicy` is None"))
		}
		return
	}
	nameservers := path.Child("nameservers")
	if spec.DNSPolicy == corev1.DNSNone && len(config.Nameservers) == 0 {
		c.add(field.Required(nameservers, "must provide at least one DNS nameserver when `dnsPolicy` is None"))
	}
	if len(config.Nameservers) > 3 {
		c.add(field.Invalid(nameservers, config.Nameservers, "must not have more than 3 nameservers"))
	}
	for i, address := range config.Nameservers {
		c.ip(nameservers.Index(i), address)
	}
	for i, domain := range config.Searches {
		c.matches(path.Child("searches").Index(i), domain, searchDomain)
	}
	for i, option := range config.Options {
		c.require(path.Child("options").Index(i).Child("name"), option.Name != "")
	}
}

// searchDomain allows underscores and a lone dot, as newer servers do.
func searchDomain(domain string) []string {
	if domain == "." {
		return nil
	}
	return validation.IsDNS1123SubdomainWithUnderscore(strings.TrimSuffix(domain, "."))
}
