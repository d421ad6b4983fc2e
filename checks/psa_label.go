package checks

import (
	"fmt"
	"strings"

	"github.com/olmlint/olmlint/internal/edit"
	"github.com/olmlint/olmlint/internal/namespace"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

var psaLabelInvalid = rule{
	id: "psa-label-invalid", severity: Error, needs: needsSummary, fixable: true,
	summary: "A Pod Security label in the namespace template has a wrong key or value.",
	explain: `Pod Security admission reads six labels: ´pod-security.kubernetes.io/´ with ´enforce´, ´warn´ or ´audit´, and each of
those with ´-version´. A level is ´privileged´, ´baseline´ or ´restricted´, in lower case. A version is ´latest´ or has the
form ´v1.25´.

The API server refuses a namespace with any other value. It accepts a misspelt key without a word, and the label then does
nothing. A mode with a wrong label is not checked further until the label is mended.`,
	check: func(p *pass) {
		for _, m := range p.tenant().Template.Mislabels() {
			f := finding{at: m.At, on: target.PodSecurity.On, message: "the namespace template " + m.Reason()}
			f.effect = "the namespace is created, but the label does nothing, and no warning says so"
			if m.Refusal != "" {
				f.effect = "the API server refuses the Namespace, so nothing is installed: " + m.Refusal
			}
			if f.help, f.fix = mendMislabel(m); m.InKey {
				f.at = m.At.AtKey()
			}
			p.report(f)
		}
	},
}

func mendMislabel(m namespace.Mislabel) (string, fix) {
	switch {
	case m.InKey && m.Guess != "":
		return fmt.Sprintf("rename it, probably to %q", m.Guess), fix{"correct the label's key", true, edit.Rename(m.At, m.Guess)}
	case m.InKey:
		return "use enforce, warn or audit after the slash, with -version for a pin", fix{}
	case m.Guess != "":
		return fmt.Sprintf("correct the value, probably to %q", m.Guess), fix{"correct the label's value", true, edit.Set(m.At, source.StringOf(m.Guess))}
	}
	return "choose a value: it " + m.Refusal, fix{}
}

var psaLabelSync = rule{
	id: "psa-label-sync", severity: Warning, needs: needsSummary, fixable: true,
	summary: "OpenShift's label synchroniser will overwrite a Pod Security label of the namespace template.",
	explain: `From 4.11, OpenShift sets a namespace's ´warn´ and ´audit´ labels to match the SCCs that its service accounts may use.
It overwrites the template's values if ´security.openshift.io/scc.podSecurityLabelSync´ is ´"true"´, which OLM itself sets
on ´openshift-*´ namespaces. Up to 4.13 it also does so in every ordinary namespace.

Set that label to ´"false"´ to keep your own values, or leave the labels to OpenShift. The rule also reports a value other
than ´"true"´ and ´"false"´. It compares levels only where it can see every SCC that the bundle grants, so not in a catalog
entry without manifests.`,
	check: func(p *pass) {
		toggle := p.tenant().Template.LabelAt(namespace.SyncLabel)
		if value := toggle.Text(); toggle.Exists() && value != "true" && value != "false" {
			p.report(badSyncToggle(toggle))
			return
		}
		p.eachTarget(target.LabelSync, func(t target.Target) {
			if overwrites := p.tenant().Overwrites(t); len(overwrites) > 0 {
				p.report(labelsOverwritten(overwrites, toggle))
			}
		})
	},
}

func badSyncToggle(toggle source.Place) finding {
	f := finding{
		at: toggle, on: target.LabelSync.On,
		message: fmt.Sprintf("the namespace template gives label %q the value %q, which is neither true nor false", toggle.Name, toggle.Text()),
		effect:  "the label turns OpenShift's label synchroniser neither on nor off",
		help:    `set it to "false" to keep the template's Pod Security labels, or to "true" to have OpenShift set them`,
	}
	if lower := strings.ToLower(toggle.Text()); lower == "true" || lower == "false" {
		f.fix = fix{"correct the label's value", true, edit.Set(toggle, source.StringOf(lower))}
	}
	return f
}

func labelsOverwritten(overwrites []namespace.Overwrite, toggle source.Place) finding {
	first := overwrites[0]
	f := finding{
		at:      first.At,
		message: fmt.Sprintf("the namespace template sets label %q to %q, but the label synchroniser overwrites it", first.Name, first.Value),
		effect:  fmt.Sprintf("seconds after the install, the label becomes %q", first.With),
		help:    fmt.Sprintf(`set label %s to "false" in the template, or leave the warn and audit labels to OpenShift`, namespace.SyncLabel),
		fix:     fix{description: "turn the label synchroniser off", edits: edit.Set(toggle, source.StringOf("false"))},
	}
	for _, other := range overwrites[1:] {
		f.related = append(f.related, related{other.At, fmt.Sprintf("this one becomes %q", other.With)})
	}
	return f
}
