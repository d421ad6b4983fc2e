package checks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/nearest"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

var webhookConversionInstallMode = rule{
	id: "webhook-conversion-install-mode", severity: Error,
	summary: "A CSV with a conversion webhook supports an install mode other than AllNamespaces.",
	explain: `A CRD belongs to the whole cluster and has one conversion webhook, so only one copy of its operator may run. OLM
therefore wants ´AllNamespaces´ to be the only supported install mode, whichever mode the user picks. operator-sdk
refuses the bundle too, for any webhook that has ´conversionCRDs´.

Set ´supported: true´ for ´AllNamespaces´, and ´false´ for the other modes.`,
	check: func(p *pass) {
		w, found := firstConvertingWebhook(p)
		modes := p.CSV.Spec.InstallModes
		first := slices.IndexFunc(modes, isWrongForConversion)
		if !found || first < 0 {
			return
		}
		f := finding{
			at:      p.CSV.At("spec", "installModes").Item(first).Field("supported"),
			message: fmt.Sprintf("%s converts CRDs, so AllNamespaces must be the only supported install mode, but %s", w, describeModes(p.CSV)),
			related: []related{{w.at.Field("conversionCRDs").Or(w.at.Field("type")), "the conversion is declared here"}},
			help:    "set supported to true for AllNamespaces, and to false for the other modes",
		}
		if w.isConversion() {
			onCluster := f
			onCluster.on = w.isInstalledOn
			p.reportUnder(olmEffects{
				classic: csvFailsOrLoops("CSVs with conversion webhooks must support only AllNamespaces"),
				v1:      olmV1Refuses("conversion webhooks are only supported for bundles that only support AllNamespaces install mode"),
			}, onCluster)
		}
		if slices.ContainsFunc(p.CSV.Spec.WebhookDefinitions, func(w v1alpha1.WebhookDescription) bool { return len(w.ConversionCRDs) > 0 }) {
			f.effect = "operator-sdk refuses the bundle: only AllNamespaces InstallModeType is supported when conversionCRDs is present"
			p.report(f)
		}
	},
}

// firstConvertingWebhook prefers a real conversion webhook to an admission webhook with conversionCRDs.
func firstConvertingWebhook(p *pass) (first webhookDefinition, found bool) {
	for w := range webhookDefinitions(p) {
		if w.isConversion() {
			return w, true
		}
		if !found && len(w.ConversionCRDs) > 0 {
			first, found = w, true
		}
	}
	return first, found
}

func isWrongForConversion(mode v1alpha1.InstallMode) bool {
	return mode.Supported != (mode.Type == v1alpha1.InstallModeTypeAllNamespaces)
}

func describeModes(csv *bundle.CSV) string {
	var supported []string
	for _, mode := range csv.Spec.InstallModes {
		if mode.Supported {
			supported = append(supported, string(mode.Type))
		}
	}
	if len(supported) == 0 {
		return "the CSV supports none"
	}
	return "the CSV supports " + strings.Join(supported, ", ")
}

var webhookConversionCRD = rule{
	id: "webhook-conversion-crd", severity: Error,
	summary: "A conversion webhook names no CRD, or one that OLM will not convert.",
	explain: `OLM writes the webhook into each CRD in ´conversionCRDs´. Each must be listed under
´spec.customresourcedefinitions.owned´, by its full name, and must have ´spec.preserveUnknownFields: false´, which is not
the default for a v1beta1 CRD. Classic OLM also refuses an empty list, and OLMv1 a CRD that is named twice.

´conversionCRDs´ on an admission webhook is a warning. Only OLM 0.16.1 read it there; later versions ignore it, and need
a definition of type ´ConversionWebhook´.`,
	check: func(p *pass) {
		if _, found := firstConvertingWebhook(p); !found {
			return
		}
		c := newConversionCheck(p)
		for w := range webhookDefinitions(p) {
			if w.isConversion() {
				c.conversion(w)
			}
		}
		for w := range webhookDefinitions(p) {
			if w.isAdmission() {
				c.admission(w)
			}
		}
	},
}

