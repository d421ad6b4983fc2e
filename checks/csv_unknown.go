package checks

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/olmlint/olmlint/internal/decode"
	"github.com/olmlint/olmlint/internal/edit"
	"github.com/olmlint/olmlint/internal/nearest"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

var csvUnknownField = rule{
	id: "csv-unknown-field", severity: Warning, fixable: true,
	summary: "A field of the CSV is misspelt or misplaced, and OLM drops it.",
	explain: `OLM decodes the CSV into Go types, which drops every key that they do not have. The API server never sees it, so nothing
warns. The classic case is ´capabilities´ or ´allowPrivilegeEscalation´ in the pod's ´securityContext´, where only a
container's has them. Outside the deployments, permissions and webhooks this is a note, unless the key looks like a
slip for a real field.

Classic OLM matches keys in any case, but OLMv1 does not. There a key such as ´webhookDefinitions´ is an error, since the
bundle then installs as something else.`,
	check: func(p *pass) {
		noted := map[string]bool{}
		for _, stray := range p.CSV.Object.Strays {
			path := strings.ToLower(stray.At.Path())
			switch affectsInstall := hasAnyPrefix(path, []string{"spec.install", "spec.webhookdefinitions"}); {
			case stray.At.Kind() == source.Null, strings.HasPrefix(path, "status"):
			case stray.Field != "":
				p.report(miscasedField(stray, affectsInstall))
			default:
				// A harmless key is often on every item of a list; one note will do.
				if f, key := droppedField(stray, affectsInstall), stray.Struct.Name()+"."+stray.At.Name; f.severity != Note || !noted[key] {
					noted[key] = true
					p.report(f)
				}
			}
		}
	},
}

func miscasedField(stray decode.Stray, affectsInstall bool) finding {
	f := finding{
		at: stray.At, on: target.OLMv1.On, help: "write it as " + stray.Field,
		message: fmt.Sprintf("field %q of the CSV is in the wrong case, so OLMv1 drops it", stray.At.Name),
		effect:  "classic OLM applies the setting, and OLMv1 installs the bundle without it",
		fix:     fix{description: "rename it to " + stray.Field, edits: edit.Rename(stray.At, stray.Field)},
	}
	if affectsInstall {
		f.severity = Error
	}
	return f
}

func droppedField(stray decode.Stray, affectsInstall bool) finding {
	name := stray.At.Name
	f := finding{
		at: stray.At, effect: "the setting has no effect, and nothing warns", help: "remove it, or move it to where it belongs",
		message: fmt.Sprintf("unknown field %q in %s is dropped by OLM", name, describeHolder(stray.At)),
	}
	unset := slices.DeleteFunc(slices.Clone(decode.FieldNames(stray.Struct)), func(field string) bool { return stray.At.Parent().Field(field).Exists() })
	meant := nearest.Match(name, unset)
	switch home := homeOf(name, stray.Struct); {
	case home != "":
		f.help = "move it to " + home
	case meant != "":
		f.help = fmt.Sprintf("rename it, probably to %s", meant)
	case !affectsInstall:
		f.severity = Note
	}
	return f
}

// describeHolder names the map that holds a key, and the deployment or container around it.
func describeHolder(at source.Place) string {
	where := "the CSV"
	if holders := holdersOf(at); len(holders) > 1 {
		kind, name, _ := strings.Cut(holders[1], "/")
		where = fmt.Sprintf("%s %q", map[string]string{"Deployment": kind, "Container": "container", "Webhook": "webhook"}[kind], name)
	}
	if holder := at.Parent(); holder.Path() != "" && holderKinds[holder.Parent().Name] == "" {
		return fieldName(holder) + " of " + where
	}
	return where
}

// homes lists the maps between which fields are often mixed up, from the inside out.
var homes = []struct {
	of   reflect.Type
	name string
}{
	{reflect.TypeFor[corev1.SecurityContext](), "the securityContext of each container"},
	{reflect.TypeFor[corev1.PodSecurityContext](), "the pod's securityContext"},
	{reflect.TypeFor[corev1.Container](), "a container"},
	{reflect.TypeFor[corev1.PodSpec](), "the pod's spec, under template.spec"},
	{reflect.TypeFor[corev1.PodTemplateSpec](), ""},
	{reflect.TypeFor[appsv1.DeploymentSpec](), "the deployment's spec"},
	{reflect.TypeFor[v1alpha1.StrategyDeploymentSpec](), ""},
	{reflect.TypeFor[v1alpha1.StrategyDetailsDeployment](), "spec.install.spec"},
	{reflect.TypeFor[v1alpha1.NamedInstallStrategy](), ""},
	{reflect.TypeFor[v1alpha1.ClusterServiceVersionSpec](), "the CSV's spec"},
	{reflect.TypeFor[v1alpha1.ClusterServiceVersion](), ""},
}

// homeOf names the nearest map that has a field of this name, or returns "".
func homeOf(name string, written reflect.Type) string {
	const reach = 3
	for from, holder := range homes {
		for distance := 1; holder.of == written && distance <= reach; distance++ {
			for _, i := range []int{from - distance, from + distance} {
				if i >= 0 && i < len(homes) && homes[i].name != "" && slices.Contains(decode.FieldNames(homes[i].of), name) {
					return homes[i].name
				}
			}
		}
	}
	return ""
}
