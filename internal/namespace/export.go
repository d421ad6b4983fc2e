package namespace

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/olmlint/olmlint/internal/source"
)

// Export is what kubectl get printed about one namespace or several.
type Export struct {
	path   string
	byName map[string]*Live
}

// ReadExport reads a file, or stdin for "-". For an empty path there is no export.
func ReadExport(path string, stdin io.Reader) (*Export, error) {
	if path == "" {
		return nil, nil
	}
	data, err := readFileOrStdin(path, stdin)
	if err != nil {
		return nil, fmt.Errorf("--live %s: %w", path, source.Cause(err))
	}
	e := &Export{path: path, byName: map[string]*Live{}}
	if path == "-" {
		path = "stdin"
	}
	file := source.NewFile(filepath.ToSlash(path), data)
	for _, document := range source.Parse(file.Text) {
		if document.Error != nil {
			return nil, fmt.Errorf("--live %w", file.At(document.Error.Offset).Errorf("%w", document.Error))
		}
		if err := e.collect(file.Root(document.Root), ""); err != nil {
			return nil, fmt.Errorf("--live %w", err)
		}
	}
	if len(e.byName) == 0 {
		return nil, fmt.Errorf("--live %s holds no Namespace; make it with: %s", e.path, exportCommand)
	}
	return e, nil
}

const exportCommand = "kubectl get namespace NAME -o yaml --show-managed-fields"

// readFileOrStdin takes pipes too, as a shell's process substitution gives one.
func readFileOrStdin(path string, stdin io.Reader) ([]byte, error) {
	if path == "-" {
		if stdin == nil {
			return nil, errors.New("there is no standard input")
		}
		return source.ReadAll(stdin)
	}
	file, err := openUnlessDeserted(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return source.ReadAll(file)
}

// writerWait is how long a named pipe may lack a writer. Once it has one, the text may take any time.
const writerWait = time.Second

// openUnlessDeserted gives up on a named pipe that nothing writes to, where os.Open would wait for ever.
func openUnlessDeserted(path string) (*os.File, error) {
	if info, err := os.Stat(path); err != nil || info.Mode().Type() != os.ModeNamedPipe {
		return os.Open(path)
	}
	var file *os.File
	opened := make(chan error, 1)
	go func() {
		var err error
		file, err = os.Open(path)
		opened <- err
	}()
	select {
	case err := <-opened:
		return file, err
	case <-time.After(writerWait):
		return nil, errors.New("nothing writes to this named pipe")
	}
}

// collect passes over other kinds. The items of the server's own NamespaceList have no kind but the implied one.
func (e *Export) collect(at source.Place, implied string) error {
	kind := at.Key("kind").Text()
	if kind == "Namespace" || kind == "" && implied == "Namespace" {
		return e.add(at)
	}
	if itemKind, isList := strings.CutSuffix(kind, "List"); isList {
		for item := range at.Key("items").Items() {
			if err := e.collect(item, itemKind); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *Export) add(at source.Place) error {
	live, metadata := newLive(at), at.Key("metadata")
	switch {
	case !IsName(live.Name):
		return metadata.Key("name").Errorf("the Namespace has no valid metadata.name")
	case e.byName[live.Name] != nil:
		return metadata.Key("name").Errorf("the export holds namespace %q twice", live.Name)
	}
	for _, section := range []source.Place{metadata.Key("labels"), metadata.Key("annotations")} {
		if kind := section.Kind(); kind != source.Map && kind != source.Null {
			return section.Errorf("metadata.%s is %s, not a map", section.Name, kind)
		}
	}
	e.byName[live.Name] = live
	return nil
}

// Choose takes the namespace with the first of the names that the export has, or else its only one.
func (e *Export) Choose(names ...string) (*Live, error) {
	for _, name := range names {
		if live := e.byName[name]; live != nil {
			return live, nil
		}
	}
	if len(e.byName) == 1 {
		for _, only := range e.byName {
			return only, nil
		}
	}
	reason := "no name is suggested to choose by"
	if len(names) > 0 {
		reason = fmt.Sprintf("none is named %q", names[0])
	}
	return nil, fmt.Errorf("--live %s holds %d namespaces, and %s; export just one with: %s", e.path, len(e.byName), reason, exportCommand)
}
