package config

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var ruleIDs = []string{"psa-level-undeclared", "practice-csv-name", "webhook-port-mismatch"}

// load writes a config into a new current directory, and reads it.
func load(t *testing.T, text string) (*Config, error) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile(FileName, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return Load(FileName, ruleIDs)
}

func TestErrorsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"vresion: 1":                                       `:1:1: unknown key "vresion"; did you mean "version"?`,
		"targets: []":                                      `:1:1: missing properties: 'version'`,
		"version: 2\nnovel: 1":                             ":1:10: format version 2 needs a newer olmlint",
		`version: "1"`:                                     ":1:10: version must be a number without quotes",
		"version: 1\ntargets: olmv1":                       ":2:10: targets: expected array",
		"version: 1\ntargets:\n- openshift:4.99":           `:3:3: target "openshift:4.99"`,
		"version: 1\nrules:\n  psa-level-undeclard: off":   `:3:3: no rule is called "psa-level-undeclard"; did you mean "psa-level-undeclared"?`,
		"version: 1\nrules:\n  psa-*: fatal":               ":3:10: rules.psa-*: value must be one of",
		"version: 1\nignore:\n- rule: psa-*":               ":3:3: ignore[0]: missing properties: 'reason'",
		"version: 1\nignore:\n- reason: r":                 ":3:3: ignore[0]: it has too few keys; add one of object, path, rule",
		"version: 1\nignore:\n- reason: r\n  rules: x":     `:4:3: unknown key "rules"; did you mean "rule"?`,
		"version: 1\nignore:\n- reason: r\n  rule: x":      `:4:9: no rule is called "x"`,
		"version: 1\nignore:\n- reason: r\n  object: '[a'": `:4:11: "[a" is no valid glob`,
		"version: 1\ncertificates:\n- dir: certs":          ":3:8: certificates[0].dir: does not match",
		"version: 1\nrules: {}\nrules: {}":                 `:3:1: key "rules" is there twice`,
		"version: 1\n---\nrules: {}":                       ":3:1: a second document",
		"version: 1\nrules:\n\tpsa-*: off":                 ":3:2: found character that cannot start any token (YAML does not allow a tab",
	} {
		if _, err := load(t, text); err == nil || !strings.HasPrefix(err.Error(), FileName+want) {
			t.Errorf("%.80q gives %v, want %s", text, err, want)
		}
	}
}

func TestTheStarterIsValidWithEveryExampleInUse(t *testing.T) {
	for _, text := range []string{Starter, "", "# c\n---\nversion: 1\nrules:\n"} {
		if c, err := load(t, text); err != nil || len(c.Targets)+len(c.Rules)+len(c.Ignores)+len(c.Certificates) > 0 {
			t.Errorf("%q gives %+v, %v", text, c, err)
		}
	}
	c, err := load(t, regexp.MustCompile(`(?m)^# ([a-z -])`).ReplaceAllString(Starter, "$1"))
	if err != nil {
		t.Fatal(err)
	}
	want := "6 [{psa-level-undeclared true error} {practice-* true }] 1 [{controller-manager  /apiserver.local.config/certificates apiserver.crt apiserver.key}]"
	if got := fmt.Sprint(len(c.Targets), c.Rules, len(c.Ignores), c.Certificates); got != want {
		t.Errorf("got %s", got)
	}
}

func TestWhatAnIgnoreEntryCovers(t *testing.T) {
	for keys, want := range map[string]bool{
		"rule: webhook-*": true, "rule: psa-*": false, "rule: psa-*, path: bundle": false,
		"path: bundle": true, "path: ./bundle/": true, "path: '*.yaml'": true, "path: '**/manifests/*'": true, "path: ./manifests": false, "path: other": false,
		"path: .": true, "path: ./": true,
		"object: manager": true, "object: Container/man*": true, "object: container/manager": true, "object: Deployment/manager": false,
	} {
		c, err := load(t, "version: 1\nignore:\n- {reason: r, "+keys+"}")
		if err != nil {
			t.Fatal(err)
		}
		absolute, _ := filepath.Abs("bundle/manifests/csv.yaml")
		for _, file := range []string{"bundle/manifests/csv.yaml", absolute} {
			if got := c.Ignores[0].Covers("webhook-port-mismatch", file, []string{"Deployment/widget", "Container/manager"}); got != want {
				t.Errorf("%s covers %s: %t", keys, file, got)
			}
		}
	}
}

func TestFindLooksUpward(t *testing.T) {
	if _, err := load(t, ""); err != nil || os.MkdirAll("a/b", 0o755) != nil {
		t.Fatal(err)
	}
	if got := Find("a/b"); got != FileName {
		t.Errorf("from above: %q", got)
	}
	t.Chdir("a")
	if got := Find("b"); got != filepath.Join("..", FileName) {
		t.Errorf("from below: %q", got)
	}
}
