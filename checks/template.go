package checks

import (
	"fmt"
	"strings"

	"github.com/olmlint/olmlint/internal/edit"
	"github.com/olmlint/olmlint/internal/namespace"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

var templateRules = []*rule{&templateInvalid, &templateNameConflict, &templateMisplaced, &namespaceRunLevel}

var templateInvalid = rule{
	id: "namespace-template-invalid", severity: Error, needs: needsSummary, fixable: true,
	summary: "The suggested namespace template is dropped by the console, or refused by the API server.",
	explain: `The CSV annotation ´operatorframework.io/suggested-namespace-template´ holds a Namespace as strict JSON: no trailing
commas, comments or YAML. If the OpenShift console cannot parse it, or finds no ´metadata.name´, it shows no message and
creates a namespace without the template's labels. Pods that relied on them are then refused on a cluster that enforces
Pod Security.

A template that parses is sent to the API server as it is. A wrong ´kind´, a bad name, or a label that is not a string
makes the server refuse it, and the install stops at "An error occurred". A bad name in
´operatorframework.io/suggested-namespace´ fails in the same way.

The other rules treat an invalid template as absent, so mending it can bring more findings. Consoles 4.13 to 4.16 take a
missing name from ´suggested-namespace´, and the rule allows that on those releases.`,
	check: func(p *pass) {
		s := &p.tenant().Suggestion
		for _, defect := range s.Defects {
			p.report(templateDefect(s, defect))
		}
		if name := s.NameAt; name.Kind() == source.String && name.Text() != "" && s.PlainName() == "" {
			p.report(finding{
				at:      name,
				message: fmt.Sprintf("suggested namespace %q is not a valid name", name.Text()),
				effect:  "no namespace of that name can be created, so an install that accepts the suggestion fails",
				help:    "choose a name of " + namespace.NameRule,
			})
		}
	},
}

func templateDefect(s *namespace.Suggestion, defect namespace.Defect) finding {
	f := finding{at: defect.At, message: "the namespace template " + defect.Reason}
	if defect.Kind == namespace.Refused {
		f.effect = `the API server refuses the Namespace, so the console stops at "An error occurred" and installs nothing`
		f.help, f.fix = mendRefusedTemplate(defect.At)
		return f
	}
	f.effect = "the console drops the template in silence" + lostEntries(s.Meant)
	switch defect.Kind {
	case namespace.NotString:
		f.effect = "an annotation must be a string, so the CSV cannot be read" + lostEntries(s.Meant)
		f.help = `write the Namespace as JSON in a block string, which starts with "|-"`
	case namespace.NotJSON:
		f.help, f.fix = mendTemplateJSON(s, defect)
	case namespace.NotObject:
		f.help = `write one Namespace, such as {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "NAME"}}`
	case namespace.Nameless:
		f.help = "add metadata.name, with the name of the namespace to create"
		if name := s.PlainName(); name != "" {
			f.help = fmt.Sprintf("set metadata.name to %q, as in suggested-namespace", name)
			f.on = dropsNamelessTemplate
			if metadata := s.Meant.At.Key("metadata"); metadata.Exists() {
				f.fix = fix{"name the namespace template", true, edit.Set(metadata.Key("name"), source.StringOf(name))}
			}
		}
	}
	return f
}

// dropsNamelessTemplate spares the consoles that supply the name, and those too old to read a template at all.
func dropsNamelessTemplate(t target.Target) bool {
	return !t.Has(target.OpenShift) || t.Has(target.ConsoleReadsTemplate) && !t.Has(target.ConsoleNamesTemplate)
}

func lostEntries(meant namespace.Object) string {
	if len(meant.Entries) == 0 {
		return ""
	}
	lost := make([]string, len(meant.Entries))
	for i, entry := range meant.Entries {
		lost[i] = entry.Name + "=" + entry.Value
	}
	return ", and the namespace is created without " + strings.Join(lost, ", ")
}

func mendTemplateJSON(s *namespace.Suggestion, defect namespace.Defect) (string, fix) {
	if commas := defect.TrailingCommas; len(commas) > 0 {
		deletions := make([][]edit.Edit, len(commas))
		for i, comma := range commas {
			deletions[i] = edit.Delete(comma)
		}
		help := "remove the trailing comma"
		if len(commas) > 1 {
			help = fmt.Sprintf("remove the %d trailing commas", len(commas))
		}
		return help, fix{help, true, edit.All(deletions...)}
	}
	const help = "write the Namespace as strict JSON, with double quotes, and without comments or trailing commas"
	// YAML is lenient, so its reading counts only if it gives a flawless template. A rewrite would lose comments.
	if strings.Contains(s.TemplateAt.Text(), "#") || len(s.Meant.Defects()) > 0 || len(strayTemplateFields(s.Meant)) > 0 {
		return help, fix{}
	}
	asJSON := source.StringOf(string(s.Meant.At.Node.AppendJSON(nil)))
	return help, fix{"rewrite the template as JSON", true, edit.Set(s.TemplateAt, asJSON)}
}

func mendRefusedTemplate(at source.Place) (string, fix) {
	holder := at.Parent().Name
	switch wanted := namespace.TypeField[at.Name]; {
	case (at.Kind() == source.Bool || at.Kind() == source.Number) && (holder == "labels" || holder == "annotations"):
		return fmt.Sprintf("put the value in quotes: %q", at.Text()), fix{"quote the value", true, edit.Quote(at)}
	case wanted != "" && holder == "":
		help := fmt.Sprintf("set %s to %q", at.Name, wanted)
		return help, fix{help, strings.EqualFold(at.Text(), wanted), edit.Set(at, source.StringOf(wanted))}
	}
	return "correct it or remove it; \"kubectl create --dry-run=server -f -\" tries a template out", fix{}
}

var templateNameConflict = rule{
	id: "namespace-template-name-conflict", severity: Warning, needs: needsSummary,
	summary: "The namespace template and suggested-namespace give different names.",
	explain: `Consoles from OpenShift 4.13 on prefer the name in the template, and older ones know only
´operatorframework.io/suggested-namespace´. With two names, the operator's namespace depends on the cluster, and anything
that spells the name out is wrong on some of them.

Give both annotations the same name.`,
	check: func(p *pass) {
		s := &p.tenant().Suggestion
		if plain := s.PlainName(); plain != "" && plain != s.Name() {
			p.report(finding{
				at:      s.NameAt,
				message: fmt.Sprintf("suggested-namespace is %q, but the namespace template is named %q", plain, s.Name()),
				related: []related{{s.WinningNameAt(), "this name wins where the template is read"}},
				effect:  "the operator lands in one namespace or the other, depending on what installs it",
				help:    fmt.Sprintf("use one name in both, probably %q", s.Name()),
			})
		}
	},
}

var namespaceRunLevel = rule{
	id: "namespace-run-level", severity: Warning, needs: needsSummary,
	summary: "The namespace template sets openshift.io/run-level, which turns SCC admission off.",
	explain: `OpenShift keeps run levels 0 and 1 for the components that must start before its own admission plugins. In such a
namespace no SecurityContextConstraints apply: any pod may run as root, and nothing fills in the fields that the
restricted Pod Security level requires. The label also stays on existing namespaces after it leaves the template.

Remove the label, grant the service account the SCC that it needs, and remove the label from namespaces that have it.`,
	check: func(p *pass) {
		if level, _ := p.tenant().Template.Lookup(namespace.RunLevel); level.BypassesSCCs() {
			p.report(finding{
				at: level.At, on: target.OpenShift.On,
				message: fmt.Sprintf("the namespace template sets %s to %q, which turns SCC admission off", level.Key, level.Value),
				effect:  runLevelEffect,
				help: "remove the label, and grant the SCC that the pods need; where the namespace exists, run:" +
					commandLines(p.tenant().Name(), namespace.Change{Key: level.Key, Remove: true}),
			})
		}
	},
}

const runLevelEffect = "every pod in the namespace bypasses SCCs: it runs as its image's user, root included, and gets no security defaults"
