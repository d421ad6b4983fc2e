package checks

import (
	"fmt"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/olmlint/olmlint/internal/install"
	"github.com/olmlint/olmlint/internal/serving"
)

var webhookCertMountCollision = rule{
	id: "webhook-cert-mount-collision", severity: Warning, certificates: true,
	summary: "A volume or mount of the CSV collides with one that OLM adds.",
	explain: `OLM owns the volume names ´apiservice-cert´ and ´webhook-cert´, and the two directories where it mounts them. It
overwrites a volume of such a name, and a mount at such a path. Classic OLM leaves a mount of such a name where it is,
and then does not mount its own directory. OLMv1 removes the colliding volume with its mounts at every path. No event
tells of any of this: the container just sees other files than its author meant. Give the volume another name.

It is an error when ´apiservice-cert´ is mounted at ´/tmp/k8s-webhook-server/serving-certs´ in a deployment with two or
more webhooks. From 0.17.0, OLM's check of the install then builds another pod than the install did, and the CSV never
succeeds.

It is a note when OLM displaces a volume that is no Secret, or when a path such as ´serving-certs/´ differs from OLM's
only in spelling, so that two volumes share one directory.`,
	check: func(p *pass) {
		makers := secretMakers{}
		eachServingDeployment(p, func(plan *install.Plan, d *install.Deployment) {
			if len(d.Serves) == 0 {
				return
			}
			c := mountCollisions{p, d, volumesByName(d.Written.Template.Spec.Volumes), writtenMounts(d)}
			if d.Unsettled && len(d.Serves) > 1 {
				c.reportUnsettled()
				return
			}
			overwritten := c.reportOverwritten(func(secret string) bool { return makers.of(p, plan, secret) != nil })
			if len(danglingMounts(d)) > 0 || slices.ContainsFunc(makers.missing(p, plan, d), func(s missingSecret) bool { return s.madeOn == nil }) {
				return
			}
			c.reportMounts(overwritten)
		})
	},
}

// mountCollisions compares a served deployment, as it is written, with what OLM makes of it.
type mountCollisions struct {
	p       *pass
	d       *install.Deployment
	volumes map[string]corev1.Volume
	mounts  map[string][]containerMount
}

func (c mountCollisions) reportUnsettled() {
	name, at := install.APIServiceMount.Volume, c.d.At
	if i := slices.IndexFunc(c.mounts[name], func(m containerMount) bool { return !m.container.Init && m.MountPath == install.WebhookMount.Dir }); i >= 0 {
		at = c.mounts[name][i].at()
	}
	c.p.report(finding{
		at: at, severity: Error,
		message: fmt.Sprintf("%s mounts %q where OLM mounts %q, and OLM's edits of the pod never settle", c.d, name, install.WebhookMount.Volume),
		effect:  "the CSV never succeeds, and keeps reporting: deployment changed old hash=…, new hash=…",
		help:    "give the volume and its mounts another name, or remove them",
	})
}

// reportOverwritten covers the volumes with one of OLM's names whose content would have been there. It returns their names.
func (c mountCollisions) reportOverwritten(isMade func(secret string) bool) (names []string) {
	for _, own := range c.d.CertMounts {
		volume, declared := c.volumes[own.Volume]
		if !declared || serving.HoldsOLMSecret(c.d, volume) || volume.Secret != nil && !isMade(volume.Secret.SecretName) {
			continue
		}
		names = append(names, own.Volume)
		c.p.report(finding{
			at:      c.d.VolumeAt(own.Volume),
			message: fmt.Sprintf("OLM overwrites volume %q of %s with its own Secret", own.Volume, c.d),
			effect:  fmt.Sprintf("the pod gets %s and %s of OLM's certificate, read-only, instead of this volume", own.CertFile, own.KeyFile),
			help:    "give the volume and its mounts another name",
		})
	}
	return names
}

