package target

import (
	"slices"
	"testing"
)

func FuzzTargetsReadBackFromTheirNames(f *testing.F) {
	for _, spec := range []string{"openshift:4.12-4.18", "Kubernetes:v1.34+olm:v0.16.1", "openshift:4.18-4.20+olmv1", "olmv1:1.6", "olm:0.16", "olm", "kubernetes:1.34+"} {
		f.Add(spec)
	}
	f.Fuzz(func(t *testing.T, spec string) {
		targets, err := Parse(spec)
		if (err == nil) != (len(targets) > 0) {
			t.Fatalf("%q gives %v and the error %v", spec, targets, err)
		}
		for _, run := range append(SplitIntoLineups(targets), slices.Collect(slices.Chunk(targets, 1))...) {
			if again, err := Parse(Span(run[0], run[len(run)-1])); !slices.Equal(again, run) {
				t.Errorf("%v reads back as %v, with the error %v", run, again, err)
			}
		}
	})
}

func FuzzRangesReadBackFromTheirReleases(f *testing.F) {
	for _, text := range []string{"v4.12", "=v4.12", "v4.12-v4.15", "v4.5,v4.6", "v4.7, v4.9", "v4.15-v4.12", "v9.9", ""} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		declared, err := ParseRange(text)
		targets := declared.Targets()
		if err != nil && len(targets) > 0 {
			t.Errorf("%q has both releases and the error %v", text, err)
		}
		if len(targets) == 0 || declared.IsList() {
			return
		}
		written := RangeOf(targets[0], targets[len(targets)-1], declared.IsOpen())
		if again, err := ParseRange(written); err != nil || !slices.Equal(again.Targets(), targets) {
			t.Errorf("%q is written as %q, which gives %v and the error %v", text, written, again.Targets(), err)
		}
	})
}
