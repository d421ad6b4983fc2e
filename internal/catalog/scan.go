package catalog

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/operator-framework/operator-registry/alpha/declcfg"
	"github.com/operator-framework/operator-registry/alpha/property"

	"github.com/olmlint/olmlint/internal/source"
)

// record is what the index keeps of a document. Its strings are copies, so that they do not keep the text alive.
type record struct {
	at                extent
	schema, pkg, name string
	// Each of the rest belongs to one schema.
	defaultChannel string
	entries        []declcfg.ChannelEntry
	version        string
}

// fileScan reads the records of one file, up to its first error.
type fileScan struct {
	file *file
	word string

	records []record
	err     error
	// isCatalog is set once a document looks like part of a catalog, even if it is broken.
	isCatalog bool
}

// schemaLine matches at the top level of YAML, and anywhere in JSON.
var schemaLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(^schema|"schema") *: *["']?olm\.(package|channel|bundle)\b`)
})

func (s *fileScan) run(ctx context.Context) {
	s.err = eachDocument(s.file, func(at extent, text []byte) error {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if s.word != "" && s.isCatalog && looksWhole(text) && !hasWord(text, s.word) {
			return nil
		}
		root, err := at.parse(text)
		if err == nil && root.Exists() {
			err = s.add(at, root)
		}
		s.isCatalog = s.isCatalog || err != nil && schemaLine().Match(text)
		return err
	})
}

// looksWhole is a cheap test that a document was not cut short. In YAML, opm writes the schema last.
func looksWhole(text []byte) bool {
	if isJSON(text) {
		return objectLength(text) == len(text) && text[len(text)-1] == '}'
	}
	return bytes.HasPrefix(text, []byte("schema:")) || bytes.Contains(text, []byte("\nschema:"))
}

// hasWord does not count a match within a longer name, or within base64.
func hasWord(text []byte, word string) bool {
	const delimiters = " \t\r\n\"':,{}"
	for end := 0; ; {
		i := bytes.Index(text[end:], []byte(word))
		if i < 0 {
			return false
		}
		start := end + i
		end = start + len(word)
		opens := start == 0 || strings.IndexByte(delimiters, text[start-1]) >= 0
		if opens && (end == len(text) || strings.IndexByte(delimiters, text[end]) >= 0) {
			return true
		}
	}
}

func (s *fileScan) add(at extent, root source.Place) (err error) {
	r := record{at: at, schema: textOf(root, "schema"), pkg: textOf(root, "package"), name: textOf(root, "name")}
	switch r.schema {
	case "":
		return fmt.Errorf("%s: the document has no schema, so it is cut short or no catalog object", at)
	case declcfg.SchemaPackage:
		r.pkg, r.defaultChannel = r.name, textOf(root, "defaultChannel")
	case declcfg.SchemaChannel:
		r.entries, err = channelEntries(root.Field("entries"))
	case declcfg.SchemaBundle:
		version, missing := versionOf(root)
		r.version, err = strings.Clone(version.Text()), missing
	default:
		return nil
	}
	s.isCatalog = true
	if r.name == "" || r.pkg == "" {
		return fmt.Errorf("%s: the %s lacks its name or its package", at, r.schema)
	}
	s.records = append(s.records, r)
	return err
}

func textOf(at source.Place, field string) string { return strings.Clone(at.Field(field).Text()) }

func channelEntries(list source.Place) ([]declcfg.ChannelEntry, error) {
	var entries []declcfg.ChannelEntry
	for item := range list.Items() {
		entry := declcfg.ChannelEntry{Name: textOf(item, "name"), Replaces: textOf(item, "replaces"), SkipRange: textOf(item, "skipRange")}
		if entry.Name == "" {
			return nil, item.Errorf("the channel's entry has no name")
		}
		for skip := range item.Field("skips").Items() {
			entry.Skips = append(entry.Skips, strings.Clone(skip.Text()))
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// versionOf finds the version of an olm.bundle.
func versionOf(root source.Place) (source.Place, error) {
	found := propertiesOf(root, property.TypePackage)
	if len(found) != 1 || found[0].Field("value", "version").Text() == "" {
		name := root.Field("name")
		return source.Place{}, name.Errorf("bundle %q needs exactly one %s property, with a version", name.Text(), property.TypePackage)
	}
	return found[0].Field("value", "version"), nil
}

func propertiesOf(root source.Place, kind string) []source.Place {
	return slices.DeleteFunc(slices.Collect(root.Field("properties").Items()), func(p source.Place) bool { return p.Field("type").Text() != kind })
}
