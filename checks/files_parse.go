package checks

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/edit"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

var manifestParse = rule{
	id: "manifest-parse", severity: Error, needs: needsObjects, fixable: true,
	summary: "A file in `manifests/` is not an object that OLM can read.",
	explain: `Every file in ´manifests/´ must be YAML or JSON with a ´kind´, whatever its name. opm and classic OLM skip a file that
is not, so its object is missing from the cluster; OLMv1 and the SDK refuse the bundle.

Kubernetes splits a file at each ´---´ line before it parses. So a comment or a blank line above the first ´---´ is an
empty first document, and the first document is all that classic OLM reads. Its decoder also fails on UTF-16.`,
	check: func(p *pass) {
		const effect = "classic OLM skips the file, so its object is never created; OLMv1 and the SDK refuse the bundle"
		for _, file := range p.Manifests {
			if isMisplaced(file) || reportUnreadable(p, file, "manifest", effect) {
				continue
			}
			if !file.First().Exists() {
				p.report(finding{at: file.At(0), message: "the manifest is empty", effect: sdkRefuses, help: "delete the file"})
			}
			for _, document := range file.Documents {
				if root := file.Root(document.Root); root.Exists() && (root.Key("kind").Kind() != source.String || root.Key("kind").Text() == "") {
					p.report(kindless(root, effect))
				}
			}
		}
		for object := range p.OfKind(bundle.CRDKind) {
			if object.CRD == nil {
				p.report(finding{
					at:      object.At.Key("apiVersion"),
					message: fmt.Sprintf("%s has apiVersion %q, which is no version of the CRD API", object, object.APIVersion),
					effect:  "opm and OLM cannot decode the CRD", help: "set apiVersion to " + bundle.CRDv1,
				})
			}
		}
	},
}

func kindless(root source.Place, effect string) finding {
	f := finding{at: root, message: "the manifest has no kind", effect: effect, help: "add kind, or move the file out of manifests/"}
	if miscased := root.Field("kind"); miscased.Exists() && miscased.Name != "kind" {
		f.at, f.help = miscased.AtKey(), "write the key as kind, in lower case"
	} else if root.Kind() != source.Map {
		f.message, f.help = fmt.Sprintf("the manifest is %s, not an object with a kind", root.Kind()), "move the file out of manifests/, or give each object a file of its own"
	}
	return f
}

// reportUnreadable reports what keeps Kubernetes' decoder from a file's first object, and returns whether part of the file is unknown.
func reportUnreadable(p *pass, file *bundle.File, noun, effect string) (isUnknown bool) {
	if file.Unreadable != nil && !file.IsTooLarge() {
		p.report(finding{at: file.At(0), message: fmt.Sprintf("the %s cannot be read: %v", noun, file.Unreadable), help: "make it a regular file that can be read, or delete it"})
	}
	if file.RefusedUTF16 {
		p.report(finding{at: file.At(0), message: fmt.Sprintf("the %s is saved as UTF-16, which Kubernetes' decoder cannot read", noun), effect: effect, help: "save the file as UTF-8"})
	}
	isUnknown = file.Unreadable != nil || file.Crash != ""
	for _, document := range file.Documents {
		if failure := document.Error; failure != nil {
			if isUnknown = true; !failure.Limit {
				p.report(finding{
					at: file.At(failure.Offset), message: fmt.Sprintf("the %s is not valid YAML or JSON: %s", noun, oneLine(failure.Reason)),
					effect: effect, help: "correct the syntax on this line, or just above it",
				})
			}
		}
	}
	if first := slices.IndexFunc(file.Documents, func(d source.Document) bool { return d.Root != nil }); first > 0 && !isUnknown {
		p.report(emptyFirstDocument(file, first, noun, effect))
	}
	return isUnknown
}

func emptyFirstDocument(file *bundle.File, first int, noun, effect string) finding {
	var deletions [][]edit.Edit
	for i, document := range file.Documents[:first] {
		deletions = append(deletions, edit.DeleteSpan(source.Span{File: file.File, Start: document.End, End: file.Documents[i+1].Start}))
	}
	return finding{
		at:      file.At(file.Documents[0].End),
		message: fmt.Sprintf("the %s starts with an empty document, since only comments or blank lines stand above this ---", noun),
		effect:  effect,
		help:    "delete this --- line, or move it to the top of the file",
		fix:     fix{description: "delete the --- line", edits: edit.All(deletions...)},
	}
}

