package apiserver

import (
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

const defaultProgressDeadlineSeconds = 600

// Deployment returns the reasons why the server would refuse to create d.
// A mount of an undeclared volume is a NotFound error at volumeMounts[i].name, with the name as its BadValue.
func Deployment(d *appsv1.Deployment) field.ErrorList {
	var c checker
	metadata, spec := field.NewPath("metadata"), field.NewPath("spec")
	if d.GenerateName == "" {
		c.required(metadata.Child("name"), d.Name, validation.IsDNS1123Subdomain)
	}
	c.labels(metadata.Child("labels"), d.Labels)
	c.annotations(metadata.Child("annotations"), d.Annotations)

	c.nonNegative(spec.Child("replicas"), ptr.Deref(d.Spec.Replicas, 1))
	c.deploymentSelector(spec, &d.Spec)
	c.podTemplate(spec.Child("template"), &d.Spec.Template)
	c.strategy(spec.Child("strategy"), d.Spec.Strategy)
	c.nonNegative(spec.Child("revisionHistoryLimit"), ptr.Deref(d.Spec.RevisionHistoryLimit, 0))
	c.rolloutTimes(spec, &d.Spec)
	return c.errs
}

func (c *checker) deploymentSelector(path *field.Path, spec *appsv1.DeploymentSpec) {
	at := path.Child("selector")
	if !c.require(at, spec.Selector != nil) || !c.parsedSelector(at, spec.Selector) {
		return
	}
	selector, err := metav1.LabelSelectorAsSelector(spec.Selector)
	switch {
	case err != nil:
		c.add(field.Invalid(at, spec.Selector, "invalid label selector"))
	case selector.Empty():
		c.add(field.Invalid(at, spec.Selector, "empty selector is invalid for deployment"))
	case !selector.Matches(labels.Set(spec.Template.Labels)):
		c.add(field.Invalid(path.Child("template", "metadata", "labels"), spec.Template.Labels, "`selector` does not match template `labels`"))
	}
}

func (c *checker) strategy(path *field.Path, strategy appsv1.DeploymentStrategy) {
	known := emptyOrOneOf(c, path.Child("type"), strategy.Type, appsv1.RecreateDeploymentStrategyType, appsv1.RollingUpdateDeploymentStrategyType)
	rolling, path := strategy.RollingUpdate, path.Child("rollingUpdate")
	if !known || rolling == nil {
		return
	}
	if strategy.Type == appsv1.RecreateDeploymentStrategyType {
		c.add(field.Forbidden(path, "may not be specified when strategy `type` is 'Recreate'"))
		return
	}
	before := len(c.errs)
	c.shareOfPods(path.Child("maxUnavailable"), rolling.MaxUnavailable)
	c.countOrPercent(path.Child("maxSurge"), rolling.MaxSurge)
	zero := func(value *intstr.IntOrString) bool { return value != nil && amount(*value) == 0 }
	if len(c.errs) == before && zero(rolling.MaxUnavailable) && zero(rolling.MaxSurge) {
		c.add(field.Invalid(path.Child("maxUnavailable"), *rolling.MaxUnavailable, "may not be 0 when `maxSurge` is 0"))
	}
}

func (c *checker) rolloutTimes(path *field.Path, spec *appsv1.DeploymentSpec) {
	minReady, deadline := path.Child("minReadySeconds"), path.Child("progressDeadlineSeconds")
	c.nonNegative(minReady, spec.MinReadySeconds)
	switch seconds := spec.ProgressDeadlineSeconds; {
	case seconds == nil && spec.MinReadySeconds >= defaultProgressDeadlineSeconds:
		c.add(field.Invalid(minReady, spec.MinReadySeconds, "must be less than progressDeadlineSeconds, which defaults to 600"))
	case seconds != nil && c.nonNegative(deadline, *seconds) && *seconds <= spec.MinReadySeconds:
		c.add(field.Invalid(deadline, *seconds, "must be greater than minReadySeconds"))
	}
}
