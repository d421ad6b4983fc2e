// Package config reads .olmlint.yaml.
package config

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/olmlint/olmlint/internal/decode"
	"github.com/olmlint/olmlint/internal/nearest"
	"github.com/olmlint/olmlint/internal/schemacheck"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

// FileName is the name under which a config is found.
const FileName = ".olmlint.yaml"

const formatVersion = 1

// Config is a project's settings. The zero Config changes nothing.
type Config struct {
	Targets []target.Target
	// Rules are in the file's order; a later one wins.
	Rules        []RuleSetting
	Ignores      []Ignore
	Certificates []Certificate
}

// RuleSetting turns the rules that match a pattern on or off.
type RuleSetting struct {
	Pattern string
	On      bool
	// Severity replaces that of each finding, unless it is empty.
	Severity string
}

// Certificate says where a container reads its serving certificate. Only Dir is always set.
type Certificate struct {
	Deployment string `json:"deployment"`
	Container  string `json:"container"`
	Dir        string `json:"dir"`
	CertName   string `json:"certName"`
	KeyName    string `json:"keyName"`
}

// Find returns the path of the nearest config in dir or above it, or "". The path is relative if dir is.
func Find(dir string) string {
	for absolute, err := filepath.Abs(dir); err == nil; absolute, dir = filepath.Dir(absolute), filepath.Join(dir, "..") {
		if _, err := os.Lstat(filepath.Join(dir, FileName)); err == nil {
			return filepath.Join(dir, FileName)
		}
		if filepath.Dir(absolute) == absolute {
			break
		}
	}
	return ""
}

var checkSchema = schemacheck.Checker("config.schema.json")

// Load reads a config whose rules must be among ruleIDs. An error starts with the file and line.
func Load(file string, ruleIDs []string) (*Config, error) {
	root, err := schemacheck.ReadStored(file, formatVersion, checkSchema)
	if err != nil {
		return nil, err
	}
	config := &Config{}
	decode.Into(root.Key("certificates"), &config.Certificates) // The schema has checked the types.
	for at := range root.Key("targets").Items() {
		targets, err := target.Parse(at.Text())
		if err != nil {
			return nil, at.Errorf("%w", err)
		}
		config.Targets = append(config.Targets, slices.DeleteFunc(targets, func(t target.Target) bool { return slices.Contains(config.Targets, t) })...)
	}
	for at := range root.Key("rules").Entries() {
		if err := CheckRulePattern(at.Name, ruleIDs); err != nil {
			return nil, at.AtKey().Errorf("%w", err)
		}
		config.Rules = append(config.Rules, ruleSetting(at))
	}
	for at := range root.Key("ignore").Items() {
		ignore, err := newIgnore(at, file, ruleIDs)
		if err != nil {
			return nil, err
		}
		config.Ignores = append(config.Ignores, ignore)
	}
	return config, nil
}

func ruleSetting(at source.Place) RuleSetting {
	switch at.Text() {
	case "off", "false":
		return RuleSetting{Pattern: at.Name}
	case "on", "true":
		return RuleSetting{Pattern: at.Name, On: true}
	}
	return RuleSetting{Pattern: at.Name, On: true, Severity: at.Text()}
}

// Matches reports whether a name fits a glob such as psa-*. A malformed glob fits nothing.
func Matches(pattern, name string) bool {
	matched, _ := path.Match(pattern, name)
	return matched
}

// CheckRulePattern refuses a rule id or glob that matches no rule.
func CheckRulePattern(pattern string, ruleIDs []string) error {
	if slices.ContainsFunc(ruleIDs, func(id string) bool { return Matches(pattern, id) }) {
		return nil
	}
	return fmt.Errorf("no rule is called %q%s", pattern, nearest.Hint(pattern, ruleIDs))
}