var manifestMultiDocument = rule{
	id: "manifest-multi-document", severity: Warning, needs: needsObjects,
	summary: "A manifest holds more than one object, and classic OLM installs only the first.",
	explain: `Classic OLM, opm and the SDK read one object from each file, and drop the rest without a word. OLMv1 reads them all, so
the two install different things. Nothing reads text that follows a ´...´ line. Give each object a file of its own.`,
	check: func(p *pass) {
		for _, object := range p.Objects {
			if object.Later {
				p.report(finding{
					at: object.At.Key("kind"), on: target.ClassicOLM.On,
					message: fmt.Sprintf("%s is not the first document in its file, so classic OLM ignores it", object),
					effect:  "the install succeeds, and the object is never created", help: "move the object into a file of its own",
				})
			}
		}
		for _, file := range p.Manifests {
			reportLostText(p, file, Warning)
		}
	},
}

func reportLostText(p *pass, file *bundle.File, severity Severity) {
	for _, document := range file.Documents {
		if document.Lost > 0 {
			p.report(finding{
				at: file.At(document.Lost), severity: severity, message: "text follows the end of the document, and nothing reads it",
				effect: "what it says has no effect", help: "remove the end marker or the text, or move the text into a file of its own",
			})
		}
	}
}

var metadataParse = rule{
	id: "metadata-parse", severity: Error, needs: needsFiles, fixable: true,
	summary: "A file in `metadata/`, or a part of one, is skipped in silence.",
	explain: `opm finds the annotations, dependencies and properties by trying the first document of each file in ´metadata/´, and
takes the first file that has each. It drops a file that does not parse, a later document and a second list without a
warning. The bundle then goes into the catalog without its dependencies or properties.`,
	check: func(p *pass) {
		const effect = "opm skips it without a warning, so the annotations, dependencies or properties in it are lost"
		for _, file := range p.Metadata {
			if !isMeantAsMetadata(file) || reportUnreadable(p, file, "metadata file", effect) {
				continue
			}
			reportLostText(p, file, Error)
			for _, document := range file.Documents {
				root := file.Root(document.Root)
				for _, key := range []string{"annotations", "dependencies", "properties"} {
					if value := root.Field(key); value.Len() > 0 && value.Node != p.MetadataAt(key).Node {
						p.report(finding{at: value, message: fmt.Sprintf("these %q are in a second file or document, which opm does not read", key), effect: effect, help: "join them with the first"})
					}
				}
			}
		}
	},
}

// isMeantAsMetadata leaves out a README and the like, whose loss harms nothing.
func isMeantAsMetadata(file *bundle.File) bool {
	return !isHidden(file) && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(file.Name)))
}

var duplicateKey = rule{
	id: "duplicate-key", severity: Warning, needs: needsObjects,
	summary: "A map has the same key twice, and the later value replaces the earlier.",
	explain: `Kubernetes keeps the last value of a repeated key, whole, and does not merge or warn. A second ´securityContext´ or
´env´ thus wipes out the first. Two objects without a ´---´ between them are one map in which every key repeats.
If both values are the same, this is a note.`,
	check: func(p *pass) {
		for _, file := range slices.Concat(p.Manifests, p.Metadata) {
			for _, document := range file.Documents {
				reportDuplicates(p, file, document)
			}
		}
	},
}

func reportDuplicates(p *pass, file *bundle.File, document source.Document) {
	duplicates, kind := document.Duplicates, file.Root(document.Root).Key("kind")
	isJoined := func(d source.Duplicate) bool { return kind.Exists() && d.Later.Offset == kind.KeyNode.Offset }
	if i := slices.IndexFunc(duplicates, isJoined); i >= 0 && len(duplicates) > 1 {
		p.report(finding{
			at: kind.AtKey(), related: []related{{file.Root(&duplicates[i].Earlier), "the first object"}},
			message: `two objects stand in one document, so "kind" and other keys are duplicates`,
			effect:  "the second object's keys replace the first's, and the first is never created", help: "give each object a file of its own",
		})
		return
	}
	for _, d := range duplicates {
		f := finding{
			at: file.Root(&d.Later), related: []related{{file.Root(&d.Earlier), "this one is dropped"}},
			message: fmt.Sprintf("duplicate key %q: this value replaces the earlier one", d.Later.Value),
			effect:  "all of the earlier value is lost, without a warning", help: "merge the two under one key",
			identity: manifestOf(file.Root(document.Root)),
		}
		if !d.Differs {
			f.severity, f.message, f.effect, f.help = Note, fmt.Sprintf("duplicate key %q, with the same value", d.Later.Value), "", "remove one of them"
		}
		p.report(f)
	}
}
