package reporters

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/olmlint/olmlint/checks"
)

// position is FILE:LINE:COLUMN, the form that editors and terminals follow.
func position(at checks.Location) string {
	at = complete(at)
	return fmt.Sprintf("%s:%d:%d", at.File, at.Line, at.Column)
}

// complete fills in the numbers that a location lacks: other tools refuse a line 0, and an end before the start.
func complete(at checks.Location) checks.Location {
	at.Line, at.Column = max(at.Line, 1), max(at.Column, 1)
	at.EndLine, at.EndColumn = max(at.EndLine, at.Line), max(at.EndColumn, 1)
	if at.EndLine == at.Line {
		at.EndColumn = max(at.EndColumn, at.Column)
	}
	return at
}

// cutImage splits the name of a file in an image, such as oci:dir/manifests/x.yaml, at its scheme.
func cutImage(file string) (scheme, rest string, ok bool) {
	scheme, rest, ok = strings.Cut(file, ":")
	return scheme, rest, ok && (scheme == "docker" || scheme == "oci" || scheme == "docker-archive")
}

// repositoryPath names a file from Root, if it lies below Root.
func (o Options) repositoryPath(file string) string {
	if _, _, inImage := cutImage(file); inImage {
		return file
	}
	full := filepath.FromSlash(file)
	if !filepath.IsAbs(full) {
		full = filepath.Join(o.WorkDir, full)
	}
	if relative, err := filepath.Rel(o.Root, full); o.Root != "" && err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
	}
	return path.Clean(file)
}

// uniqueFingerprints has one value for each finding. A finding's own fingerprint repeats in every version of
// a bundle, and code hosts merge equal ones, so the bundle's path and a count of ties are mixed in.
func uniqueFingerprints(findings []checks.Finding, options Options) []string {
	fingerprints := make([]string, len(findings))
	seen := make(map[string]int, len(findings))
	for i, f := range findings {
		key := strings.Join([]string{options.repositoryPath(f.Bundle), f.Rule, f.Fingerprint}, "\x00")
		sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%d", key, seen[key]))
		seen[key]++
		fingerprints[i] = hex.EncodeToString(sum[:16])
	}
	return fingerprints
}
