package namespace

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestExport(t *testing.T) {
	const a, b = `{"kind": "Namespace", "metadata": {"name": "a"}}`, `{"kind": "Namespace", "metadata": {"name": "b"}}`
	const asYAML = "kind: Namespace\r\nmetadata:\r\n  name: a\r\n"
	asUTF16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(asYAML)
	for name, c := range map[string]struct{ text, suggested, want string }{
		"the only one":      {a, "b", "a"},
		"byte order mark":   {"\ufeff" + asYAML, "", "a"},
		"UTF-16":            {asUTF16, "", "a"},
		"List":              {`{"kind": "List", "items": [` + a + `, {"kind": "Pod"}, ` + b + `]}`, "b", "b"},
		"the server's list": {`{"kind": "NamespaceList", "items": [{"metadata": {"name": "a"}}]}`, "", "a"},
		"documents":         {"# two\n---\n" + a + "\n---\n" + b, "a", "a"},
		"no match":          {a + b, "c", `--live - holds 2 namespaces, and none is named "c"`},
		"empty":             {"", "", "--live - holds no Namespace"},
		"empty List":        {`{"kind": "List", "items": []}`, "", "--live - holds no Namespace"},
		"broken":            {"kind: Namespace\nmetadata: [", "", "--live stdin:2:"},
		"no name":           {"kind: Namespace", "", "--live stdin:1:7: the Namespace has no valid metadata.name"},
		"twice":             {a + "\n" + a, "", `--live stdin:2:44: the export holds namespace "a" twice`},
		"labels as a list":  {asYAML + "  labels: [x]", "", "--live stdin:4:3: metadata.labels is a list"},
	} {
		export, err := ReadExport("-", strings.NewReader(c.text))
		var live *Live
		if err == nil {
			live, err = export.Choose(c.suggested)
		}
		if err != nil && !strings.HasPrefix(err.Error(), c.want) || err == nil && live.Name != c.want {
			t.Errorf("%s: got %v and error %v, want %s", name, live, err, c.want)
		}
	}
}
