package checks

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/operator-framework/api/pkg/manifests"
	"github.com/operator-framework/api/pkg/validation"
	apierrors "github.com/operator-framework/api/pkg/validation/errors"
	interfaces "github.com/operator-framework/api/pkg/validation/interfaces"
	apiextensionsv1beta1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/source"
)

var optionalRules = []*rule{
	&hubMetadata, &hubCapabilities, &hubCategories, &apiDeprecated, &communityRemovedAPIs,
	&practiceResourceRequests, &practiceCRDDescription, &practiceChannelName, &practiceCRDRBAC, &practiceCSVName,
	&objectPolicy, &multiarchAffinity,
}

// optionalValidator runs one of upstream's optional validators on the whole bundle, with the user's optional values.
func optionalValidator(upstream interfaces.Validator) validator {
	return validator{func(s *subject) []apierrors.ManifestResult {
		return upstream.Validate(s.asFullUpstreamBundle(), s.settings.optionalValues)
	}}
}

var (
	hubValidator          = optionalValidator(validation.OperatorHubV2Validator)
	capabilitiesValidator = optionalValidator(validation.StandardCapabilitiesValidator)
	categoriesValidator   = optionalValidator(validation.StandardCategoriesValidator)
	deprecatedValidator   = optionalValidator(validation.AlphaDeprecatedAPIsValidator)
	communityValidator    = optionalValidator(validation.CommunityOperatorValidator) // Deprecated upstream, but the SDK still offers it.
	practicesValidator    = optionalValidator(validation.GoodPracticesValidator)
)

// asFullUpstreamBundle adds what only the optional validators read.
func (s *subject) asFullUpstreamBundle() *manifests.Bundle {
	b := s.asUpstreamBundle()
	csv := *b.CSV
	if b.CSV = &csv; len(csv.Spec.Icon) == 0 {
		csv.Spec.Icon = nil // The hub validator panics on an empty list.
	}
	// From the typed CSV, since the validator prints to standard output if it cannot convert this back.
	if content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&csv); err == nil {
		b.Objects = append(b.Objects, &unstructured.Unstructured{Object: content})
	}
	for object := range s.CRDs() {
		if object.APIVersion == bundle.CRDv1beta1 {
			b.V1beta1CRDs = append(b.V1beta1CRDs, &apiextensionsv1beta1.CustomResourceDefinition{ObjectMeta: object.ObjectMeta})
		}
	}
	return b
}

const hubRefuses = "OperatorHub's pipelines refuse the bundle"

var hubMetadata = rule{
	id: "hub-metadata", severity: Error, needs: needsSummary, optIn: true,
	summary: "The CSV lacks what OperatorHub shows about an operator.",
	explain: `OperatorHub needs a provider's name and a version. Each maintainer needs a name and a valid e-mail address, and each
link a name and a valid URL. There may be one icon, in GIF, JPEG, PNG or SVG; having none is a warning.`,
	check: func(p *pass) {
		for _, result := range p.matching(&hubValidator, "csv.Spec.Provider", "csv.Spec.Maintainers", "csv.Spec.Links", "csv.Spec.Version", "csv.Spec.Icon") {
			goPath, reason, _ := strings.Cut(strings.TrimPrefix(result.Detail, "csv."), " ")
			path := jsonPathOf(goPath)
			if path == "spec.icon" && p.Form == bundle.Summary {
				continue // A catalog keeps the icon with the package.
			}
			at := p.CSV.At().Follow(path)
			for item := range at.Items() {
				if value := item.Field("email").Or(item.Field("url")).Or(item.Field("mediatype")); value.Text() != "" && strings.Contains(reason, " "+value.Text()+" ") {
					at = value
				}
			}
			p.report(finding{at: at, severity: severityOf(result), message: "the CSV's " + path + ": " + oneLine(reason), effect: "OperatorHub cannot show it", help: "complete " + path})
		}
	},
}

var hubCapabilities = rule{
	id: "hub-capabilities", severity: Error, needs: needsSummary, optIn: true,
	summary: "The `capabilities` annotation is none of the five levels.",
	explain: `The levels are ´Basic Install´, ´Seamless Upgrades´, ´Full Lifecycle´, ´Deep Insights´ and ´Auto Pilot´.`,
	check: func(p *pass) {
		if at := p.CSV.AnnotationAt("capabilities"); len(p.results(&capabilitiesValidator)) > 0 {
			p.report(finding{
				at: at, message: fmt.Sprintf("capabilities %q is not a valid capabilities level", at.Text()), effect: hubRefuses,
				help: "use Basic Install, Seamless Upgrades, Full Lifecycle, Deep Insights or Auto Pilot",
			})
		}
	},
}

