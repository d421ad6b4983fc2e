package checks

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/olmlint/olmlint/internal/apiserver"
	"github.com/olmlint/olmlint/internal/install"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

// refusalTopic sorts the API server's errors among the rules.
type refusalTopic uint8

const (
	ofOther refusalTopic = iota
	ofSelector
	ofMount
	ofName
	ofAnotherRule
)

// refusal is an error of the API server for a Deployment, with its place in the CSV.
type refusal struct {
	*field.Error
	deployment *install.Deployment
	at         source.Place
	topic      refusalTopic
}

func (p *pass) eachRefusal(topic refusalTopic, describe func(refusal) finding) {
	p.eachPlan(func(plan *install.Plan) {
		for _, d := range plan.Deployments {
			for _, r := range p.refusalsOf(d) {
				if r.topic == topic {
					f := describe(r)
					if strings.Contains(r.Field, "seccompProfile") {
						f.on = target.SeccompField.On
					}
					p.report(f)
				}
			}
		}
	})
}

func (s *subject) refusalsOf(d *install.Deployment) []refusal {
	refusals, known := s.verdicts.deployments[d]
	if known {
		return refusals
	}
	for _, err := range append(apiserver.Deployment(d.Submitted), apiserver.Pod(&d.Submitted.Spec.Template)...) {
		refusals = append(refusals, placeRefusal(d, err))
	}
	if s.verdicts.deployments == nil {
		s.verdicts.deployments = map[*install.Deployment][]refusal{}
	}
	s.verdicts.deployments[d] = refusals
	return refusals
}

func placeRefusal(d *install.Deployment, err *field.Error) refusal {
	path := err.Field
	if own, isOwn := strings.CutPrefix(path, "metadata."); isOwn { // The CSV has name and label for these.
		path = strings.Replace(own, "labels", "label", 1)
	}
	at, mount := d.Locate(path)
	r := refusal{Error: err, deployment: d, at: at}
	switch {
	case mount != nil && err.Type == field.ErrorTypeNotFound:
		if r.topic = ofMount; isCertificateMount(d, *mount) {
			r.topic = ofAnotherRule
		}
	case strings.HasPrefix(path, "spec.template.metadata.annotations") && !at.Exists():
		r.topic = ofAnotherRule // It came from the CSV, whose own metadata is checked.
	case strings.HasPrefix(path, "spec.selector"), path == "spec.template.metadata.labels":
		r.topic = ofSelector
	case path == "name", strings.HasSuffix(path, "].name") && mount == nil, strings.HasPrefix(path, "label"), strings.HasPrefix(path, "spec.template.metadata"):
		r.topic = ofName
	}
	return r
}

// holder names the container at fault, if there is one, and its deployment.
func (r refusal) holder() string {
	if kind, name, _ := strings.Cut(append(holdersOf(r.at), "")[1], "/"); kind == "Container" && name != "" {
		return fmt.Sprintf("container %q of %s", name, r.deployment)
	}
	return r.deployment.String()
}

func (r refusal) finding() finding {
	return finding{
		at: r.at, help: refusalHelp(r.Error),
		message: fmt.Sprintf("the API server refuses %s: %s: %s", r.holder(), strings.TrimPrefix(r.Field, "spec.template.spec."), refusalText(r.Error)),
		effect:  fmt.Sprintf("the CSV fails with: install strategy failed: Deployment.apps %q is invalid", r.deployment.Name),
	}
}
