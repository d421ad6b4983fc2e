package checks

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/source"
)

var (
	quotedName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\]|\\.)*"`) })
	// passingMark matches what changes with a release or a new order: an image's tag, a digest, a version, an index.
	passingMark = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(/[\w.-]+):\w[\w.-]*|(?:@sha256:)?[0-9a-f]{64}|\d+\.\d+\.\d+(?:[-+][0-9A-Za-z.+-]+)?|\[\d+\]`)
	})
)

// setFingerprints identifies each fault by its rule, its object, its path within that object and the names that its message
// quotes. Baselines hold the results, so any change here needs a new baseline format. Rewording a message is no change.
func setFingerprints(packageName string, faults []*fault) {
	// Faults that are alike are numbered, the most severe first, so that a new order does not swap their severities.
	seen, bySeverity := map[string]int{}, func(a, b *fault) int { return b.severity.rank() - a.severity.rank() }
	for _, f := range slices.SortedStableFunc(slices.Values(faults), bySeverity) {
		names := quotedName().FindAllString(f.message, -1)
		for i, name := range names {
			names[i] = lasting(name)
		}
		slices.Sort(names)
		essence := fmt.Sprintf("%q", []string{f.rule.id, packageName, lasting(manifestOf(f.at)), lasting(f.at.Path()), lasting(f.identity), fmt.Sprint(slices.Compact(names))})
		sum := sha256.Sum256(fmt.Append(nil, essence, seen[essence]))
		f.fingerprint = fmt.Sprintf("%x", sum[:12])
		seen[essence]++
	}
}

func lasting(text string) string {
	if !strings.ContainsAny(text, "0123456789:") {
		return text
	}
	return passingMark().ReplaceAllString(text, "$1")
}

// manifestOf is KIND/NAME of the object that holds a place, or else the name of the bundle's file.
// A CSV has no name here, as it gets a new one with each release.
func manifestOf(at source.Place) string {
	root := rootOf(at)
	switch kind := root.Key("kind").Text(); {
	case kind == bundle.CSVKind:
		return kind
	case kind != "":
		return kind + "/" + root.Field("metadata", "name").Text()
	case root.File == nil || !slices.Contains([]string{bundle.ManifestsDir, bundle.MetadataDir}, path.Base(path.Dir(root.File.Path))):
		return ""
	}
	name := path.Base(root.File.Path)
	if strings.Contains(name, strings.ToLower(bundle.CSVKind)) {
		return bundle.CSVKind
	}
	return strings.TrimSuffix(name, path.Ext(name))
}

func rootOf(at source.Place) source.Place {
	for at.Parent().File != nil {
		at = at.Parent()
	}
	return at
}

// holderKinds names the items of those lists in the CSV that users think of as objects.
var holderKinds = map[string]string{"deployments": "Deployment", "containers": "Container", "initContainers": "Container", "webhookdefinitions": "Webhook"}

// holdersOf lists KIND/NAME of each thing that holds a place, as the config's ignore entries name them.
func holdersOf(at source.Place) []string {
	root := rootOf(at)
	holders := []string{root.Key("kind").Text() + "/" + root.Field("metadata", "name").Text()}
	for ; at.File != nil; at = at.Parent() {
		if kind := holderKinds[at.Parent().Name]; kind != "" {
			holders = append(holders, kind+"/"+cmp.Or(at.Field("name").Text(), at.Field("generateName").Text()))
		}
	}
	return holders
}
