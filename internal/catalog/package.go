package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/operator-framework/operator-registry/alpha/declcfg"
	"github.com/operator-framework/operator-registry/alpha/model"

	"github.com/olmlint/olmlint/internal/nearest"
)

// Package is the index of one package.
type Package struct {
	Name    string
	Entries []*Entry

	// declaration is nil where there are only bundles, as in what opm renders from a bundle.
	declaration *record
	channels    map[string]record
}

// Entry is one olm.bundle, not loaded yet.
type Entry struct {
	Package, Name, Version string
	// Channels has the entry's upgrade edges in each channel that lists it.
	Channels map[string]declcfg.ChannelEntry

	at extent
}

// Head names the head of a channel, or of the default channel. It is empty for a package that has only bundles.
func (p *Package) Head(channelName string) (string, error) {
	if p.declaration == nil {
		return "", nil
	}
	channelName = cmp.Or(channelName, p.declaration.defaultChannel)
	channel, found := p.channels[channelName]
	if !found {
		hint := nearest.Hint(channelName, slices.Collect(maps.Keys(p.channels)))
		return "", fmt.Errorf("%s: the default channel %q of package %q is not in the catalog%s", p.declaration.at, channelName, p.Name, hint)
	}
	graph := model.Channel{Bundles: map[string]*model.Bundle{}}
	for _, entry := range channel.entries {
		graph.Bundles[entry.Name] = &model.Bundle{Name: entry.Name, Replaces: entry.Replaces, Skips: entry.Skips}
	}
	head, err := graph.Head()
	if err != nil {
		return "", fmt.Errorf("%s: channel %q of package %q: %w", channel.at, channelName, p.Name, err)
	}
	return head.Name, nil
}

func assemble(records []record) ([]*Package, error) {
	byPackage := map[string][]record{}
	seen := map[[3]string]extent{}
	for _, r := range records {
		key := [3]string{r.schema, r.pkg, r.name}
		if first, repeated := seen[key]; repeated {
			return nil, fmt.Errorf("%s: %s %q is also at %s; if these are two catalogs, name each as an input", r.at, r.schema, r.name, first)
		}
		seen[key], byPackage[r.pkg] = r.at, append(byPackage[r.pkg], r)
	}
	var packages []*Package
	for _, name := range slices.Sorted(maps.Keys(byPackage)) {
		p, err := newPackage(name, byPackage[name])
		if err != nil {
			return nil, err
		}
		packages = append(packages, p)
	}
	return packages, nil
}

// newPackage refuses a package with a part missing, which is how a file that was cut between two documents shows.
func newPackage(name string, records []record) (*Package, error) {
	p := &Package{Name: name, channels: map[string]record{}}
	entries := map[string]*Entry{}
	var channels []record
	for _, r := range records {
		switch r.schema {
		case declcfg.SchemaPackage:
			p.declaration = &r
		case declcfg.SchemaChannel:
			p.channels[r.name], channels = r, append(channels, r)
		default:
			entries[r.name] = &Entry{Package: name, Name: r.name, Version: r.version, Channels: map[string]declcfg.ChannelEntry{}, at: r.at}
			p.Entries = append(p.Entries, entries[r.name])
		}
	}
	for _, channel := range channels {
		if p.declaration == nil {
			return nil, fmt.Errorf("%s: channel %q belongs to package %q, which has no %s", channel.at, channel.name, name, declcfg.SchemaPackage)
		}
		for _, listed := range channel.entries {
			if entries[listed.Name] == nil {
				return nil, fmt.Errorf("%s: channel %q lists %q, which has no %s; the catalog may be cut short", channel.at, channel.name, listed.Name, declcfg.SchemaBundle)
			}
			entries[listed.Name].Channels[channel.name] = listed
		}
	}
	if len(p.Entries) == 0 {
		return nil, fmt.Errorf("%s: package %q has no %s; the catalog may be cut short", records[0].at, name, declcfg.SchemaBundle)
	}
	return p, nil
}
