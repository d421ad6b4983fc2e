package config

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/olmlint/olmlint/internal/source"
)

// Ignore is one entry of the config's ignore list.
type Ignore struct {
	At source.Place
	// Rule is an id or a glob.
	Rule   string
	object string
	path   gitignore.Pattern
	// dir is the config's own directory, to which path is relative.
	dir string
}

func newIgnore(at source.Place, file string, ruleIDs []string) (Ignore, error) {
	ignore := Ignore{At: at, Rule: "*", object: at.Key("object").Text()}
	if rule := at.Key("rule"); rule.Exists() {
		if err := CheckRulePattern(rule.Text(), ruleIDs); err != nil {
			return ignore, rule.Errorf("%w", err)
		}
		ignore.Rule = rule.Text()
	}
	if _, err := path.Match(ignore.object, ""); err != nil {
		return ignore, at.Key("object").Errorf("%q is no valid glob", ignore.object)
	}
	if written := at.Key("path").Text(); path.Clean(written) != "." {
		pattern, isRelative := strings.CutPrefix(written, "./")
		if isRelative {
			pattern = "/" + pattern
		}
		ignore.path = gitignore.ParsePattern(pattern, nil)
	}
	dir, err := filepath.Abs(filepath.Dir(file))
	ignore.dir = dir
	return ignore, err
}

// Covers reports whether the entry ignores a finding of a rule in a file. Each of holders is KIND/NAME of a thing that holds the finding.
func (i *Ignore) Covers(rule, file string, holders []string) bool {
	return Matches(i.Rule, rule) && i.CoversFile(file) && MatchesObject(i.object, holders)
}

// MatchesObject reports whether a glob for NAME or KIND/NAME fits one of holders. An empty glob fits all.
// KIND may be in lower case, as for kubectl.
func MatchesObject(pattern string, holders []string) bool {
	return pattern == "" || slices.ContainsFunc(holders, func(holder string) bool {
		_, name, _ := strings.Cut(holder, "/")
		return Matches(strings.ToLower(pattern), strings.ToLower(holder)) || Matches(pattern, name)
	})
}

// CoversFile reports whether the entry's path, if it has one, includes a file.
func (i *Ignore) CoversFile(file string) bool {
	if i.path == nil {
		return true
	}
	absolute, err := filepath.Abs(filepath.FromSlash(file))
	if err != nil {
		return false
	}
	relative, err := filepath.Rel(i.dir, absolute)
	return err == nil && i.path.Match(strings.Split(filepath.ToSlash(relative), "/"), false) == gitignore.Exclude
}
