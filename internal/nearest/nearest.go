// Package nearest guesses what a misspelt name was meant to be.
package nearest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/xrash/smetrics"
)

// Matches returns up to limit candidates that are close to name, the closest first.
func Matches(name string, candidates []string, limit int) []string {
	const longest = 400 // Nothing longer is a slip of the hand, and the distance is quadratic.
	if len(name) > longest {
		return nil
	}
	distances := map[string]int{}
	var near []string
	for _, candidate := range candidates {
		if _, seen := distances[candidate]; seen || len(candidate) > longest {
			continue
		}
		distance := smetrics.WagnerFischer(strings.ToLower(name), strings.ToLower(candidate), 1, 1, 1)
		if distance <= min(max(len(name)/3, 2), len(name)-1, 4) {
			distances[candidate], near = distance, append(near, candidate)
		}
	}
	slices.SortFunc(near, func(a, b string) int { return cmp.Or(distances[a]-distances[b], cmp.Compare(a, b)) })
	return near[:min(limit, len(near))]
}

// Match returns the closest candidate, or "" if none is close.
func Match(name string, candidates []string) string {
	return strings.Join(Matches(name, candidates, 1), "")
}

// Hint is `; did you mean "x"?`, to end a message with, or "" if no candidate is close.
func Hint(name string, candidates []string) string {
	if match := Match(name, candidates); match != "" {
		return fmt.Sprintf("; did you mean %q?", match)
	}
	return ""
}
