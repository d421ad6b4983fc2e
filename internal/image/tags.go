package image

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/xrash/smetrics"
)

const (
	nearestTagsShown = 5
	allTagsShown     = 20
)

// findTag picks want from the tags of a layout or an archive. Tools store either "v1" or
// "host/name:v1", so a bare tag also finds the one full name that ends in it.
func findTag(tags []string, want string) (string, error) {
	if slices.Contains(tags, want) {
		return want, nil
	}
	matches := slices.DeleteFunc(distinct(tags), func(tag string) bool {
		return !strings.HasSuffix(tag, ":"+want) && !sameName(tag, want)
	})
	switch len(matches) {
	case 0:
		return "", missingTag(want, tags)
	case 1:
		return matches[0], nil
	}
	return "", severalImages(matches)
}

// sameName sees through the defaults that Docker leaves out and Podman spells out.
func sameName(a, b string) bool {
	first, errA := name.NewTag(a)
	second, errB := name.NewTag(b)
	return errA == nil && errB == nil && first.Name() == second.Name()
}

func missingTag(want string, tags []string) error {
	tags = distinct(tags)
	if len(tags) == 0 {
		return fmt.Errorf("no image has the tag %q", want)
	}
	distance := make(map[string]int, len(tags))
	for _, tag := range tags {
		distance[tag] = smetrics.WagnerFischer(want, tag, 1, 1, 1)
	}
	slices.SortStableFunc(tags, func(a, b string) int { return cmp.Compare(distance[a], distance[b]) })
	return fmt.Errorf("no image has the tag %q; the nearest tags are: %s",
		want, strings.Join(tags[:min(len(tags), nearestTagsShown)], ", "))
}

func severalImages(tags []string) error {
	tags = distinct(tags)
	if len(tags) == 0 {
		return errors.New("it holds several images and none has a tag: save the one to check by itself")
	}
	if more := len(tags) - allTagsShown; more > 0 {
		tags = append(tags[:allTagsShown], fmt.Sprintf("and %d more", more))
	}
	return fmt.Errorf("it holds several images; choose one by adding :TAG, from: %s", strings.Join(tags, ", "))
}

// distinct returns a sorted copy without repeats or empty tags.
func distinct(tags []string) []string {
	sorted := slices.Compact(slices.Sorted(slices.Values(tags)))
	return slices.DeleteFunc(sorted, func(tag string) bool { return tag == "" })
}
