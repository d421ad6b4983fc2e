package checks

import (
	"fmt"

	"github.com/operator-framework/operator-registry/alpha/property"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

var olmV1Dependency = rule{
	id: "olmv1-dependency", severity: Error, needs: needsNothing,
	summary: "The bundle depends on another, and OLMv1 resolves no dependencies.",
	explain: `OLMv1 refuses a bundle whose catalog entry has the property ´olm.package.required´, ´olm.gvk.required´ or
´olm.constraint´, even if what it asks for is installed. ´opm´ makes these from ´metadata/dependencies.yaml´, from the
bundle's own properties, and from the ´required´ CRDs and API services of the CSV.

Remove the declaration, let the operator wait for the API at run time, and tell users what to install first.`,
	check: func(p *pass) {
		if !p.anyTarget(target.OLMv1.On) {
			return
		}
		for _, at := range p.Properties {
			switch kind := at.Field("type").Text(); kind {
			case property.TypePackageRequired, property.TypeGVKRequired, property.TypeConstraint:
				reportDependency(p, at.Field("type"), kind, at.Field("value"))
			}
		}
		if p.Form == bundle.Files { // A catalog entry has all of these among its properties.
			reportDeclaredDependencies(p)
		}
	},
}

// reportDeclaredDependencies mirrors ObjectsAndPropertiesFromBundle in operator-registry.
func reportDeclaredDependencies(p *pass) {
	for at := range p.Dependencies.Items() {
		switch kind := at.Field("type").Text(); kind {
		case property.TypePackage, property.TypePackageRequired:
			reportDependency(p, at.Field("type"), property.TypePackageRequired, at.Field("value"))
		case property.TypeGVK, property.TypeGVKRequired:
			reportDependency(p, at.Field("type"), property.TypeGVKRequired, at.Field("value"))
		case property.TypeConstraint:
			reportDependency(p, at.Field("type"), kind, at.Field("value"))
		}
	}
	if p.CSV == nil {
		return
	}
	for _, list := range []string{"customresourcedefinitions", "apiservicedefinitions"} {
		for at := range p.CSV.At("spec", list, "required").Items() {
			reportDependency(p, at, property.TypeGVKRequired, at)
		}
	}
}

func reportDependency(p *pass, at source.Place, propertyType string, value source.Place) {
	what := "has an olm.constraint"
	switch propertyType {
	case property.TypePackageRequired:
		what = fmt.Sprintf("requires package %q", value.Field("packageName").Text())
	case property.TypeGVKRequired:
		what = fmt.Sprintf("requires the API of kind %q", value.Field("kind").Text())
	}
	p.report(finding{
		at: at, on: target.OLMv1.On,
		message: fmt.Sprintf("the bundle %s, and OLMv1 resolves no dependencies", what),
		effect:  olmV1Refuses(fmt.Sprintf("has a dependency declared via property %q which is currently not supported", propertyType)),
		help:    "remove the dependency, and tell users what to install first",
	})
}
