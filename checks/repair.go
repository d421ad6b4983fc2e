package checks

import (
	"bytes"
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
	if err = cmp.Or(err, cmp.Or(failures...)); err != nil {
		return nil, err
	}
	return joinRepairs(repairs)
}

// joinRepairs keeps one change for a file that several bundles share through links.
func joinRepairs(repairs []Repair) (*Repair, error) {
	whole, byFile := &Repair{}, map[string]Change{}
	for _, repair := range repairs {
		whole.Declined = append(whole.Declined, repair.Declined...)
		for _, change := range repair.Changes {
			absolute, _ := filepath.Abs(filepath.FromSlash(change.Path)) // If this fails, so does the next.
			file, err := filepath.EvalSymlinks(absolute)
			switch earlier, isShared := byFile[file]; {
			case err != nil:
				return nil, fmt.Errorf("%s: %w", change.Path, source.Cause(err))
			case !isShared:
				byFile[file], whole.Changes = change, append(whole.Changes, change)
			case !bytes.Equal(earlier.After, change.After):
				return nil, fmt.Errorf("%s and %s are one file, and their bundles need different fixes in it; fix one bundle at a time", earlier.Path, change.Path)
			}
		}
	}
	return whole, nil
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
		var own []*fault
		for _, f := range d.applied {
			if f.fix.edits[0].File.Path == file.Path {
				own, change.Fixes = append(own, f), append(change.Fixes, f.fix.description)
			}
		}
		if original.CSV != nil && original.CSV.Object.At.File.Path == file.Path {
			change.Sources = generatedFrom(original, own)
		}
		changes = append(changes, change)
	}
	return changes, nil
}
