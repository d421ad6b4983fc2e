package checks

import (
	"os"
	"strings"
	"testing"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/pool"
)

func TestLimitExceeded(t *testing.T) {
	const extra = "manifests/extra.yaml"
	nested := func(depth int) change {
		return write(extra, "{apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: a}, spec: "+strings.Repeat("[", depth)+strings.Repeat("]", depth)+"}")
	}
	bomb := "a: &a [x, x, x, x, x, x, x, x, x, x]\n"
	for name := 'b'; name < 'k'; name++ {
		bomb += string(name) + ": &" + string(name) + " [" + strings.Repeat("*"+string(name-1)+", ", 10) + "]\n"
	}
	says := func(part string) []want { return []want{{severity: Error, says: []string{part}}} }
	testRule(t, "limit-exceeded",
		ruleCase{name: "deep", changes: changes(nested(600)), want: says("500 levels")},
		ruleCase{name: "deeper than the parser goes", changes: changes(nested(20_000)), want: says("500 levels")},
		ruleCase{name: "aliases", changes: changes(write(extra, bomb)), want: says("aliases expanded")},
		ruleCase{name: "many values", changes: changes(write(extra, "["+strings.Repeat("1,", 600_000)+"]")), want: says("500000")},
		ruleCase{name: "large", changes: changes(write(extra, strings.Repeat("#", 33<<20))), want: says("32 MiB")},
		ruleCase{name: "deep, within the limit", changes: changes(nested(400))},
	)
}

func TestCrashIsAFinding(t *testing.T) {
	loader := &bundle.Loader{Pool: pool.New(1)}
	broken := &rule{id: "broken", check: func(*pass) { panic("out of range") }}
	sound := &rule{id: "sound", severity: Note, check: func(p *pass) { p.report(finding{message: "seen"}) }}
	s := newSubject(loader.Load(t.Context(), os.DirFS(fixture(t)), "bundle", true), &settings{rules: []*rule{broken, sound}})
	faults, _ := s.judge(nil, company{})
	if len(faults) != 2 || faults[0].rule != &internalError || faults[0].message != `rule "broken" crashed: out of range` || faults[1].rule != sound {
		t.Errorf("got:\n%s", describe(s.publish(faults)))
	}
}
