package checks

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/source"
)

// generatedFrom names the sources of the text that fixes of the CSV edit, where the Operator SDK's `make bundle` writes it.
func generatedFrom(b *bundle.Bundle, fixed []*fault) []string {
	project := os.DirFS(filepath.Join(filepath.FromSlash(b.Input), ".."))
	bases, _ := fs.Glob(project, "config/manifests/bases/*.clusterserviceversion.yaml") // The pattern is well-formed.
	if len(bases) == 0 && b.CSV.Annotations["operators.operatorframework.io/builder"] == "" {
		return nil
	}
	if len(bases) != 1 {
		bases = []string{"config/manifests/bases/" + b.Package + ".clusterserviceversion.yaml"}
	}
	// Each round of fixes has a text of its own.
	partsByText := map[*source.File][]generatedPart{}
	var sources []string
	for _, f := range fixed {
		for _, e := range f.fix.edits {
			if partsByText[e.File] == nil {
				partsByText[e.File] = generatedParts(e.File, bases[0])
			}
			parts := partsByText[e.File]
			sources = append(sources, parts[slices.IndexFunc(parts, func(p generatedPart) bool { return p.start <= e.Start && e.Start <= p.end })].source)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(sources)))
}

type generatedPart struct {
	start, end int
	source     string
}

// generatedParts lists the inner parts of a CSV first, and the whole file last.
func generatedParts(file *source.File, base string) []generatedPart {
	csv := (&bundle.File{File: file, Documents: source.Parse(file.Text)}).First()
	var parts []generatedPart
	for _, part := range []struct{ path, source string }{
		{"spec.install.spec.deployments", "config/manager/manager.yaml, or the patch in config/default/ that sets the field"},
		{"spec.install.spec", "config/rbac/"},
		{"spec.webhookdefinitions", "config/webhook/"},
		{"metadata.annotations[alm-examples]", "config/samples/"},
	} {
		if at := csv.Follow(part.path); at.Exists() {
			// A key's line and a comment after the last value belong to the part too.
			end := at.Written().End
			rest, _, _ := strings.Cut(file.Text[end:], "\n")
			if at.Node.Style != source.Block {
				rest = ""
			}
			parts = append(parts, generatedPart{int(at.KeyNode.Offset), end + len(rest), part.source})
		}
	}
	return append(parts, generatedPart{0, len(file.Text), base})
}