func (c mountCollisions) reportMounts(reported []string) {
	isMissed := len(c.mounts) > 0 && len(missedFiles(c.p, c.d, false)) > 0 // Then webhook-cert-path tells the outcome.
	removed := map[string]bool{}
	for _, name := range c.d.RemovedVolumes {
		removed[name] = true
	}
	for container := range c.d.Containers() {
		for _, written := range container.Written.VolumeMounts {
			switch mount := (containerMount{written, container}); {
			case container.Init || slices.Contains(reported, mount.Name):
			case isCertificateDir(mount.MountPath):
				c.reportSharedDir(mount)
			case isMissed || serving.IsInOLMDir(mount.MountPath):
			case removed[mount.Name]:
				c.p.report(finding{
					at:      mount.at(),
					message: fmt.Sprintf("OLMv1 removes the mount of %q at %q from %s of %s", mount.Name, mount.MountPath, container, c.d),
					effect:  "the container finds nothing at that path",
					help:    "mount a volume of another name there: " + olmSecretVolume(c.d, "serving-cert"),
				})
			default:
				c.reportDiverted(mount)
			}
		}
	}
}

// reportDiverted covers a declared volume with one of OLM's names at a path of the author's own.
func (c mountCollisions) reportDiverted(mount containerMount) {
	i := slices.IndexFunc(c.d.CertMounts, func(own install.CertMount) bool { return own.Volume == mount.Name })
	volume, declared := c.volumes[mount.Name]
	if i < 0 || !declared {
		return
	}
	own := c.d.CertMounts[i]
	if keepsFiles := own == install.WebhookMount && serving.HoldsOLMSecret(c.d, volume) && len(volume.Secret.Items) == 0; keepsFiles {
		return
	}
	c.p.report(finding{
		at:      mount.at(),
		message: fmt.Sprintf("%s of %s mounts its own volume under OLM's name %q, at %q", mount.container, c.d, mount.Name, mount.MountPath),
		effect:  fmt.Sprintf("that path gets OLM's %s and %s instead, and OLM may leave %s unmounted", own.CertFile, own.KeyFile, own.Dir),
		help:    "give the volume and its mounts another name",
		related: []related{{c.d.VolumeAt(mount.Name), "OLM overwrites this volume"}},
	})
}

// reportSharedDir covers a mount at one of OLM's directories. A Secret there is a certificate that OLM rightly replaces.
func (c mountCollisions) reportSharedDir(mount containerMount) {
	dir := path.Clean(mount.MountPath)
	volume, declared := c.volumes[mount.Name]
	isOLMs := func(m corev1.VolumeMount) bool { return m.MountPath == dir && m.Name != mount.Name }
	if !declared || serving.HoldsOLMSecret(c.d, volume) || !slices.ContainsFunc(mount.container.VolumeMounts, isOLMs) {
		return
	}
	f := finding{at: mount.at().Field("mountPath"), severity: Note}
	switch {
	case mount.MountPath != dir:
		f.message = fmt.Sprintf("%s of %s mounts volume %q in the directory where OLM mounts its certificate", mount.container, c.d, mount.Name)
		f.effect = "OLM compares paths as text and keeps both mounts; the container runtime decides which one is seen"
		f.help = fmt.Sprintf("write the path as %s to get OLM's certificate, or use another directory for your own", dir)
	case volume.Secret == nil && !c.isFilledFromOLM():
		f.message = fmt.Sprintf("OLM replaces the mount of volume %q in %s of %s with its certificate", mount.Name, mount.container, c.d)
		f.effect = "the directory holds OLM's certificate, and is read-only"
		f.help = "use another directory if the program writes its own certificate; else remove the mount"
	default:
		return
	}
	c.p.report(f)
}

// isFilledFromOLM tells the workaround in which an init container copies OLM's certificate to a scratch volume.
func (c mountCollisions) isFilledFromOLM() bool {
	return slices.ContainsFunc(c.mounts[install.APIServiceMount.Volume], func(m containerMount) bool { return m.container.Init })
}
