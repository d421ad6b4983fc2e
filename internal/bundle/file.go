package bundle

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/olmlint/olmlint/internal/source"
)

// File is one file of a bundle.
type File struct {
	*source.File
	// Name is the file's name in its directory.
	Name string
	// Unreadable is why the file has no Text.
	Unreadable error
	// RefusedUTF16 is set for UTF-16 that Kubernetes' decoder cannot split into documents. Text has it as UTF-8.
	RefusedUTF16 bool
	// Crash is the value of a panic while the file was loaded.
	Crash     string
	Documents []source.Document
	// Objects are those of a manifest's documents that have a kind.
	Objects []*Object
}

// First is the root of the first document that is not empty.
func (f *File) First() source.Place {
	for _, document := range f.Documents {
		if document.Root != nil {
			return f.Root(document.Root)
		}
	}
	return f.Root(nil)
}

func (f *File) isBroken() bool {
	return len(f.Objects) == 0 || slices.ContainsFunc(f.Documents, func(d source.Document) bool { return d.Error != nil })
}

func (f *File) setText(data []byte, onDisk bool) {
	f.File = source.NewFile(f.Path, data)
	isUTF16 := bytes.HasPrefix(data, []byte{0xFF, 0xFE}) || bytes.HasPrefix(data, []byte{0xFE, 0xFF})
	f.Editable = onDisk && !isUTF16
	if isUTF16 && len(f.Text) <= MaxPackedSize {
		f.RefusedUTF16 = yaml.NewYAMLOrJSONDecoder(bytes.NewReader(data), len(data)).Decode(&runtime.RawExtension{}) != nil
	}
}

// survive keeps a panic in a parser or an upstream validator to the one file. It must be deferred.
func (f *File) survive() {
	if cause := recover(); cause != nil {
		f.Crash, f.Objects = fmt.Sprint(cause), nil
	}
}

func (f *File) parse() { f.Documents = source.Parse(f.Text) }

func (f *File) decodeObjects(sound *soundSchemas) {
	for _, document := range f.Documents {
		if object := newObject(f.Root(document.Root), sound); object != nil {
			object.Later = len(f.Objects) > 0
			f.Objects = append(f.Objects, object)
		}
	}
}

// IsTooLarge reports whether the file is Unreadable because of its size.
func (f *File) IsTooLarge() bool { return errors.Is(f.Unreadable, source.ErrTooLarge) }