type conversionCheck struct {
	p       *pass
	owned   map[string]bool
	shipped map[string]*bundle.Object
	// converted holds the place where each CRD is first named by a conversion webhook.
	converted map[string]source.Place
	hints     []string
}

func newConversionCheck(p *pass) conversionCheck {
	const mostHints = 200
	c := conversionCheck{p: p, owned: map[string]bool{}, shipped: map[string]*bundle.Object{}, converted: map[string]source.Place{}}
	for _, crd := range p.CSV.Spec.CustomResourceDefinitions.Owned {
		if c.owned[crd.Name] = true; len(c.hints) < mostHints {
			c.hints = append(c.hints, crd.Name)
		}
	}
	for crd := range p.CRDs() {
		c.shipped[crd.Name] = crd
	}
	return c
}

func (c conversionCheck) conversion(w webhookDefinition) {
	if len(w.ConversionCRDs) == 0 {
		c.p.reportUnder(olmEffects{classic: csvFailsOrLoops("conversion webhook must have at least one CRD specified")}, finding{
			at: w.at.Field("conversionCRDs").Or(w.at.Field("type")), on: w.isInstalledOn,
			message: fmt.Sprintf("conversion %s names no CRD", w),
			help:    "list the CRDs that it converts in conversionCRDs, or remove the webhook",
		})
	}
	for i, name := range w.ConversionCRDs {
		f := finding{at: w.at.Field("conversionCRDs").Item(i), on: w.isInstalledOn}
		if first, repeated := c.converted[name]; repeated {
			f.message, f.help = fmt.Sprintf("CRD %q is named for conversion twice", name), "name each CRD once, in one conversion webhook"
			f.related = []related{{first, "first named here"}}
			c.p.reportUnder(olmEffects{v1: olmV1Refuses("reference same custom resource definition")}, f)
			continue
		}
		c.converted[name] = f.at
		switch crd := c.shipped[name]; {
		case !c.owned[name]:
			f.message = fmt.Sprintf("%s converts CRD %q, which the CSV does not own%s", w, name, nearest.Hint(name, c.hints))
			f.help = "list the CRD under spec.customresourcedefinitions.owned, or take it out of conversionCRDs"
			c.p.reportUnder(olmEffects{csvFailsOrLoops("does not own CRD " + name), olmV1Refuses("not owned bundle")}, f)
		case crd != nil && crd.CRD.Outline.Spec.PreserveUnknownFields:
			c.preservingCRD(w, crd, f)
		}
	}
}

func (c conversionCheck) preservingCRD(w webhookDefinition, crd *bundle.Object, f finding) {
	at := crd.At.Field("spec", "preserveUnknownFields")
	effects := olmEffects{classic: csvFailsOrLoops("crd.Spec.PreserveUnknownFields must be false")}
	if at.Exists() { // OLMv1 does not apply the default of v1beta1.
		effects.v1 = olmV1Refuses("must have .spec.preserveUnknownFields set to false")
	}
	f.at, f.related = at, []related{{f.at, "converted here"}}
	f.message = fmt.Sprintf("%s converts CRD %q, which preserves unknown fields", w, crd.Name)
	f.help = "set spec.preserveUnknownFields to false, and use x-kubernetes-preserve-unknown-fields in the schema where it is needed"
	c.p.reportUnder(effects, f)
}

func (c conversionCheck) admission(w webhookDefinition) {
	for i, name := range w.ConversionCRDs {
		if _, converted := c.converted[name]; !converted {
			c.p.report(finding{
				at: w.at.Field("conversionCRDs").Item(i), severity: Warning, on: target.ConversionWebhooks.On,
				message: fmt.Sprintf("%s names CRD %q for conversion, but is an admission webhook", w, name),
				effect:  "OLM ignores the list, so the CRD gets no conversion webhook from it",
				help:    "move conversionCRDs to a definition of type ConversionWebhook",
			})
		}
	}
}
