package checks

import (
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/manifests"
	"github.com/operator-framework/api/pkg/validation"
	apierrors "github.com/operator-framework/api/pkg/validation/errors"
	registryvalidation "github.com/operator-framework/operator-registry/pkg/lib/validation"
	"github.com/operator-framework/operator-registry/pkg/registry"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/install"
)

// upstreamVerdicts keeps what other people's validators say about a subject, since several rules share each one's results.
type upstreamVerdicts struct {
	results     map[*validator][]apierrors.Error
	deployments map[*install.Deployment][]refusal
}

// validator is one of the validators of operator-framework/api or operator-registry.
type validator struct {
	run func(*subject) []apierrors.ManifestResult
}

var (
	csvValidator = validator{func(s *subject) []apierrors.ManifestResult {
		return validation.ClusterServiceVersionValidator.Validate(s.CSV.ClusterServiceVersion)
	}}
	bundleValidator = validator{func(s *subject) []apierrors.ManifestResult {
		return validation.BundleValidator.Validate(s.asUpstreamBundle())
	}}
	registryValidator = validator{func(s *subject) []apierrors.ManifestResult {
		return registryvalidation.RegistryBundleValidator.Validate(s.asRegistryBundle())
	}}
)

// results are a validator's errors and warnings, in a stable order.
func (s *subject) results(v *validator) []apierrors.Error {
	if known, ran := s.verdicts.results[v]; ran {
		return known
	}
	if s.verdicts.results == nil {
		s.verdicts.results = map[*validator][]apierrors.Error{}
	}
	s.verdicts.results[v] = nil // If it panics, only the first rule to ask reports that.
	var all []apierrors.Error
	for _, result := range v.run(s) {
		all = slices.Concat(all, result.Errors, result.Warnings)
	}
	for i := range all {
		all[i].Detail = strings.TrimPrefix(all[i].Detail, "("+s.CSV.Name+") ")
	}
	slices.SortStableFunc(all, func(a, b apierrors.Error) int { return strings.Compare(a.Error(), b.Error()) })
	s.verdicts.results[v] = all
	return all
}

// matching picks the results that start with one of some texts. Upstream gives its results no other identity.
func (s *subject) matching(v *validator, prefixes ...string) []apierrors.Error {
	return slices.DeleteFunc(slices.Clone(s.results(v)), func(e apierrors.Error) bool { return !hasAnyPrefix(e.Detail, prefixes) })
}

func hasAnyPrefix(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func severityOf(result apierrors.Error) Severity {
	if result.Level == apierrors.LevelError {
		return Error
	}
	return Warning
}

// sdkRefuses is the effect of a fault that the validators refuse, whatever a cluster would do.
const sdkRefuses = "operator-sdk bundle validate refuses the bundle, and so do the catalogs' pipelines"

// asUpstreamBundle fills upstream's type from the objects at hand, so that nothing is parsed again.
// It has the objects that the SDK reads: the first of each file.
func (s *subject) asUpstreamBundle() *manifests.Bundle {
	b := &manifests.Bundle{
		Name: s.CSV.Name, Package: s.Package, CSV: s.CSV.ClusterServiceVersion,
		Channels:       strings.Split(s.Annotations.Key(bundle.ChannelsKey).Text(), ","),
		DefaultChannel: s.Annotations.Key(bundle.DefaultChannelKey).Text(),
		Size:           1, CompressedSize: 1, // bundle-size judges by target, which the validator cannot.
	}
	for _, object := range s.Objects {
		switch {
		case object.Later, object.Kind == bundle.CSVKind:
		case object.CRD != nil:
			b.V1CRDs = append(b.V1CRDs, object.CRD.Outline)
		default:
			b.Objects = append(b.Objects, identityOf(object.APIVersion, object.Kind, object.Name))
		}
	}
	return b
}

func identityOf(apiVersion, kind, name string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{"apiVersion": apiVersion, "kind": kind, "metadata": map[string]any{"name": name}}}
}

// asRegistryBundle holds only the fields that the registry's validator reads, since it encodes and decodes each object again.
func (s *subject) asRegistryBundle() *registry.Bundle {
	csv := identityOf(s.CSV.APIVersion, bundle.CSVKind, s.CSV.Name)
	csv.SetAnnotations(map[string]string{substitutesForKey: s.CSV.Annotations[substitutesForKey]})
	var owned []any
	for _, crd := range s.CSV.Spec.CustomResourceDefinitions.Owned {
		owned = append(owned, map[string]any{"name": crd.Name, "version": crd.Version, "kind": crd.Kind})
	}
	csv.Object["spec"] = map[string]any{
		"version": s.CSV.Spec.Version.String(), "release": s.CSV.At("spec", "release").Text(),
		"customresourcedefinitions": map[string]any{"owned": owned},
	}
	objects := []*unstructured.Unstructured{csv}
	for object := range s.CRDs() {
		var versions []any
		for _, version := range object.CRD.Outline.Spec.Versions {
			versions = append(versions, map[string]any{"name": version.Name})
		}
		crd := identityOf(bundle.CRDv1, bundle.CRDKind, object.Name)
		crd.Object["spec"] = map[string]any{"versions": versions, "names": map[string]any{"kind": object.CRD.Outline.Spec.Names.Kind}}
		objects = append(objects, crd)
	}
	return registry.NewBundle(s.CSV.Name, &registry.Annotations{}, objects...)
}

// claimedResults lists how each result of the default validators starts that has a rule of its own.
var claimedResults = []string{
	"metadata.name ", "spec.replaces ", "required field missing", "'apiVersion' is missing", "invalid example", "error decoding example",
	"example must have", "couldn't parse plural.group", "install modes not found", "none of InstallModeTypes", "only AllNamespaces InstallModeType",
	"csv.Spec.MinKubeVersion has an invalid", "provided annotation ", "duplicate CRD", "owned CRD ", "CRD ", "invalid service account",
	"bundle name with release", "relatedImages[", `bundle "`,
}

var validatorError = rule{
	id: "validator-error", severity: Error, needs: needsEverything,
	summary: "A standard validator refuses the bundle, for a reason that has no rule of its own.",
	explain: `olmlint runs the validators of operator-framework/api and operator-registry, and gives each of their errors a rule
and a line. An error that it does not recognise is passed on here as it is, so that none is lost.`,
	check: func(p *pass) {
		for _, v := range []*validator{&csvValidator, &bundleValidator, &registryValidator} {
			for _, result := range p.results(v) {
				if result.Level == apierrors.LevelError && !hasAnyPrefix(result.Detail, claimedResults) {
					p.report(finding{at: p.Home, message: "a standard validator says: " + oneLine(result.Detail), effect: sdkRefuses, help: "change what the message names"})
				}
			}
		}
	},
}
