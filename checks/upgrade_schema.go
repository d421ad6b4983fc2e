package checks

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/crddiff"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

var upgradeCRDTightened = rule{
	id: "upgrade-crd-tightened", severity: Warning, when: onUpgrade,
	summary: "A CRD's schema refuses values that the previous version allowed.",
	explain: `A property is newly required, has another type, or has a new or narrower enum, bound or pattern.

Classic OLM validates every resource on the cluster against the new schema, and stops the upgrade if one fails. That is a
warning, since it depends on the cluster, and an error if a resource in the previous version's ´alm-examples´ fails. From
OLM 0.28 (OpenShift 4.15) a CRD with a conversion webhook upgrades all the same, so it stays a warning. OLMv1 compares the
schemas and refuses the upgrade even if no resource exists, so there it is always an error.

Leave the schema of a released version as it is. Put the stricter one into a new version of the API, or check the value in
the operator.`,
	check: func(p *pass) {
		p.reportSchemaChanges(crddiff.Tightened, "restore what the schema allowed, and make the change in a new version of the API")
	},
}

var upgradeCRDFieldRemoved = rule{
	id: "upgrade-crd-field-removed", severity: Warning, when: onUpgrade,
	summary: "A property is gone from a version of a CRD.",
	explain: `Under classic OLM the upgrade goes through, and the API server then prunes the property from existing resources, so
what users wrote there is lost. That is a warning, unless the schema keeps unknown fields at that spot. OLMv1 refuses the
upgrade, so there it is an error.

Keep the property and describe it as deprecated. Leave it out of the next version of the API.`,
	check: func(p *pass) {
		p.reportSchemaChanges(crddiff.Removed, "keep the property and describe it as deprecated; leave it out of a new version of the API")
	},
}

var upgradeCRDPreflight = rule{
	id: "upgrade-crd-preflight", severity: Error, when: onUpgrade,
	summary: "OLMv1's CRD upgrade safety check refuses a change to a schema.",
	explain: `OLMv1 compares the old and the new schemas with crdify, and refuses every change that it does not know to be safe. Among
them are a default that is added, changed or removed, a change to ´nullable´, a dropped enum or pattern, and any new
´format´, CEL rule or list type. Unless the CRD has a conversion webhook, it also refuses new differences between the served
versions. Classic OLM has no such check, so the rule looks only at OLMv1 targets.

Undo the change, or make it in a new version of the API. If it is harmless, users can set
´spec.install.preflight.crdUpgradeSafety.enforcement: None´ in their ClusterExtension for that upgrade.`,
	check: func(p *pass) {
		if p.anyTarget(target.OLMv1.On) {
			p.reportSchemaChanges(crddiff.Other, "undo the change, or tell users to set spec.install.preflight.crdUpgradeSafety.enforcement: None for this upgrade")
		}
	},
}

// schemaComparison is all that the changes of a CRD depend on, beside the new bundle.
type schemaComparison struct {
	old, updated *bundle.CRD
	examples     string
}

func (p *pass) previousExamplesAt() source.Place { return p.previous.CSV.AnnotationAt("alm-examples") }

func (p *pass) schemaChanges(old, updated *bundle.Object) []crddiff.Change {
	key := schemaComparison{old.CRD, updated.CRD, p.previousExamplesAt().Text()}
	changes, known := p.upgrades.schemaChanges[key]
	if known {
		return changes
	}
	list, _ := p.previousExamplesAt().JSON() // Examples that are no JSON prove nothing.
	var examples []map[string]any
	for item := range list.Items() {
		example, _ := item.Node.Unstructured().(map[string]any)
		examples = append(examples, example)
	}
	converts := slices.ContainsFunc(p.CSV.Spec.WebhookDefinitions, func(hook v1alpha1.WebhookDescription) bool {
		return hook.Type == v1alpha1.ConversionWebhook && slices.Contains(hook.ConversionCRDs, updated.Name)
	})
	changes = crddiff.Compare(old.FullCRD(), updated.FullCRD(), converts, examples)
	if p.upgrades.schemaChanges == nil {
		p.upgrades.schemaChanges = map[schemaComparison][]crddiff.Change{}
	}
	p.upgrades.schemaChanges[key] = changes
	return changes
}

