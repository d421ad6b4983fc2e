package checks

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/olmlint/olmlint/internal/config"
	"github.com/olmlint/olmlint/internal/target"
)

// settings are the options and one config, put together.
type settings struct {
	// targets is empty if each bundle's own claims decide.
	targets []target.Target
	rules   []*rule
	// severities holds those that the config replaces.
	severities     map[*rule]Severity
	ignores        []config.Ignore
	certificates   []config.Certificate
	optionalValues map[string]string
}

// settingsFinder gives each bundle its settings, reading each config once.
type settingsFinder struct {
	options Options
	targets []target.Target
	// byConfig is keyed by the config's absolute path.
	byConfig map[string]*settings
}

func newSettingsFinder(options Options) (*settingsFinder, error) {
	for _, pattern := range slices.Concat(options.Enable, options.Disable) {
		if err := config.CheckRulePattern(pattern, ruleIDs()); err != nil {
			return nil, err
		}
	}
	targets, err := target.Parse(options.Targets...)
	return &settingsFinder{options, targets, map[string]*settings{}}, err
}

// find takes the directory of a bundle or catalog, or "" for an image.
func (f *settingsFinder) find(dir string) (*settings, error) {
	path := f.options.Config
	if path == "" {
		path = config.Find(cmp.Or(dir, "."))
	}
	key, err := filepath.Abs(path)
	if err != nil || f.byConfig[key] != nil {
		return f.byConfig[key], err
	}
	loaded := &config.Config{}
	if path != "" {
		if loaded, err = config.Load(path, ruleIDs()); err != nil {
			return nil, err
		}
	}
	f.byConfig[key] = f.combine(loaded)
	return f.byConfig[key], nil
}

func (f *settingsFinder) combine(c *config.Config) *settings {
	s := &settings{
		targets: f.targets, severities: map[*rule]Severity{},
		ignores: c.Ignores, certificates: c.Certificates, optionalValues: f.options.OptionalValues,
	}
	if len(s.targets) == 0 {
		s.targets = c.Targets
	}
	for _, r := range allRules() {
		matches := func(pattern string) bool { return config.Matches(pattern, r.id) }
		on := !r.optIn
		for _, setting := range c.Rules {
			if matches(setting.Pattern) {
				on, s.severities[r] = setting.On, Severity(setting.Severity)
			}
		}
		if (on || slices.ContainsFunc(f.options.Enable, matches)) && !slices.ContainsFunc(f.options.Disable, matches) {
			s.rules = append(s.rules, r)
		}
	}
	return s
}

func (s *settings) runs(r *rule) bool { return slices.Contains(s.rules, r) }
