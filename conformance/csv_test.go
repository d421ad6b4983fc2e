//go:build conformance

package conformance

import (
	"context"
	"testing"
	"time"

	"github.com/operator-framework/api/crds"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/olmlint/olmlint/internal/apiserver"
)

var crdType = metav1.TypeMeta{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition"}

func TestCSV(t *testing.T) {
	t.Parallel()
	specs := variants[v1alpha1.ClusterServiceVersionSpec](t, "csvs", 700)
	valid := specs[0]
	templates := append(variants[corev1.PodTemplateSpec](t, "templates", 800), variants[corev1.PodTemplateSpec](t, "newer-templates", 400)...)
	for _, template := range templates {
		spec := valid.DeepCopy()
		spec.InstallStrategy.StrategySpec.DeploymentSpecs[0].Spec = deploymentOf(template).Spec
		specs = append(specs, spec)
	}

	server.create(t, crds.ClusterServiceVersion())
	must(t, wait.PollUntilContextTimeout(t.Context(), 100*time.Millisecond, startTimeout, true, func(ctx context.Context) (bool, error) {
		return server.serves(ctx, collection(csvOf(valid))), nil
	}))
	csvs := newAgreement(t)
	for _, spec := range specs {
		csv := csvOf(spec)
		csvs.check(apiserver.CSV(csv), server.dryRun(t, csv), csv)
	}
}

func csvOf(spec *v1alpha1.ClusterServiceVersionSpec) *v1alpha1.ClusterServiceVersion {
	return &v1alpha1.ClusterServiceVersion{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1alpha1.ClusterServiceVersionAPIVersion, Kind: v1alpha1.ClusterServiceVersionKind},
		ObjectMeta: metav1.ObjectMeta{Name: "widget.v1.0.0"},
		Spec:       *spec,
	}
}
