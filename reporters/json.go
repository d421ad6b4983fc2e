package reporters

import (
	"bytes"
	"encoding/json"

	"github.com/olmlint/olmlint/checks"
)

// schemaVersion changes only when a field goes or changes its meaning.
const schemaVersion = 1

type jsonHeader struct {
	SchemaVersion int      `json:"schemaVersion"`
	Tool          jsonTool `json:"tool"`
}

type jsonTool struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

func newJSONHeader(options Options) jsonHeader {
	return jsonHeader{schemaVersion, jsonTool{toolName, options.Version}}
}

func jsonReport(report *checks.Report, options Options) ([]byte, error) {
	return encodeJSON(struct {
		jsonHeader
		Bundles  []checks.Bundle  `json:"bundles"`
		Findings []checks.Finding `json:"findings"`
		Summary  checks.Summary   `json:"summary"`
	}{newJSONHeader(options), mapped(report.Bundles, jsonBundle), mapped(report.Findings, jsonFinding), report.Summary}, "  ")
}

func jsonBundle(b checks.Bundle) checks.Bundle {
	b.Targets, b.Skipped = orEmpty(b.Targets), orEmpty(b.Skipped)
	if b.PodSecurity == nil {
		b.PodSecurity = map[string]string{}
	}
	return b
}

func jsonFinding(f checks.Finding) checks.Finding {
	f.Location = complete(f.Location)
	f.Targets = orEmpty(f.Targets)
	f.Related = mapped(f.Related, func(r checks.Related) checks.Related {
		r.Location = complete(r.Location)
		return r
	})
	if f.Fix != nil {
		fix := *f.Fix
		fix.Edits = mapped(fix.Edits, func(e checks.Edit) checks.Edit {
			e.Location = complete(e.Location)
			return e
		})
		f.Fix = &fix
	}
	return f
}

func jsonMatrices(matrices []checks.Matrix, options Options) ([]byte, error) {
	return encodeJSON(struct {
		jsonHeader
		Bundles []checks.Matrix `json:"bundles"`
	}{newJSONHeader(options), mapped(matrices, jsonMatrix)}, "  ")
}

func jsonMatrix(m checks.Matrix) checks.Matrix {
	m.Skipped = orEmpty(m.Skipped)
	m.Rows = mapped(m.Rows, func(row checks.MatrixRow) checks.MatrixRow {
		row.Targets = orEmpty(row.Targets)
		return row
	})
	return m
}

func jsonRules(rules []checks.Rule, options Options) ([]byte, error) {
	return encodeJSON(struct {
		jsonHeader
		Rules []checks.Rule `json:"rules"`
	}{newJSONHeader(options), orEmpty(rules)}, "  ")
}

func encodeJSON[T any](document T, indent string) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(document); err != nil {
		return nil, err
	}
	// JSON is printed to CI logs too, where these start a command. They can only be inside
	// a string, so the escape changes no value.
	data := out.Bytes()
	for _, marker := range []string{"##", "##vso"} {
		if command := []byte(marker + "["); bytes.Contains(data, command) {
			data = bytes.ReplaceAll(data, command, []byte(marker+`\u005b`))
		}
	}
	return data, nil
}
