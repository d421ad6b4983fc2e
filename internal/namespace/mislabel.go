package namespace

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/pod-security-admission/api"

	"github.com/olmlint/olmlint/internal/nearest"
)

var podSecurityLabels = []string{
	api.EnforceLevelLabel, api.EnforceVersionLabel, api.WarnLevelLabel, api.WarnVersionLabel, api.AuditLevelLabel, api.AuditVersionLabel,
}

// IsPodSecurityLabel reports whether a key is one of the six that Pod Security admission reads.
func IsPodSecurityLabel(key string) bool { return slices.Contains(podSecurityLabels, key) }

// Mislabel is a Pod Security label with a wrong key or value.
type Mislabel struct {
	Entry
	// InKey tells which of the two is wrong, and Guess is what it was probably meant to be, or empty.
	InKey bool
	Guess string
	// Refusal is the API server's reason. It is empty for a key that the server accepts and ignores.
	Refusal string
}

// Reason continues "the namespace template".
func (m Mislabel) Reason() string {
	if m.InKey {
		return fmt.Sprintf("has the label %q, which Pod Security admission does not know", m.Name)
	}
	return fmt.Sprintf("gives label %q the value %q, but it %s", m.Name, m.Value, m.Refusal)
}

// Mislabels checks the Pod Security labels, and those that were meant to be.
func (o Object) Mislabels() []Mislabel {
	var found []Mislabel
	for _, entry := range o.Entries {
		meant, isPodSecurity := meantLabel(entry.Name)
		switch {
		case entry.Section != Label || !isPodSecurity:
		case meant != entry.Name:
			refusal := withoutExample(strings.Join(append(content.IsLabelKey(entry.Name), content.IsLabelValue(entry.Value)...), "; "))
			found = append(found, Mislabel{entry, true, meant, refusal})
		case strings.HasSuffix(meant, "-version"):
			if _, err := api.ParseVersion(entry.Value); err != nil {
				found = append(found, Mislabel{entry, false, guessVersion(entry.Value), err.Error()})
			}
		default:
			if _, err := api.ParseLevel(entry.Value); err != nil {
				levels := []string{string(api.LevelPrivileged), string(api.LevelBaseline), string(api.LevelRestricted)}
				found = append(found, Mislabel{entry, false, nearest.Match(strings.TrimSpace(entry.Value), levels), err.Error()})
			}
		}
	}
	return found
}

// Mentions reports whether any label tries to set a mode's level, however it is spelt.
func (o Object) Mentions(mode Mode) bool {
	return slices.ContainsFunc(o.Entries, func(e Entry) bool {
		meant, _ := meantLabel(e.Name)
		return e.Section == Label && meant == mode.LevelLabel()
	})
}

// meantLabel reports whether a key is, or tries to be, in Pod Security's domain, and which of its labels it is close to.
func meantLabel(key string) (meant string, isPodSecurity bool) {
	if IsPodSecurityLabel(key) {
		return key, true
	}
	domain, name, _ := strings.Cut(key, "/")
	domain = strings.Replace(strings.ToLower(domain), "k8s.io", "kubernetes.io", 1)
	domains := []string{"pod-security.kubernetes.io", "pod-security.admission.kubernetes.io"}
	if nearest.Match(domain, domains) == "" {
		return "", false
	}
	if name = nearest.Match(name, []string{"enforce", "enforce-version", "warn", "warn-version", "audit", "audit-version"}); name != "" {
		return PodSecurityPrefix + name, true
	}
	return "", strings.HasPrefix(key, PodSecurityPrefix)
}

func guessVersion(value string) string {
	value = strings.ToLower(strings.TrimSpace(value))
	var minor uint16
	if _, err := fmt.Sscanf(strings.TrimPrefix(value, "v"), "1.%d", &minor); err == nil {
		return api.MajorMinorVersion(1, int(minor)).String()
	}
	return nearest.Match(value, []string{api.VersionLatest})
}