var hubCategories = rule{
	id: "hub-categories", severity: Error, needs: needsSummary, optIn: true,
	summary: "The `categories` annotation has a category that OperatorHub does not.",
	explain: `OperatorHub has a fixed list, with categories such as ´Database´, ´Monitoring´ and ´Security´. As for the SDK, the
variable ´OPERATOR_BUNDLE_CATEGORIES´ may name a JSON file, ´{"categories": [...]}´, that replaces the list.`,
	check: func(p *pass) {
		for _, result := range p.results(&categoriesValidator) {
			message := strings.Replace(result.Detail, `csv.Metadata.Annotations["categories"] value`, "category", 1)
			p.report(finding{at: p.CSV.AnnotationAt("categories"), message: oneLine(message), effect: hubRefuses, help: "use OperatorHub's categories, with commas between them"})
		}
	},
}

// deprecatedUse matches KIND: (["NAME" ...]) in the validators' messages, which list these in no fixed order.
var deprecatedUse = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([A-Z][A-Za-z]+|[a-z]+): \(\[(.*?")\]\),?`) })

var apiDeprecated = rule{
	id: "api-deprecated", severity: Warning, optIn: true, yieldsTo: []string{"api-removed"},
	summary: "The bundle uses or mentions an API that Kubernetes 1.22, 1.25 or 1.26 removed.",
	explain: `This is the SDK's ´alpha-deprecated-apis´. Unlike ´api-removed´ it does not go by targets, and it also reads the CSV's
permissions and descriptions. It is an error if ´minKubeVersion´, or ´--optional-values k8s-version=X.Y´, is at or
after the removal.`,
	check: func(p *pass) {
		for _, result := range p.results(&deprecatedValidator) {
			_, release, isRemoval := strings.Cut(result.Detail, "removed in v")
			if !isRemoval {
				if !strings.Contains(result.Detail, "MinKubeVersion") { // That has its own rule.
					p.report(finding{severity: Error, message: oneLine(result.Detail), help: "write it like k8s-version=1.25"})
				}
				continue
			}
			release, _, _ = strings.Cut(release, ". ")
			for _, use := range deprecatedUse().FindAllStringSubmatch(result.Detail, -1) {
				for _, quoted := range quotedName().FindAllString(use[2], -1) {
					name, _ := strconv.Unquote(quoted)
					at, user := deprecatedUseAt(p, use[1], name)
					p.report(finding{
						at: at, severity: severityOf(result), message: fmt.Sprintf("%s uses an API that was deprecated and removed in Kubernetes v%s", user, release),
						effect: "that part does not work from then on", help: "migrate it, as Kubernetes' deprecated API migration guide describes",
					})
				}
			}
		}
	},
}

// deprecatedUseAt takes the name of an object, or a path of Go fields in the CSV.
func deprecatedUseAt(p *pass, kind, name string) (at source.Place, user string) {
	if goPath, inCSV := strings.CutPrefix(name, "ClusterServiceVersion."); inCSV {
		path := strings.NewReplacer("InstallStrategy.StrategySpec", "install.spec", ".Resource[", ".resources[").Replace(goPath)
		return p.CSV.At().Follow(path), fmt.Sprintf("the CSV's mention of %q", kind)
	}
	kind = strings.Replace(kind, "CRD", bundle.CRDKind, 1)
	if i := slices.IndexFunc(p.Objects, func(o *bundle.Object) bool { return o.Kind == kind && o.Name == name }); i >= 0 {
		at = p.Objects[i].At.Key("apiVersion")
	}
	return at, fmt.Sprintf("%s %q", kind, name)
}

var communityRemovedAPIs = rule{
	id: "community-removed-apis", severity: Error, optIn: true,
	summary: "A bundle with APIs that Kubernetes 1.22 removed is not kept off OpenShift 4.9.",
	explain: `This is the SDK's ´community´ validator. Such a bundle needs an ´olm.maxOpenShiftVersion´ below 4.9 in the CSV's
´olm.properties´, and a ´com.redhat.openshift.versions´ label that ends there, in the Dockerfile that
´--optional-values index-path=FILE´ names.`,
	check: func(p *pass) {
		var seen []string
		for _, result := range p.results(&communityValidator) {
			message := deprecatedUse().ReplaceAllString(result.Detail, "")
			message, _, _ = strings.Cut(strings.ReplaceAll(message, "csv.Annotations", "the CSV's annotations"), " More info:")
			if message = oneLine(message); !slices.Contains(seen, message) { // Upstream repeats its errors as warnings.
				seen = append(seen, message)
				p.report(finding{at: p.CSV.AnnotationAt(bundle.PropertiesAnnotation), severity: severityOf(result), message: message, effect: hubRefuses, help: "migrate to the v1 APIs, or keep the bundle below OpenShift 4.9"})
			}
		}
	},
}
