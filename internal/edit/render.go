package edit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/olmlint/olmlint/internal/source"
)

// renderBlock writes a list or map as lines of YAML.
func renderBlock(n *source.Node) []string {
	var lines []string
	if n.Kind == source.List {
		for i := range n.Children {
			lines = append(lines, "- "+renderInline(&n.Children[i], false))
		}
		return lines
	}
	for pair := range slices.Chunk(n.Children, 2) {
		key, value := renderInline(&pair[0], false)+":", &pair[1]
		if len(value.Children) == 0 {
			lines = append(lines, key+" "+renderInline(value, false))
			continue
		}
		indent := map[source.Kind]string{source.Map: "  "}[value.Kind] // Kubernetes' tools do not indent a list.
		lines = append(lines, key)
		for _, line := range renderBlock(value) {
			lines = append(lines, indent+line)
		}
	}
	return lines
}

// renderInline writes a value on one line, as JSON or as YAML.
func renderInline(n *source.Node, asJSON bool) string {
	var parts []string
	for i := range n.Children {
		if part := renderInline(&n.Children[i], asJSON); n.Kind == source.Map && i%2 == 1 {
			parts[len(parts)-1] += ": " + part
		} else {
			parts = append(parts, part)
		}
	}
	switch {
	case n.Kind == source.Map:
		return "{" + strings.Join(parts, ", ") + "}"
	case n.Kind == source.List:
		return "[" + strings.Join(parts, ", ") + "]"
	case n.Kind != source.String:
		return string(n.AppendJSON(nil))
	case asJSON:
		return renderString(n.Value, source.DoubleQuoted)
	}
	return renderString(n.Value, source.Plain)
}

// renderString writes a string in the wanted style, or in quotes where that style would change its meaning.
func renderString(value string, style source.Style) string {
	if style != source.DoubleQuoted && !strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' }) {
		if style != source.SingleQuoted && isPlain(value) {
			return value
		}
		return "'" + strings.ReplaceAll(value, "'", "''") + "'"
	}
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // A string always encodes.
	return rawOnlyInJSON.ReplaceAllStringFunc(strings.TrimSuffix(quoted.String(), "\n"), func(character string) string {
		return fmt.Sprintf(`\u%04x`, []rune(character)[0])
	})
}

// rawOnlyInJSON matches what JSON leaves unescaped, but YAML refuses or reads as something else.
var rawOnlyInJSON = regexp.MustCompile(`[\x7f-\x{9f}\x{feff}\x{fffe}\x{ffff}]`)

// isPlain asks the parser whether the bare text is read as that string, as a key and as a value, also within brackets.
func isPlain(value string) bool {
	root, want := source.Parse(value + ": " + value + "\n\"\": [" + value + "]")[0].Root, source.StringOf(value)
	expected := source.MapOf(value, want).With("", source.ListOf(want))
	return root != nil && bytes.Equal(root.AppendJSON(nil), expected.AppendJSON(nil))
}