// reportSchemaChanges reports a few changes of each CRD, those that an example proves first. A regenerated CRD can have thousands.
func (p *pass) reportSchemaChanges(kind crddiff.Kind, help string) {
	const most = 10
	hasV1 := p.anyTarget(target.OLMv1.On)
	for old, updated := range p.changedCRDs() {
		var proven, others []crddiff.Change
		for _, c := range p.schemaChanges(old, updated) {
			switch {
			case c.Kind != kind, c.Harmless && !hasV1:
			case c.Example != nil:
				proven = append(proven, c)
			default:
				others = append(others, c)
			}
		}
		changes := slices.Concat(proven, others)
		for i, c := range changes[:min(most, len(changes))] {
			f := schemaFinding(p, old, updated, c)
			if f.help = help; i == most-1 && len(changes) > most {
				f.help += fmt.Sprintf("; this CRD has %d more such changes", len(changes)-most)
			}
			p.reportSchemaChangeOnClassic(f, c, updated)
			p.reportSchemaChangeOnV1(f, c)
		}
	}
}

func schemaFinding(p *pass, old, updated *bundle.Object, c crddiff.Change) finding {
	what := "the schema"
	if c.Property != "" {
		what = fmt.Sprintf("property %q", c.Property)
	}
	f := finding{
		at:       schemaChangeAt(updated, c.Version, c),
		message:  fmt.Sprintf("in version %q of CRD %q, %s %s", c.Version, updated.Name, what, c.Detail),
		related:  p.before(schemaChangeAt(old, c.Version, c)),
		identity: c.Keyword,
	}
	if c.Against != "" {
		f.message += fmt.Sprintf(" compared with the served version %q", c.Against)
		f.related = []related{{schemaChangeAt(updated, c.Against, c), "as it is in " + c.Against}}
	}
	return f
}

// schemaChangeAt is the changed keyword, or the nearest thing to it that the CRD has.
func schemaChangeAt(crd *bundle.Object, version string, c crddiff.Change) source.Place {
	at := crdVersionAt(crd, version).Field("schema").Or(crd.At.Field("spec", "validation")).Field("openAPIV3Schema")
	for _, step := range c.Path {
		if index, err := strconv.Atoi(step); err == nil && at.Kind() == source.List {
			at = at.Item(index)
		} else {
			at = at.Key(step)
		}
	}
	if c.Keyword == "" {
		return at
	}
	at = at.Key(c.Keyword)
	for item := range at.Items() {
		if item.Text() == c.Required && c.Required != "" {
			return item
		}
	}
	return at
}

func (p *pass) reportSchemaChangeOnClassic(f finding, c crddiff.Change, crd *bundle.Object) {
	if c.Harmless {
		return
	}
	const refusal = `"error validating existing CRs against new CRD's schema"`
	f.on, f.severity = target.ClassicOLM.On, Warning
	f.effect = fmt.Sprintf("if a resource on the cluster does not fit, the upgrade from %s stops with %s", p.previousName(), refusal)
	if c.Kind == crddiff.Removed {
		f.effect = fmt.Sprintf("after the upgrade from %s, the API server prunes the property from existing resources", p.previousName())
	}
	if c.Example != nil {
		examples, _ := p.previousExamplesAt().JSON()
		f.related = append(slices.Clip(f.related), related{examples.Item(c.Example.Index).Follow(c.Example.Err.Field), "this example no longer passes"})
		proven := f
		proven.severity = Error
		proven.effect = fmt.Sprintf("a resource made from the alm-examples of %s stops the upgrade with %s: %s", p.previousName(), refusal, c.Example.Err)
		proven.on = func(t target.Target) bool {
			return t.Has(target.ClassicOLM) && (!t.Has(target.CRDWebhookExcusesResources) || !crddiff.HasWebhook(crd.CRD.Outline))
		}
		p.report(proven)
	}
	p.report(f)
}

func (p *pass) reportSchemaChangeOnV1(f finding, c crddiff.Change) {
	if c.Check == "" {
		return
	}
	f.on, f.severity = target.OLMv1.On, Error
	if c.Against != "" {
		f.on = target.V1Crdify.On
	}
	f.effect = fmt.Sprintf(`OLMv1 refuses the upgrade from %s, whether or not any resource exists: "validating upgrade for CRD" (check: %s)`, p.previousName(), c.Check)
	p.report(f)
}
