package checks

import (
	"fmt"
	"slices"

	"github.com/olmlint/olmlint/internal/edit"
	"github.com/olmlint/olmlint/internal/install"
	"github.com/olmlint/olmlint/internal/serving"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

var webhookCertVolumeDangling = rule{
	id: "webhook-cert-volume-dangling", severity: Error, certificates: true, fixable: true,
	summary: "A pod loses a certificate volume: a mount has no volume, or a webhook has no containerPort.",
	explain: `A container mounts a certificate volume that the CSV does not declare and that the target's OLM does not add, so
the API server refuses the Deployment. OLM adds ´apiservice-cert´, and from 0.17.0 (OpenShift 4.7) also ´webhook-cert´,
but only to a deployment that a webhook or an API service names. OLMv1 removes any volume that a container mounts at
one of its two directories, even if an init container still uses it. Declare the volume on OLM's Secret,
´DEPLOYMENT-service-cert´, or remove the mount.

The rule also covers the cause of this event, which sounds like a missing volume and is not one:

    cannot find volume "apiservice-cert" to mount into container "manager"

The webhook has no ´containerPort´, as in bundles from operator-sdk 1.1 and before. OLM 0.16 (OpenShift 4.5 and 4.6)
then puts port 0 in the webhook configuration, the API server refuses it, and OLM installs again, for ever, with
´calculated deployment install is bad´. Upstream 0.16 and early OpenShift 4.5 make a new certificate on each round, so
pods are replaced while their volumes are still being mounted. OLM 0.17.0 and OpenShift 4.7 default the port to 443.
OLMv1 has no default either, and fails on the same port 0. Set ´containerPort´ to the port that the server listens on,
which is 9443 for controller-runtime.

Such a bundle usually has a second, separate fault on the same clusters. They mount only
´/apiserver.local.config/certificates/apiserver.{crt,key}´, while controller-runtime reads
´/tmp/k8s-webhook-server/serving-certs/tls.{crt,key}´. Point the server at the old files by flag, or by
controller-runtime's ´CertDir´, ´CertName´ and ´KeyName´, or let it fall back to them; see ´webhook-cert-path´.

To leave both faults behind on classic OLM, raise the supported range: ´com.redhat.openshift.versions: v4.7´. For a
bundle that declares no range, OpenShift 4.6 is only assumed, and what fails only there is a warning.`,
	check: func(p *pass) {
		eachServingDeployment(p, func(_ *install.Plan, d *install.Deployment) {
			if dangling := danglingMounts(d); len(dangling) > 0 {
				written := writtenMounts(d)
				for _, mount := range dangling {
					p.report(danglingMountFinding(p, d, mount, written[mount.Name]))
				}
			}
			reportPortlessWebhooks(p, d)
		})
	},
}

func danglingMounts(d *install.Deployment) []containerMount {
	var dangling []containerMount
	volumes := volumesByName(d.Pod.Spec.Volumes)
	for c := range d.Containers() {
		for _, mount := range c.VolumeMounts {
			if _, declared := volumes[mount.Name]; !declared && isCertificateMount(d, mount) {
				dangling = append(dangling, containerMount{mount, c})
			}
		}
	}
	return dangling
}

func danglingMountFinding(p *pass, d *install.Deployment, mount containerMount, ofVolume []containerMount) finding {
	f := finding{
		at:      mount.at().Field("name"),
		message: fmt.Sprintf("%s of %s mounts volume %q, which neither the CSV nor OLM provides", mount.container, d, mount.Name),
		label:   "no volume has this name",
		effect:  fmt.Sprintf("the API server refuses the Deployment, so the install fails: volumeMounts.name: Not found: %q", mount.Name),
	}
	switch volumeAt := d.VolumeAt(mount.Name); {
	case volumeAt.Exists():
		f.message = fmt.Sprintf("%s of %s mounts volume %q, which OLMv1 removes from the pod", mount.container, d, mount.Name)
		f.related = []related{{volumeAt, "removed, since a container mounts it where OLMv1 puts the certificate"}}
		f.help = "give the init container a volume of its own: " + olmSecretVolume(d, mount.Name+"-init")
	case len(d.Serves) == 0:
		f.help = "remove the mount, or declare the volume; OLM adds its own only to a deployment that a webhook or an API service names"
		f.fix = removeMounts(d, ofVolume)
	case isLeftOver(p, d, ofVolume):
		f.help, f.fix = "remove the mount; the server finds its certificate without it", removeMounts(d, ofVolume)
	default:
		f.help = "declare the volume on the Secret that OLM makes: " + olmSecretVolume(d, mount.Name)
		volume := source.MapOf("name", source.StringOf(mount.Name)).With("secret", source.MapOf("secretName", source.StringOf(d.SecretName)))
		f.fix = fix{description: fmt.Sprintf("declare volume %q on OLM's Secret", mount.Name), edits: edit.Set(d.PodAt().Field("volumes"), source.ListOf(volume))}
	}
	return f
}

func isPortless(e *install.Endpoint) bool { return e.Webhook != nil && e.Webhook.ContainerPort == 0 }

func reportPortlessWebhooks(p *pass, d *install.Deployment) {
	portless := slices.DeleteFunc(slices.Clone(d.Serves), func(e *install.Endpoint) bool { return !isPortless(e) })
	if len(portless) == 0 {
		return
	}
	first := portless[0]
	f := finding{
		at:      first.At.Field("containerPort").Or(first.At.Field("generateName")),
		message: fmt.Sprintf("%s has no containerPort, so OLM registers it with port 0", first),
		label:   "no containerPort",
		help:    "set containerPort to the port that the server listens on, which is 9443 for controller-runtime",
		on: func(t target.Target) bool {
			return t.Has(target.WebhookServicePort) && !t.Has(target.WebhookDefaultPort) &&
				slices.ContainsFunc(portless, func(e *install.Endpoint) bool { return webhookDefinition{e.Webhook, e.At}.isInstalledOn(t) })
		},
	}
	ports := serving.PortsOf(d)
	listeners := ports.Listeners()
	if port := intendedPort(first, ports, listeners); port != 0 {
		f.help = fmt.Sprintf("set containerPort to the port that the server listens on, probably %d", port)
		f.fix = setPort(slices.DeleteFunc(slices.Clone(portless), func(e *install.Endpoint) bool { return intendedPort(e, ports, listeners) != port }), "containerPort", port)
	}
	if len(portless) > 1 {
		f.help += fmt.Sprintf("; do the same for the %d more of %s that have none", len(portless)-1, d)
	}
	p.reportUnder(olmEffects{
		classic: "the API server refuses the port and OLM installs again for ever (" + reinstallMessage + "); where each round " +
			`replaces the pods, they report: cannot find volume "apiservice-cert" to mount into container`,
		v1: "the API server refuses the webhook, so the install fails: clientConfig.service.port: Invalid value: 0",
	}, f)
}

// intendedPort is the number that a webhook's targetPort stands for, or else the evident port of its server, or 0.
func intendedPort(e *install.Endpoint, ports *serving.Ports, listeners serving.Listeners) int32 {
	if written := e.Webhook.TargetPort; writesTargetPort(e) {
		if declared, found := ports.Find(*written); found {
			return declared.Number
		}
		return written.IntVal
	}
	if port, evident := listeners.For(e); evident {
		return port.Number
	}
	return 0
}
