package checks

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/olmlint/olmlint/internal/install"
	"github.com/olmlint/olmlint/internal/serving"
	"github.com/olmlint/olmlint/internal/target"
)

const certificateWaysOut = `There are four ways out:

- Point the server at the old files, which every OLM mounts: by its flags, or in controller-runtime by ´CertDir´
  (´/apiserver.local.config/certificates´), ´CertName´ (´apiserver.crt´) and ´KeyName´ (´apiserver.key´).
- Let the program fall back to the old files where the new ones are missing.
- Declare a volume on OLM's Secret, ´DEPLOYMENT-service-cert´, and mount it at ´/tmp/k8s-webhook-server/serving-certs´.
- Raise the supported range: ´com.redhat.openshift.versions: v4.7´.

A location that is set in code cannot be seen in the bundle. State it under ´certificates´ in ´.olmlint.yaml´.`

var webhookCertPath = rule{
	id: "webhook-cert-path", severity: Error, certificates: true, fixable: true,
	summary: "A server reads its certificate from a file that OLM does not put there.",
	explain: `Every OLM mounts ´/apiserver.local.config/certificates/apiserver.{crt,key}´. Only OLM 0.17.0, OpenShift 4.7 and
later also mount ´/tmp/k8s-webhook-server/serving-certs/tls.{crt,key}´, where controller-runtime looks. Neither
directory has the other's file names, or a ´ca.crt´. A server that opens a missing file ends in ´CrashLoopBackOff´ with
´no such file or directory´, and the install times out.

The rule goes by the container's flags, environment and mounts. A path outside OLM's directories that no volume covers
is a warning, since the image may hold the file or the program may write it.

If the pod reports ´cannot find volume "apiservice-cert" to mount into container "manager"´ instead, the cause is a
webhook with no ´containerPort´; see ´webhook-cert-volume-dangling´. Old bundles often have both faults.

` + certificateWaysOut,
	check: func(p *pass) { reportMissedFiles(p, false, missedFile.finding) },
}

var webhookCertPathAssumed = rule{
	id: "webhook-cert-path-assumed", severity: Warning, certificates: true, fixable: true,
	summary: "A webhook server probably reads its certificate where old OLM mounts none.",
	explain: `Nothing in the bundle says where the server reads its certificate. Most use controller-runtime's default,
´/tmp/k8s-webhook-server/serving-certs/tls.{crt,key}´, which OLM mounts only from 0.17.0 (OpenShift 4.7). Before that
it mounts ´/apiserver.local.config/certificates/apiserver.{crt,key}´ alone, and such a server ends in
´CrashLoopBackOff´ with ´no such file or directory´.

This is a guess. It is a warning for a project with a Go layout, a note for one whose layout is unknown, and is not
made for any other. For a bundle that declares no range, OpenShift 4.6 is only assumed, and each is one step lower.

` + certificateWaysOut,
	check: func(p *pass) {
		if layout := projectLayout(p); (layout == "" || isGoLayout(layout)) && p.anyTarget(target.WebhookCertMount.Off) {
			reportMissedFiles(p, true, missedFile.guess)
		}
	},
}

// projectLayout is what operator-sdk recorded of the project's kind, or "".
func projectLayout(p *pass) string {
	known := func(layout string) string { return strings.TrimPrefix(layout, "unknown") }
	return cmp.Or(
		known(p.CSV.Annotations["operators.operatorframework.io/project_layout"]),
		known(p.Annotations.Key("operators.operatorframework.io.metrics.project_layout").Text()),
	)
}

func isGoLayout(layout string) bool { return strings.HasPrefix(layout, "go") }

// missedFile is the first of a server's files that it will not find.
type missedFile struct {
	serving.File
	presence   serving.Presence
	server     serving.Server
	deployment *install.Deployment
}

// missedFiles takes either the servers whose files are guessed, or all the others.
func missedFiles(p *pass, d *install.Deployment, guessed bool) []missedFile {
	var missed []missedFile
	for _, server := range serving.Servers(d, p.settings.certificates) {
		if (server.Evidence == serving.Default) != guessed || guessed && !mayUseDefault(d) {
			continue
		}
		for _, file := range server.Files {
			if presence := server.Find(d, file); presence == serving.Absent || presence == serving.Unmounted {
				missed = append(missed, missedFile{file, presence, server, d})
				break
			}
		}
	}
	return missed
}

