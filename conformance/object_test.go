//go:build conformance

package conformance

import (
	"net"
	"slices"
	"strconv"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/olmlint/olmlint/internal/apiserver"
)

// kindSamples is an entry of testdata/objects.yaml.
type kindSamples struct {
	metav1.TypeMeta
	Variants int
	Samples  []document
}

// objects returns variants of the samples that have a name, since Object does not ask for one.
func (k kindSamples) objects(t *testing.T) []object {
	objects := vary(t, k.Samples, k.Variants, func() object {
		if k.TypeMeta == deploymentType {
			return &appsv1.Deployment{}
		}
		return apiserver.New(k.Kind).(object)
	})
	for _, obj := range objects {
		obj.GetObjectKind().SetGroupVersionKind(schema.FromAPIVersionAndKind(k.APIVersion, k.Kind))
	}
	return slices.DeleteFunc(objects, func(obj object) bool { return obj.GetName() == "" })
}

func TestObject(t *testing.T) {
	t.Parallel()
	for _, kind := range samples[kindSamples](t, "objects") {
		t.Run(kind.Kind, func(t *testing.T) {
			objects := newAgreement(t, objectGaps...)
			for _, obj := range kind.objects(t) {
				objects.check(apiserver.Object(obj), server.dryRun(t, obj), obj)
			}
		})
	}
}

func TestPolicyRule(t *testing.T) {
	t.Parallel()
	rules := newAgreement(t)
	for _, rule := range allRuleShapes() {
		for _, kind := range []string{"Role", "ClusterRole"} {
			role := &rbacv1.Role{ // The two kinds share these fields.
				TypeMeta:   metav1.TypeMeta{APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: kind},
				ObjectMeta: metav1.ObjectMeta{Name: "widget"},
				Rules:      []rbacv1.PolicyRule{rule},
			}
			rules.check(apiserver.PolicyRule(rule, kind == "Role", field.NewPath("rule")), server.dryRun(t, role), role)
		}
	}
}

// allRuleShapes has each of a rule's lists absent, holding an empty string, and holding a wildcard.
func allRuleShapes() []rbacv1.PolicyRule {
	lists := [][]string{nil, {""}, {"*"}}
	rules := make([]rbacv1.PolicyRule, 3*3*3*3*3)
	for i := range rules {
		rules[i] = rbacv1.PolicyRule{
			Verbs: lists[i%3], APIGroups: lists[i/3%3], Resources: lists[i/9%3], ResourceNames: lists[i/27%3], NonResourceURLs: lists[i/81],
		}
	}
	return rules
}

// TestUpdate is not parallel: a stored Service holds addresses and ports that other tests ask for.
func TestUpdate(t *testing.T) {
	updates, r := newAgreement(t, updateGaps...), newRandom()
	deployments := kindSamples{deploymentType, 200, samples[document](t, "deployments")}
	for _, kind := range append(samples[kindSamples](t, "objects"), deployments) {
		kind.Variants /= 4
		valid := creatable(t, kind.objects(t))
		for i := range 10 * *scale {
			t.Run(kind.Kind+"/"+strconv.Itoa(i), func(t *testing.T) {
				old := pick(r, valid...)
				version := server.create(t, old)
				for range 10 {
					updated := pick(r, valid...).DeepCopyObject().(object)
					updated.SetResourceVersion(version)
					if !guessesAddress(old, updated) {
						updates.check(apiserver.Update(old, updated), server.dryRunUpdate(t, updated), old, updated)
					}
				}
			})
		}
	}
}

// guessesAddress says whether a Service names an address after leaving the choice to the server.
// No manifest tells whether the guess is right.
func guessesAddress(old, updated object) bool {
	before, isService := old.(*corev1.Service)
	return isService && before.Spec.ClusterIP == "" && net.ParseIP(updated.(*corev1.Service).Spec.ClusterIP) != nil
}

// creatable gives the objects one name, and keeps those that the server accepts.
func creatable(t *testing.T, objects []object) []object {
	return slices.DeleteFunc(objects, func(obj object) bool {
		obj.SetName("stored")
		return server.dryRun(t, obj) != nil
	})
}
