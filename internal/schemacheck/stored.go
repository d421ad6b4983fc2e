package schemacheck

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/olmlint/olmlint/internal/source"
)

// ReadStored reads a file that users keep, such as the config: one document, with a format version up to newest,
// that passes check. For a file with nothing in it, the result is missing. Errors start with the file and line.
func ReadStored(path string, newest int, check func(source.Place) []Violation) (source.Place, error) {
	data, err := source.ReadFile(os.DirFS(filepath.Dir(path)), filepath.Base(path))
	if err != nil {
		return source.Place{}, fmt.Errorf("%s: %w", path, err)
	}
	root, err := onlyDocument(source.NewFile(filepath.ToSlash(path), data))
	if err != nil || !root.Exists() {
		return root, err
	}
	if version, _ := strconv.Atoi(root.Key("version").Text()); version > newest {
		return root, root.Key("version").Errorf("format version %d needs a newer olmlint; this one reads up to %d", version, newest)
	}
	if version := root.Key("version"); version.Kind() == source.String {
		return root, version.Errorf("version must be a number without quotes, such as %d", newest)
	}
	violations := check(root)
	if len(violations) == 0 {
		return root, nil
	}
	// A misspelt key also leaves a required one missing, and that leaves too few; name the cause.
	rank := map[string]int{"additionalProperties": -1, "minProperties": 1}
	first := slices.MinFunc(violations, func(a, b Violation) int { return rank[a.Keyword] - rank[b.Keyword] })
	if path := first.At.Path(); path != "" && first.Keyword != "additionalProperties" {
		return root, first.At.Errorf("%s: %s", path, first.Message)
	}
	return root, first.At.Errorf("%s", first.Message)
}

func onlyDocument(file *source.File) (source.Place, error) {
	root := file.Root(nil)
	for _, document := range source.Parse(file.Text) {
		switch {
		case document.Error != nil:
			return root, file.At(document.Error.Offset).Errorf("%s", document.Error.Reason)
		case document.Root == nil:
		case root.Exists():
			return root, file.Root(document.Root).Errorf("a second document follows the first; join them")
		case document.Lost != 0:
			return root, file.At(document.Lost).Errorf("text follows the end of the document")
		case len(document.Duplicates) > 0:
			key := &document.Duplicates[0].Later
			return root, file.Root(key).Errorf("key %q is there twice", key.Value)
		default:
			root = file.Root(document.Root)
		}
	}
	return root, nil
}
