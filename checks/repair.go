package checks

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/source"
)

// Repair is what fixing would do to the inputs.
type Repair struct {
	// Changes has one entry for each file, in the order of the inputs.
	Changes []Change
	// Declined are the fixes that were left out because the check of their result failed.
	Declined []Declined
}

// Change is the old and the new content of one file.
type Change struct {
	Path          string
	Before, After []byte
	// Fixes are the descriptions of the fixes that were made.
	Fixes []string
	// Sources are the files under config/ from which the changed parts are generated, if they are.
	Sources []string
}

// Declined is a finding whose fix would have done harm, and why.
type Declined struct {
	Finding Finding
	Reason  string
}

// PlanRepair works out the fixes of the findings that Run would report, the unsafe ones too if unsafe is set.
// It applies them in memory until none is left, keeps only those that bring no new error, and writes nothing.
func PlanRepair(ctx context.Context, options Options, unsafe bool) (*Repair, error) {
	known, err := loadBaseline(options.Baseline)
	if err != nil {
		return nil, err
	}
	b, err := openBatch(ctx, options)
	if err != nil {
		return nil, err
	}
	defer b.close()
	repairs, failures := make([]Repair, len(b.settings)), make([]error, len(b.settings))
	err = b.each(ctx, func(i int, t *trial) {
		m := mender{loader: b.loader, known: known, unsafe: unsafe}
		var mended draft
		mended, repairs[i].Declined = m.mend(t)
		repairs[i].Changes, failures[i] = mended.changesFrom(t.Bundle)
	})
	whole := &Repair{}
	for _, repair := range repairs {
		whole.Changes, whole.Declined = append(whole.Changes, repair.Changes...), append(whole.Declined, repair.Declined...)
	}
	return whole, cmp.Or(err, cmp.Or(failures...))
}

func (d draft) changesFrom(original *bundle.Bundle) ([]Change, error) {
	var changes []Change
	before := slices.Concat(original.Manifests, original.Metadata)
	for i, file := range slices.Concat(d.Manifests, d.Metadata) {
		if file.Text == before[i].Text {
			continue
		}
		path := filepath.FromSlash(file.Path)
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Path, source.Cause(err))
		}
		mark, isUnchanged := strings.CutSuffix(string(data), before[i].Text)
		if !isUnchanged || mark != "" && mark != "\ufeff" {
			return nil, fmt.Errorf("%s changed while it was being checked", file.Path)
		}
		change := Change{Path: file.Path, Before: data, After: []byte(mark + file.Text)}
		for _, f := range d.applied {
			if f.fix.edits[0].File.Path == file.Path {
				change.Fixes = append(change.Fixes, f.fix.description)
				change.Sources = append(change.Sources, generatedFrom(original, f)...)
			}
		}
		slices.Sort(change.Sources)
		change.Sources = slices.Compact(change.Sources)
		changes = append(changes, change)
	}
	return changes, nil
}

// generatedFrom names the source of the text that a fix edits, where the Operator SDK's `make bundle` writes the CSV.
func generatedFrom(b *bundle.Bundle, f *fault) []string {
	if b.CSV == nil || f.fix.edits[0].File.Path != b.CSV.Object.At.File.Path {
		return nil
	}
	project := filepath.Join(filepath.FromSlash(b.Input), "..")
	bases, _ := filepath.Glob(filepath.Join(project, "config", "manifests", "bases", "*.clusterserviceversion.yaml"))
	base := "config/manifests/bases/" + b.Package + ".clusterserviceversion.yaml"
	if len(bases) == 1 {
		base = "config/manifests/bases/" + filepath.Base(bases[0])
	} else if len(bases) == 0 && b.CSV.Annotations["operators.operatorframework.io/builder"] == "" {
		return nil
	}
	isWithin := func(at source.Place) bool {
		start := f.fix.edits[0].Start
		return at.Exists() && at.Written().Start <= start && start <= at.Written().End+strings.IndexByte(at.File.Text[at.Written().End:]+"\n", '\n')
	}
	csv := rootOf(f.at)
	switch strategy := csv.Field("spec", "install", "spec"); {
	case isWithin(strategy.Field("deployments")):
		return []string{"config/manager/manager.yaml, or the patch in config/default/ that sets the field"}
	case isWithin(strategy):
		return []string{"config/rbac/"}
	case isWithin(csv.Field("spec", "webhookdefinitions")):
		return []string{"config/webhook/"}
	}
	return []string{base}
}
