package checks

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"sync"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/source"
)

var (
	quotedName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\]|\\.)*"`) })
	// releaseMark matches what changes with each release: a version or a digest.
	releaseMark = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\d+\.\d+\.\d+(?:[-+][0-9A-Za-z.+-]+)?|[0-9a-f]{64}`)
	})
)

// setFingerprints identifies each fault by its rule, its object, its path within that object and the names that its message
// quotes. Baselines hold the results, so any change here needs a new baseline format. Rewording a message is no change.
func setFingerprints(packageName string, faults []*fault) {
	seen := map[string]int{}
	for _, f := range faults {
		names := quotedName().FindAllString(f.message, -1)
		slices.Sort(names)
		essence := fmt.Sprintf("%q", []string{f.rule.id, packageName, manifestOf(f.at), f.at.Path(), f.identity, fmt.Sprint(slices.Compact(names))})
		essence = releaseMark().ReplaceAllString(essence, "")
		sum := sha256.Sum256(fmt.Append(nil, essence, seen[essence]))
		f.fingerprint = fmt.Sprintf("%x", sum[:12])
		seen[essence]++
	}
}

// manifestOf is KIND/NAME of the object that holds a place. A CSV has no name here, as it gets a new one with each release.
func manifestOf(at source.Place) string {
	root := rootOf(at)
	if kind := root.Key("kind").Text(); kind != bundle.CSVKind {
		return kind + "/" + root.Field("metadata", "name").Text()
	}
	return bundle.CSVKind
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
