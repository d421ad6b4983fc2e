package checks

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/olmlint/olmlint/internal/edit"
	"github.com/olmlint/olmlint/internal/install"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

var webhookCertSecretMissing = rule{
	id: "webhook-cert-secret-missing", severity: Error, needs: needsEverything, certificates: true, fixable: true,
	summary: "A pod mounts a certificate Secret that nothing creates.",
	explain: `Projects that use cert-manager outside OLM mount a Secret such as ´webhook-server-cert´. A bundle cannot hold
the Certificate that fills it, so under OLM the pod waits in ´ContainerCreating´ until the install times out.

From OLM 0.17.0 (OpenShift 4.7) the fault is mostly hidden: OLM replaces a mount at
´/tmp/k8s-webhook-server/serving-certs´ with its own, and a volume that nothing mounts needs no Secret. It remains on
older OLM, and wherever an init container or a second path keeps the volume in use.

Set ´secretName´ to the Secret that OLM makes, ´DEPLOYMENT-service-cert´. It holds ´tls.crt´ and ´tls.key´ on every OLM.
Or remove the volume with its mounts, and support OpenShift 4.7 and later only.

The finding is a warning where someone else may well create the Secret: in a deployment that serves no webhook, and
where only the Secret's name suggests its use and the CSV has other deployments. A Secret from OpenShift's service CA
is missing on plain Kubernetes; that is an error only if you name such a target.`,
	check: func(p *pass) {
		makers := secretMakers{}
		eachServingDeployment(p, func(plan *install.Plan, d *install.Deployment) {
			if missing := makers.missing(p, plan, d); len(missing) > 0 && len(danglingMounts(d)) == 0 {
				for _, secret := range missing {
					p.report(secret.finding(p, plan, d))
				}
			}
		})
	},
}

// secretMakers holds, for each plan that was asked about, the Secrets that come to exist and the targets on which they do.
type secretMakers map[*install.Plan]map[string]func(target.Target) bool

func (m secretMakers) of(p *pass, plan *install.Plan, secret string) func(target.Target) bool {
	if m[plan] == nil {
		m[plan] = madeSecrets(p, plan)
	}
	return m[plan][secret]
}

func madeSecrets(p *pass, plan *install.Plan) map[string]func(target.Target) bool {
	made := map[string]func(target.Target) bool{}
	for service := range p.OfKind("Service") {
		for _, stage := range []string{"alpha", "beta"} {
			made[service.Annotations["service."+stage+".openshift.io/serving-cert-secret-name"]] = target.OpenShift.On
		}
	}
	everywhere := func(target.Target) bool { return true }
	for secret := range p.OfKind("Secret") {
		made[secret.Name] = everywhere
	}
	for _, d := range plan.Deployments {
		made[d.SecretName] = everywhere
	}
	delete(made, "")
	return made
}

// missingSecret is a certificate volume that is still mounted after OLM's edits, and whose Secret some targets lack.
type missingSecret struct {
	volume corev1.Volume
	mounts []containerMount
	// madeOn is nil if no target has the Secret, and else tells those whose service CA makes it.
	madeOn func(target.Target) bool
}

func (s missingSecret) on(t target.Target) bool { return s.madeOn == nil || !s.madeOn(t) }

func (m secretMakers) missing(p *pass, plan *install.Plan, d *install.Deployment) []missingSecret {
	if len(d.Written.Template.Spec.Volumes) == 0 {
		return nil
	}
	var missing []missingSecret
	written, mounted := writtenMounts(d), mountedVolumes(d)
	for _, volume := range d.Pod.Spec.Volumes {
		secret := volume.Secret
		if secret == nil || secret.SecretName == "" || secret.SecretName == d.SecretName || secret.Optional != nil && *secret.Optional || !mounted[volume.Name] {
			continue
		}
		candidate := missingSecret{volume, written[volume.Name], m.of(p, plan, secret.SecretName)}
		isNamedSo := strings.Contains("-"+secret.SecretName, "-webhook") && strings.Contains(secret.SecretName, "cert")
		if (candidate.isAtCertificateDir() || isNamedSo && len(d.Serves) > 0) && p.anyTarget(candidate.on) && p.HasAllManifests() {
			missing = append(missing, candidate)
		}
	}
	return missing
}

func mountedVolumes(d *install.Deployment) map[string]bool {
	mounted := map[string]bool{}
	for c := range d.Containers() {
		for _, mount := range c.VolumeMounts {
			mounted[mount.Name] = true
		}
	}
	return mounted
}

func (s missingSecret) isAtCertificateDir() bool {
	return slices.ContainsFunc(s.mounts, func(m containerMount) bool { return isCertificateDir(m.MountPath) })
}

func (s missingSecret) finding(p *pass, plan *install.Plan, d *install.Deployment) finding {
	name, secret := s.volume.Name, s.volume.Secret.SecretName
	f := finding{
		at:      d.VolumeAt(name).Field("secret", "secretName"),
		message: fmt.Sprintf("%s mounts Secret %q, which neither the bundle nor OLM creates", d, secret),
		label:   "nothing creates this Secret",
		effect:  fmt.Sprintf("the pod never starts: MountVolume.SetUp failed for volume %q : secret %q not found", name, secret),
		help:    fmt.Sprintf("set secretName to %q, which OLM creates with tls.crt and tls.key", d.SecretName),
		related: []related{{s.mounts[0].at(), "mounted here"}},
		on:      s.on,
	}
	switch {
	case s.madeOn != nil:
		f.message = fmt.Sprintf("%s mounts Secret %q, which only OpenShift's service CA creates", d, secret)
		f.label, f.help = "plain Kubernetes never has this Secret", "declare com.redhat.openshift.versions if the bundle is for OpenShift alone; else use the certificate that OLM mounts for a webhook"
		if len(p.settings.targets) == 0 || len(d.Serves) == 0 { // The bundle's author evidently means OpenShift.
			f.severity = Warning
		}
	case len(d.Serves) == 0:
		f.severity = Warning
		f.help = "name the deployment in webhookdefinitions if it serves a webhook; else remove the volume and its mounts, or tell users to create the Secret"
	case !s.isAtCertificateDir() && len(plan.Deployments) > 1:
		f.severity = Warning
		f.help += ", unless another deployment creates this one"
	case isLeftOver(p, d, s.mounts):
		f.help, f.fix = fmt.Sprintf("remove volume %q and its mounts; the server finds its certificate without them", name), removeMounts(d, s.mounts)
	case !slices.ContainsFunc(s.volume.Secret.Items, func(item corev1.KeyToPath) bool { return !slices.Contains(d.SecretKeys, item.Key) }):
		f.fix = fix{description: fmt.Sprintf("mount OLM's Secret %q instead", d.SecretName), edits: edit.Set(f.at, source.StringOf(d.SecretName))}
	}
	return f
}
