package checks

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

var fileRules = []*rule{
	&bundleLayout, &manifestParse, &manifestMultiDocument, &metadataParse, &duplicateKey, &fieldTypeInvalid, &annotationNotString,
	&csvCount, &annotationsInvalid, &dependenciesInvalid, &propertiesInvalid, &bundleSize, &bundleFileCollision,
}

var bundleLayout = rule{
	id: "bundle-layout", severity: Error, needs: needsFiles,
	summary: "The bundle lacks a directory, or `manifests/` holds something other than manifests.",
	explain: `A bundle is two flat directories, ´manifests/´ and ´metadata/´. A subdirectory in ´manifests/´ fails OLM's unpack job
and is refused by OLMv1. A hidden file, such as an editor's backup, is skipped by opm but installed by OLM. A manifest
called ´annotations.yaml´ is taken for the bundle's annotations. The SDK refuses the first two.`,
	check: func(p *pass) {
		for _, dir := range p.Dirs {
			switch {
			case errors.Is(dir.Err, fs.ErrNotExist):
				p.report(finding{message: fmt.Sprintf("the bundle has no %q directory", dir.Name), effect: "opm does not take it for a bundle", help: "create " + dir.Name + "/; `make bundle` writes both directories"})
			case dir.Err != nil:
				p.report(finding{message: fmt.Sprintf("the directory %q cannot be read: %v", dir.Name, dir.Err), help: "check its permissions"})
			case dir.Name != bundle.ManifestsDir:
				continue
			}
			for _, name := range dir.Subdirs {
				p.report(finding{
					message: fmt.Sprintf("manifests/ holds the directory %q", name),
					effect:  `classic OLM's unpack job fails, and OLMv1 says: subdirectories are not allowed within the "manifests" directory`,
					help:    "move its manifests up into manifests/, and the rest out of the bundle",
				})
			}
		}
		for _, file := range p.Manifests {
			switch {
			case isHidden(file):
				p.report(finding{at: file.At(0), message: fmt.Sprintf("manifests/ holds the hidden file %q", file.Name), effect: "opm skips the file but OLM reads it, and the SDK refuses the bundle", help: "delete the file, or rename it"})
			case file.Name == "annotations.yaml":
				p.report(finding{at: file.At(0), message: `manifests/ holds a file called "annotations.yaml"`, effect: "classic OLM takes it for the bundle's annotations, and cannot unpack the bundle", help: "rename the file; the annotations belong in metadata/"})
			}
		}
	},
}

func isHidden(file *bundle.File) bool { return strings.HasPrefix(file.Name, ".") }

// isMisplaced tells the files of manifests/ that are bundle-layout's to report, whatever they hold.
func isMisplaced(file *bundle.File) bool { return isHidden(file) || file.Name == "annotations.yaml" }

var csvCount = rule{
	id: "csv-count", severity: Error, needs: needsObjects,
	summary: "The bundle has no ClusterServiceVersion, or several.",
	explain: `A bundle is one version of one operator, so it has exactly one CSV. With two, opm lists the first by file name and OLM
installs the last. That happens when a renamed CSV is generated beside the old one. olmlint checks the first.`,
	check: func(p *pass) {
		lacksManifests := slices.ContainsFunc(p.Dirs, func(d bundle.Dir) bool { return d.Name == bundle.ManifestsDir && d.Err != nil })
		if p.CSV == nil && p.HasAllManifests() && !lacksManifests {
			p.report(finding{message: "the bundle has no ClusterServiceVersion", effect: "opm stops with: no csv in bundle", help: "add the CSV to manifests/, with kind: ClusterServiceVersion"})
		}
		for object := range p.OfKind(bundle.CSVKind) {
			if object != p.CSV.Object {
				p.report(finding{
					at:      object.At.Field("metadata", "name"),
					message: fmt.Sprintf("the bundle has a second ClusterServiceVersion, %q", object.Name),
					related: []related{{p.CSV.At("metadata", "name"), "the first"}},
					effect:  "the catalog lists one, and OLM installs the other",
					help:    "delete the one that is out of date",
				})
			}
		}
	},
}

var bundleSize = rule{
	id: "bundle-size", severity: Error, needs: needsFiles,
	summary: "The manifests do not fit into the ConfigMap that classic OLM unpacks them to.",
	explain: `Classic OLM copies the manifests into one ConfigMap of at most 1,048,576 bytes: each file gzipped and in base64, or as
it is before OLM 0.19.0 and OpenShift 4.9. Above 85% of that, this is a warning, as it is for the SDK. OLMv1 has no such
limit.

CRDs that embed pod templates are the usual cause. Generate them without descriptions (controller-gen's
´crd:maxDescLen=0´), or drop old versions.`,
	check: func(p *pass) {
		const (
			fails  = "the unpack job fails with: bundle files exceeded 1048576 bytes limit"
			shrink = "shrink the largest CRDs, for example with controller-gen's crd:maxDescLen=0"
		)
		isUncompressed := func(t target.Target) bool { return t.Has(target.ClassicOLM) && !t.Has(target.CompressedBundles) }
		size := fmt.Sprintf("the bundle's manifests take %d bytes once compressed", p.PackedSize)
		switch {
		case p.PackedSize > bundle.MaxPackedSize:
			p.report(finding{at: largestManifest(p), message: size + ", above OLM's size limit of 1048576", effect: fails, help: shrink, on: target.ClassicOLM.On})
			return
		case p.PackedSize > bundle.MaxPackedSize*85/100:
			p.report(finding{
				at: largestManifest(p), severity: Warning, message: size + ", near OLM's size limit of 1048576",
				effect: "a little more, and the bundle cannot be unpacked", help: shrink, on: target.CompressedBundles.On,
			})
		}
		if raw := p.RawSize(); raw > bundle.MaxPackedSize {
			p.report(finding{
				at: largestManifest(p), on: isUncompressed, effect: fails, identity: "uncompressed",
				message: fmt.Sprintf("the bundle's manifests take %d bytes, above the size limit of 1048576 on OLM that does not compress them", raw),
				help:    "support only OpenShift 4.9 and OLM 0.19.0 or later, or " + shrink,
			})
		}
	},
}

func largestManifest(p *pass) source.Place {
	return slices.MaxFunc(p.Manifests, func(a, b *bundle.File) int { return len(a.Text) - len(b.Text) }).At(0)
}

var notInConfigMapKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^-A-Za-z0-9_.]`) })

var bundleFileCollision = rule{
	id: "bundle-file-collision", severity: Error, needs: needsFiles,
	summary: "Two manifests have file names that classic OLM cannot tell apart.",
	explain: `Classic OLM stores each manifest in a ConfigMap under its file name, with every character other than letters, digits,
´-´, ´_´ and ´.´ turned into ´-´. Of two files with one key, the later overwrites the earlier, and nothing says so.`,
	check: func(p *pass) {
		byKey := map[string]*bundle.File{}
		for _, file := range p.Manifests {
			key := notInConfigMapKey().ReplaceAllString(file.Name, "-")
			if earlier := byKey[key]; earlier != nil {
				p.report(finding{
					at: file.At(0), on: target.ClassicOLM.On,
					message: fmt.Sprintf("the manifests %q and %q both get the ConfigMap key %q", earlier.Name, file.Name, key),
					effect:  "one overwrites the other when OLM unpacks the bundle, and its object is never created",
					help:    "rename one of the files",
				})
			}
			byKey[key] = file
		}
	},
}
