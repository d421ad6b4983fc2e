package namespace

import (
	"fmt"
	"strings"
	"unicode"

	"k8s.io/pod-security-admission/api"
)

// Change sets or removes one label or annotation of an existing namespace.
type Change struct {
	Key
	Value  string
	Remove bool
}

// SetLevel is the change that makes a namespace enforce a level.
func SetLevel(level api.Level) Change {
	return Change{Key: EnforceLevel, Value: string(level)}
}

// SetVersion is the change that pins the enforced level.
func SetVersion(version api.Version) Change {
	return Change{Key: enforceVersion, Value: version.String()}
}

// Command is the kubectl line that makes the change, quoted for a POSIX shell.
func (c Change) Command(namespace string) string {
	verb := map[Section]string{Label: "label", Annotation: "annotate"}[c.Section]
	if c.Remove {
		return fmt.Sprintf("kubectl %s namespace %s %s", verb, quote(namespace), quote(c.Name+"-"))
	}
	return fmt.Sprintf("kubectl %s --overwrite namespace %s %s", verb, quote(namespace), quote(c.Name+"="+c.Value))
}

// DryRun is a Command that changes nothing. For an enforce label, the server lists the running pods that would be refused.
func (c Change) DryRun(namespace string) string { return c.Command(namespace) + " --dry-run=server" }

// quote makes one shell word. Characters that would steer a terminal are left to printf, so that the line is safe to show.
func quote(word string) string {
	const bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./=:,"
	if word != "" && strings.Trim(word, bare) == "" {
		return word
	}
	var quoted strings.Builder
	for _, r := range word {
		switch {
		case r == '\'':
			quoted.WriteString(`'\''`)
		case r == '\n' || unicode.IsPrint(r): // A substitution would lose a line feed.
			quoted.WriteRune(r)
		default:
			quoted.WriteString(`'"$(printf '`)
			for _, b := range []byte(string(r)) {
				fmt.Fprintf(&quoted, `\%03o`, b)
			}
			quoted.WriteString(`')"'`)
		}
	}
	return "'" + quoted.String() + "'"
}
