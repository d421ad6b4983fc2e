package checks

import (
	"slices"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

// The only files of metadata/ that OLMv1 opens.
const (
	olmV1AnnotationsFile = "annotations.yaml"
	olmV1PropertiesFile  = "properties.yaml"
)

var olmV1Layout = rule{
	id: "olmv1-layout", severity: Error, needs: needsFiles,
	summary: "The bundle's metadata is in a file, or has a shape, that only classic OLM's tools accept.",
	explain: `´opm´ tries every file in ´metadata/´, and skips what it cannot use. OLMv1 opens ´metadata/annotations.yaml´ and
´metadata/properties.yaml´ by exactly those names. It refuses the bundle if the first is missing or has no package name,
or if the second is no map.

Rename the file, or put the list under ´properties´.`,
	check: func(p *pass) {
		if !p.anyTarget(target.OLMv1.On) {
			return
		}
		checkOLMv1Annotations(p)
		if file := metadataFileNamed(p, olmV1PropertiesFile); file != nil {
			if root := file.First(); root.Kind() != source.Map && root.Kind() != source.Null {
				p.report(finding{
					at: root, on: target.OLMv1.On,
					message: "the bundle's properties are not under the key \"properties\"",
					effect:  olmV1Refuses("failed to unmarshal metadata/properties.yaml"),
					help:    "make the file a map, with the list under properties",
				})
			}
		}
	},
}

func metadataFileNamed(p *pass, name string) *bundle.File {
	if i := slices.IndexFunc(p.Metadata, func(file *bundle.File) bool { return file.Name == name }); i >= 0 {
		return p.Metadata[i]
	}
	return nil
}

// checkOLMv1Annotations leaves a bundle with no package name in any file to the rules for all targets.
func checkOLMv1Annotations(p *pass) {
	f := finding{
		at: p.Annotations, on: target.OLMv1.On,
		message: "the bundle's annotations are not in the one file that OLMv1 reads them from",
		effect:  olmV1Refuses("open metadata/annotations.yaml: no such file or directory"),
		help:    "keep the annotations in metadata/annotations.yaml",
	}
	switch file := metadataFileNamed(p, olmV1AnnotationsFile); {
	case p.Package == "":
	case file == nil:
		p.report(f)
	case file.First().Field("annotations").Key(bundle.PackageKey).Text() == "":
		f.effect, f.on = olmV1Refuses("package name is empty"), target.V1ValidatesBundle.On
		p.report(f)
	}
}
