// Package namespace models the namespace that operators go into: the template that a bundle suggests, the pods that
// must be admitted to it, its state on a cluster, and the one Namespace that serves several operators.
package namespace

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/pod-security-admission/api"

	"github.com/olmlint/olmlint/internal/scc"
	"github.com/olmlint/olmlint/internal/source"
)

// Section is one of the two maps in an object's metadata.
type Section string

// The sections, as messages name one of their entries.
const (
	Label      Section = "label"
	Annotation Section = "annotation"
)

// Key identifies a label or an annotation.
type Key struct {
	Section Section
	Name    string
}

// The labels that decide what a namespace admits.
var (
	RunLevel       = Key{Label, scc.RunLevelLabel}
	EnforceLevel   = Key{Label, api.EnforceLevelLabel}
	enforceVersion = Key{Label, api.EnforceVersionLabel}
)

// String names the key for a message, as in: label "team".
func (k Key) String() string { return fmt.Sprintf("%s %q", k.Section, k.Name) }

// Entry is a label or an annotation with its value.
type Entry struct {
	Key
	Value string
	At    source.Place
}

// BypassesSCCs reports whether the entry is a run level that turns SCC admission off.
func (e Entry) BypassesSCCs() bool { return e.Key == RunLevel && scc.IsBypassLevel(e.Value) }

// Object is a Namespace, from a template or from a cluster. The zero Object stands for none, and has no entries.
type Object struct {
	At   source.Place
	Name string
	// Entries are the labels and then the annotations, as they are written.
	Entries []Entry
	index   map[Key]int
}

// readObject matches keys exactly, as both the console and the API server do.
func readObject(at source.Place) Object {
	metadata := at.Key("metadata")
	o := Object{At: at, Name: metadata.Key("name").Text(), index: map[Key]int{}}
	for _, section := range []Section{Label, Annotation} {
		for value := range metadata.Key(string(section) + "s").Entries() {
			// The server overwrites this label with the name.
			if key := (Key{section, value.Name}); key != (Key{Label, corev1.LabelMetadataName}) {
				o.index[key] = len(o.Entries)
				o.Entries = append(o.Entries, Entry{key, value.Text(), value})
			}
		}
	}
	return o
}

// Exists reports whether there is an object at all.
func (o Object) Exists() bool { return o.At.Exists() }

// Has reports whether the object has an entry.
func (o Object) Has(key Key) bool {
	_, found := o.index[key]
	return found
}

// Lookup finds an entry.
func (o Object) Lookup(key Key) (entry Entry, found bool) {
	if i, found := o.index[key]; found {
		return o.Entries[i], true
	}
	return Entry{}, false
}

// Label is the value of a label, or empty.
func (o Object) Label(name string) string {
	entry, _ := o.Lookup(Key{Label, name})
	return entry.Value
}

// LabelAt is the place of a label, which may be missing.
func (o Object) LabelAt(name string) source.Place {
	return o.At.Key("metadata").Key("labels").Key(name)
}

// Site is the namespace as SCC admission sees it.
func (o Object) Site() scc.Site {
	site := scc.Site{Name: o.Name, Labels: map[string]string{}, Annotations: map[string]string{}}
	for _, entry := range o.Entries {
		if entry.Section == Label {
			site.Labels[entry.Name] = entry.Value
		} else {
			site.Annotations[entry.Name] = entry.Value
		}
	}
	return site
}

// Mode is one of Pod Security admission's three reactions to a pod.
type Mode string

// The modes.
const (
	Enforce Mode = "enforce"
	Warn    Mode = "warn"
	Audit   Mode = "audit"
)

// PodSecurityPrefix starts the key of each Pod Security label.
const PodSecurityPrefix = "pod-security.kubernetes.io/"

// LevelLabel is the key of the label that holds the mode's level.
func (m Mode) LevelLabel() string { return PodSecurityPrefix + string(m) }

// VersionLabel is the key of the label that pins the mode's version.
func (m Mode) VersionLabel() string { return m.LevelLabel() + "-version" }

// Policy is what the labels declare for a mode. A mode with a malformed label declares nothing.
func (o Object) Policy(mode Mode) (policy api.LevelVersion, declared bool) {
	level, err := api.ParseLevel(o.Label(mode.LevelLabel()))
	version := api.LatestVersion()
	if pin, pinned := o.Lookup(Key{Label, mode.VersionLabel()}); pinned && err == nil {
		version, err = api.ParseVersion(pin.Value)
	}
	if err != nil {
		return api.LevelVersion{Level: api.LevelPrivileged, Version: api.LatestVersion()}, false
	}
	return api.LevelVersion{Level: level, Version: version}, true
}
