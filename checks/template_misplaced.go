package checks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/olmlint/olmlint/internal/edit"
	"github.com/olmlint/olmlint/internal/namespace"
	"github.com/olmlint/olmlint/internal/nearest"
	"github.com/olmlint/olmlint/internal/source"
)

var templateMisplaced = rule{
	id: "namespace-template-misplaced", severity: Warning, needs: needsSummary, fixable: true,
	summary: "A namespace suggestion or Pod Security label is where nothing reads it.",
	explain: `The console looks for ´operatorframework.io/suggested-namespace´ and ´operatorframework.io/suggested-namespace-template´
in the CSV's own annotations, under exactly those keys. Pod Security admission looks only at the labels of a Namespace.
Anywhere else these settings are accepted and do nothing: in ´metadata/annotations.yaml´, on the CSV or a pod template,
among the template's annotations, or in a ´labels´ map outside the template's ´metadata´.

A bundle cannot ship its Namespace as a manifest either. Put the name and the labels in the template.`,
	check: func(p *pass) {
		reportMisspeltSuggestions(p)
		for _, spot := range placesNotRead(p) {
			reportMisplacedKeys(p, spot)
		}
		reportStrayTemplateParts(p)
		for object := range p.OfKind("Namespace") {
			p.report(finding{
				at:      object.At,
				message: fmt.Sprintf("%s is a manifest, but a bundle can only suggest its namespace", object),
				effect:  "OLM does not create namespaces, so the name and the labels take no effect",
				help:    fmt.Sprintf("move the Namespace, as JSON, into the CSV annotation %q", namespace.TemplateKey),
			})
		}
	},
}

var suggestionKeys = []string{namespace.NameKey, namespace.TemplateKey}

const suggestionIgnored = "nothing reads it there, so the console does not suggest this namespace"

func reportMisspeltSuggestions(p *pass) {
	for entry := range p.CSV.At("metadata", "annotations").Entries() {
		meant := meantSuggestionKey(entry.Name)
		if meant == "" || p.CSV.AnnotationAt(meant).Exists() {
			continue
		}
		f := finding{
			at:      entry.AtKey(),
			message: fmt.Sprintf("CSV annotation %q is not the key that suggests a namespace", entry.Name),
			effect:  suggestionIgnored,
			help:    fmt.Sprintf("rename it to %q", meant),
		}
		if meant == namespace.NameKey && namespace.IsName(entry.Text()) {
			f.fix = fix{description: "rename the annotation", edits: edit.Rename(entry, meant)}
		}
		p.report(f)
	}
}

// meantSuggestionKey allows for another prefix, another case or separator, and a slip of the hand.
func meantSuggestionKey(key string) string {
	letters := strings.Map(func(r rune) rune {
		if r < 'a' || r > 'z' {
			return -1
		}
		return r
	}, strings.ToLower(key))
	switch {
	case strings.HasSuffix(letters, "suggestednamespace"):
		return namespace.NameKey
	case strings.HasSuffix(letters, "suggestednamespacetemplate"):
		return namespace.TemplateKey
	case strings.Contains(letters, "sug"), strings.Contains(letters, "namespace"):
		return nearest.Match(key, suggestionKeys)
	}
	return ""
}

// unreadSpot is a map in which neither the console nor Pod Security admission looks.
type unreadSpot struct {
	at   source.Place
	name string
}

func placesNotRead(p *pass) []unreadSpot {
	spots := []unreadSpot{
		{p.Annotations, "the bundle's annotations"},
		{p.CSV.At("metadata", "labels"), "the CSV's labels"},
		{p.CSV.At("metadata", "annotations"), "the CSV's annotations"},
	}
	for deployment := range p.CSV.At("spec", "install", "spec", "deployments").Items() {
		name, pod := fmt.Sprintf("Deployment %q", deployment.Field("name").Text()), deployment.Field("spec", "template", "metadata")
		spots = append(spots,
			unreadSpot{deployment.Field("label"), "the labels of " + name},
			unreadSpot{pod.Field("labels"), "the pod labels of " + name},
			unreadSpot{pod.Field("annotations"), "the pod annotations of " + name})
	}
	return append(spots, unreadSpot{p.tenant().Template.At.Key("metadata").Key("annotations"), "the namespace template's annotations"})
}

// reportMisplacedKeys reports the Pod Security labels of one spot once, as they move together.
func reportMisplacedKeys(p *pass, spot unreadSpot) {
	var labels []related
	for entry := range spot.at.Entries() {
		if namespace.IsPodSecurityLabel(entry.Name) {
			labels = append(labels, related{entry.AtKey(), "so is this one"})
		}
		if slices.Contains(suggestionKeys, entry.Name) && !p.CSV.AnnotationAt(entry.Name).Exists() {
			p.report(finding{
				at:      entry.AtKey(),
				message: fmt.Sprintf("%q is in %s, not in the CSV's annotations", entry.Name, spot.name),
				effect:  suggestionIgnored,
				help:    "move it to metadata.annotations of the CSV",
			})
		}
	}
	if len(labels) > 0 {
		p.report(finding{
			at: labels[0].at, related: labels[1:],
			message: fmt.Sprintf("%q is in %s, but it works only as a label of the namespace", labels[0].at.Name, spot.name),
			effect:  "Pod Security admission ignores it, and the namespace keeps the cluster's default level",
			help:    fmt.Sprintf("move it to metadata.labels of the template in the CSV annotation %q", namespace.TemplateKey),
		})
	}
}

func reportStrayTemplateParts(p *pass) {
	for _, stray := range strayTemplateFields(p.tenant().Template) {
		path := strings.TrimPrefix(stray.at.Parent().Name+"."+stray.at.Name, ".")
		p.report(finding{
			at:      stray.at.AtKey(),
			message: fmt.Sprintf("the namespace template has %q in place of metadata.%s", path, stray.meant),
			effect:  "the API server drops the unknown field, and creates the namespace without these " + stray.meant,
			help:    "move its entries to metadata." + stray.meant,
		})
	}
}

type strayTemplateField struct {
	at    source.Place
	meant string
}

// strayTemplateFields finds labels and annotations under a wrong name or parent.
func strayTemplateFields(template namespace.Object) []strayTemplateField {
	var strays []strayTemplateField
	for _, parent := range []source.Place{template.At, template.At.Key("metadata"), template.At.Key("spec")} {
		for field := range parent.Entries() {
			meant := nearest.Match(field.Name, []string{"labels", "annotations"})
			if meant != "" && field.Len() > 0 && (parent.Name != "metadata" || field.Name != meant) {
				strays = append(strays, strayTemplateField{field, meant})
			}
		}
	}
	return strays
}