// mayUseDefault leaves out the pods whose author evidently knows what old OLM provides, and the API servers.
func mayUseDefault(d *install.Deployment) bool {
	if slices.Contains(d.CertMounts, install.WebhookMount) || !slices.ContainsFunc(d.Serves, func(e *install.Endpoint) bool { return e.Webhook != nil }) {
		return false
	}
	volumes := volumesByName(d.Pod.Spec.Volumes)
	for c := range d.Containers() {
		for _, mount := range c.Written.VolumeMounts {
			if serving.HoldsOLMSecret(d, volumes[mount.Name]) || path.Clean(mount.MountPath) == install.APIServiceMount.Dir {
				return false
			}
		}
	}
	return true
}

// reportMissedFiles is silent where the pod does not get as far as opening a file.
func reportMissedFiles(p *pass, guessed bool, word func(missedFile, *pass) finding) {
	makers := secretMakers{}
	eachServingDeployment(p, func(plan *install.Plan, d *install.Deployment) {
		missed := missedFiles(p, d, guessed)
		if len(missed) == 0 || len(danglingMounts(d)) > 0 {
			return
		}
		secrets := makers.missing(p, plan, d)
		narrowing := narrowRange(p, func(t target.Target) bool {
			return len(missedFiles(p, p.plan(t).Deployments[d.At.Index], guessed)) == 0
		})
		for _, file := range missed {
			f := word(file, p)
			f.fix = narrowing
			f.on = func(t target.Target) bool {
				return !slices.ContainsFunc(secrets, func(s missingSecret) bool { return s.on(t) })
			}
			p.report(f)
		}
	})
}

func (m missedFile) finding(*pass) finding {
	f := finding{
		at:      m.At,
		message: fmt.Sprintf("%s of %s reads %q, which OLM does not provide", m.server, m.deployment, m.Path),
		label:   "nothing is mounted here",
		effect:  m.crash(),
		help:    "point the server at " + certificateFiles(install.APIServiceMount) + ", which every OLM mounts",
	}
	if m.server.Evidence == serving.Configured {
		f.label = "the config says where this container reads its certificate"
	} else if m.presence == serving.Absent {
		f.label = "OLM's Secret is mounted here, but not under this file name"
	}
	written := serving.Covering(m.server.Written.VolumeMounts, m.Path)
	switch diverted, isDiverted := m.divertedMount(); {
	case m.presence == serving.Unmounted && len(written) > 0:
		f.related = []related{{m.server.MountAt(written[0]), "OLMv1 removes this mount"}}
	case isDiverted:
		f.related = []related{{diverted.at(), "OLM leaves a mount of this name as it is, and adds none"}}
		f.help = fmt.Sprintf("give the mount of %q another volume name, so that OLM mounts its own directory", diverted.Name)
	case m.presence == serving.Unmounted && !serving.IsInOLMDir(m.Path):
		f.severity = Warning
		f.effect = "unless the image holds the file or the program writes it, " + f.effect
	case m.presence == serving.Unmounted && isWebhookMountFile(m.Path):
		f.help = oldOLMHelp(m.deployment)
	}
	return f
}

// divertedMount finds the mount whose name kept OLM from mounting the file's directory.
func (m missedFile) divertedMount() (containerMount, bool) {
	for _, own := range m.deployment.CertMounts {
		for _, mount := range m.server.Written.VolumeMounts {
			if m.presence == serving.Unmounted && mount.Name == own.Volume && path.Dir(m.Path) == own.Dir {
				return containerMount{mount, m.server.Container}, true
			}
		}
	}
	return containerMount{}, false
}

func (m missedFile) guess(p *pass) finding {
	f := finding{
		at:      m.At,
		message: fmt.Sprintf("%s of %s probably reads %q, which old OLM does not mount", m.server, m.deployment, m.Path),
		label:   "a guess: no flag, variable or mount shows the path",
		effect:  "if it keeps controller-runtime's default, " + m.crash(),
		help:    oldOLMHelp(m.deployment) + "; if the code sets another path, state it under certificates in .olmlint.yaml",
	}
	if !isGoLayout(projectLayout(p)) {
		f.severity = Note
	}
	return f
}

func (m missedFile) crash() string {
	return fmt.Sprintf("the container crashes and the install times out: open %s: no such file or directory", m.Path)
}

func isWebhookMountFile(file string) bool {
	dir, name := path.Split(file)
	return path.Clean(dir) == install.WebhookMount.Dir && (name == install.WebhookMount.CertFile || name == install.WebhookMount.KeyFile)
}

func certificateFiles(m install.CertMount) string {
	return fmt.Sprintf("%s and %s in %s", m.CertFile, m.KeyFile, m.Dir)
}

func oldOLMHelp(d *install.Deployment) string {
	return fmt.Sprintf("point the server at %s; or mount Secret %q at %s; or support only OpenShift 4.7 (OLM 0.17.0) and later",
		certificateFiles(install.APIServiceMount), d.SecretName, install.WebhookMount.Dir)
}
