package checks

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/olmlint/olmlint/internal/source"
)

// mendableFault has a fix, which may change only the lines that have one of its words.
type mendableFault struct {
	rule   string
	change change
	words  []string
}

const strayCommas = "{\n  \"apiVersion\": \"v1\",\n  \"kind\": \"Namespace\",\n  \"metadata\": {\n    \"name\": \"widget-system\",\n" +
	"    \"annotations\": {\"note\": \"it's é\",},\n    \"labels\": {\n      \"pod-security.kubernetes.io/enforce\": \"restricted\",\n    }\n  }\n}"

// Of each group, a bundle gets one fault at most.
var mendableFaults = [][]mendableFault{
	{
		{"namespace-template-invalid", nsTemplate(strayCommas), []string{"it'", "restricted"}},
		{"namespace-template-invalid", nsTemplate(strings.NewReplacer(`"it's é",`, "true", `d",`, `d"`).Replace(strayCommas)), []string{"note"}},
		{"psa-label-invalid", nsTemplate(strings.NewReplacer(`é",`, `é"`, `restricted",`, `Restricted"`).Replace(strayCommas)), []string{"Restricted"}},
		{"psa-label-invalid", nsTemplate(strings.NewReplacer(`é",`, `é"`, `d",`, `d"`, "enforce", "enfroce").Replace(strayCommas)), []string{"enfroce"}},
	},
	{
		{"psa-enforce-violation", unset(csvFile, containerPath+".securityContext"), nil},
		{"psa-enforce-violation", unset(csvFile, containerPath+".securityContext.capabilities"), nil},
		{"psa-enforce-violation", set(csvFile, containerPath+".securityContext", "{}"), []string{"securityContext"}},
	},
	{{"psa-enforce-violation", unset(csvFile, podPath+".securityContext.seccompProfile"), nil}},
	{{"annotation-not-string", set(csvFile, "metadata.annotations[certified]", "false"), []string{"certified"}}},
	{{"field-type-invalid", set(csvFile, containerPath+".env", "[{name: WORKERS, value: 12}]"), []string{"12"}}},
	{{"csv-annotation-case", annotate("olm.skiprange", "<1.2.0"), []string{"skiprange"}}},
	{{"csv-annotation-json", annotate("console.openshift.io/plugins", `["widgets",]`), []string{"widgets"}}},
	{{"webhook-port-mismatch", unset(csvFile, webhookPath+".targetPort"), nil}},
	{{"crd-invalid", set(crdFile, "metadata.namespace", "elsewhere"), []string{"elsewhere"}}},
	{{
		"webhook-cert-secret-missing",
		together(withVolumes("{name: leftover, secret: {secretName: webhook-server-cert}}"), withMounts(mountOf("leftover", "/etc/webhook-certs"))),
		[]string{"webhook-server-cert", "leftover", "webhook-certs", "secret", "volume", "]", "{", "}"},
	}},
}

var lastingFaults = []change{
	set(csvFile, "spec.colour", "red"), set(serviceFile, "spec.ports[0].port", "70000"), set(crdFile, "spec.scope", "Everywhere"),
	set(csvFile, deploymentPath+".spec.selector.matchLabels.app", "other"), annotate("olm.skipRange", "soon"),
	set(annotationsFile, "annotations[operators.operatorframework.io.bundle.channels.v1]", `""`),
}

func randomFaults(random *rand.Rand) (faults []mendableFault, all []change) {
	for _, group := range mendableFaults {
		if random.IntN(3) == 0 {
			faults = append(faults, oneOf(random, group...))
			all = append(all, faults[len(faults)-1].change)
		}
	}
	return faults, all
}

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

var bundleFiles = []string{csvFile, crdFile, serviceFile, annotationsFile}

// restyle writes each file in another way that means the same.
func restyle(random *rand.Rand) change {
	return func(t *testing.T, dir string) {
		for _, file := range bundleFiles {
			text := restyled(t, random, readText(t, filepath.Join(dir, file)))
			text = oneOf(random, "", "", "\ufeff") + oneOf(random, text, strings.TrimSuffix(text, "\n"))
			write(file, strings.ReplaceAll(text, "\n", oneOf(random, "\n", "\r\n")))(t, dir)
		}
	}
}

func restyled(t *testing.T, random *rand.Rand, text string) string {
	if random.IntN(4) == 0 {
		asJSON, _ := json.MarshalIndent(source.Parse(text)[0].Root.Unstructured(), "", oneOf(random, "  ", "\t"))
		return string(asJSON) + "\n"
	}
	root := parseYAML(t, text).Content[0]
	restyleNode(random, root, oneOf(random, 0, 0, 5, 100), false)
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	if encoder.SetIndent(oneOf(random, 2, 4)); random.IntN(2) == 0 {
		encoder.CompactSeqIndent()
	}
	if err := encoder.Encode(root); err != nil {
		t.Fatal(err)
	}
	return oneOf(random, "", "---\n", "# é\n", "---\n# é\n") + out.String()
}

func restyleNode(random *rand.Rand, n *yaml.Node, flowPercent int, inFlow bool) {
	if n.Kind == yaml.ScalarNode {
		if n.Tag == "!!str" {
			n.Style = oneOf(random, 0, 0, 0, yaml.SingleQuotedStyle, yaml.DoubleQuotedStyle)
		}
		if strings.HasPrefix(n.Value, "{") {
			n.Style = oneOf(random, yaml.LiteralStyle, yaml.FoldedStyle, yaml.SingleQuotedStyle, yaml.DoubleQuotedStyle)
		}
		return
	}
	if n.Style = 0; inFlow || random.IntN(100) < flowPercent {
		n.Style, inFlow = yaml.FlowStyle, true
	}
	for _, child := range n.Content {
		restyleNode(random, child, flowPercent, inFlow)
	}
	if n.Kind != yaml.MappingNode {
		return
	}
	pairs := slices.Collect(slices.Chunk(n.Content, 2))
	random.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
	for _, pair := range pairs {
		if !inFlow && random.IntN(6) == 0 {
			pair[0].HeadComment = "# above, é: [x"
		}
		if !inFlow && pair[1].Kind == yaml.ScalarNode && random.IntN(6) == 0 {
			pair[1].LineComment = "# beside"
		}
	}
	n.Content = slices.Concat(pairs...)
}

func propertyOptions(dir string) Options {
	return Options{Inputs: []string{dir}, Targets: []string{"kubernetes:1.34"}, Jobs: 1}
}

func verdictsOf(findings []Finding) []string {
	var verdicts []string
	for _, f := range findings {
		verdicts = append(verdicts, fmt.Sprintln(f.Fingerprint, f.Severity, f.Rule, f.Message, f.Targets))
	}
	return slices.Sorted(slices.Values(verdicts))
}

// eachSeed runs a property on a fixed set of random cases.
func eachSeed(t *testing.T, count uint64, property func(t *testing.T, random *rand.Rand)) {
	for seed := range count {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			property(t, rand.New(rand.NewPCG(seed, 1)))
		})
	}
}

func TestStyleNeverChangesTheFindings(t *testing.T) {
	eachSeed(t, 60, func(t *testing.T, random *rand.Rand) {
		_, faults := randomFaults(random)
		faults = append(faults, oneOf(random, lastingFaults...), oneOf(random, lastingFaults...))
		plain := mustRun(t, propertyOptions(fixture(t, faults...))).Findings
		styled := mustRun(t, propertyOptions(fixture(t, append(faults, restyle(random))...))).Findings
		if got, want := verdictsOf(styled), verdictsOf(plain); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
		for _, f := range styled {
			checkLiesOnText(t, f.Location)
			for _, r := range f.Related {
				checkLiesOnText(t, r.Location)
			}
		}
	})
}

func checkLiesOnText(t *testing.T, l Location) {
	t.Helper()
	text := strings.TrimPrefix(readText(t, l.File), "\ufeff")
	marked := text[offsetOf(text, l.Line, l.Column):offsetOf(text, l.EndLine, l.EndColumn)]
	if marked == "" || marked != strings.TrimSpace(marked) || strings.HasPrefix(marked, "#") || !strings.HasPrefix(marked, pointedAt(l)) {
		t.Errorf("%d:%d marks %q, and its excerpt %q, in:\n%s", l.Line, l.Column, marked, pointedAt(l), text)
	}
}

func TestReportsAreTheSameForAnyJobs(t *testing.T) {
	random, options := rand.New(rand.NewPCG(1, 2)), Options{Jobs: 1}
	for range 8 {
		_, faults := randomFaults(random)
		options.Inputs = append(options.Inputs, fixture(t, slices.Concat(faults, lastingFaults[random.IntN(len(lastingFaults)):])...))
	}
	want := mustRun(t, options)
	for _, options.Jobs = range []int{1, 2, 16} {
		if got := mustRun(t, options); !reflect.DeepEqual(got, want) {
			t.Errorf("with %d jobs:\n%s\nwant:\n%s", options.Jobs, describe(got.Findings), describe(want.Findings))
		}
	}
}

func mustPlan(t *testing.T, options Options, unsafe bool) *Repair {
	t.Helper()
	plan, err := PlanRepair(t.Context(), options, unsafe)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func TestFixesMendAndTouchNothingElse(t *testing.T) {
	eachSeed(t, 100, func(t *testing.T, random *rand.Rand) {
		faults, all := randomFaults(random)
		options := propertyOptions(fixture(t, append(all, restyle(random))...))
		plan := mustPlan(t, options, true)
		if len(faults) > 0 && len(plan.Changes) == 0 || len(plan.Declined) > 0 {
			t.Errorf("%d files change, and these fixes are declined: %+v", len(plan.Changes), plan.Declined)
		}
		var after strings.Builder
		for _, c := range plan.Changes {
			checkUntouched(t, string(c.Before), string(c.After), faults)
			writeText(t, c.Path, string(c.After))
			after.Write(c.After)
		}
		for _, f := range mustRun(t, options).Findings {
			if f.Severity == Error || slices.ContainsFunc(faults, func(m mendableFault) bool { return m.rule == f.Rule }) {
				t.Errorf("the fixes leave:\n%s\nin:\n%s", describe([]Finding{f}), &after)
			}
		}
		if again := mustPlan(t, options, true); len(again.Changes) > 0 {
			t.Errorf("a second run would %q", again.Changes[0].Fixes)
		}
	})
}

func checkUntouched(t *testing.T, before, after string, faults []mendableFault) {
	t.Helper()
	form := func(text string) [4]bool {
		return [4]bool{strings.HasPrefix(text, "\ufeff"), strings.HasSuffix(text, "\n"), strings.Contains(text, "\r"), strings.Count(text, "\r\n") == strings.Count(text, "\n")}
	}
	if form(before) != form(after) {
		t.Errorf("the byte order mark or the line ends changed:\n%q\n%q", before, after)
	}
	rest := after
	for line := range strings.Lines(before) {
		line = strings.TrimRight(line, ",\r\n") // A comma goes with the last entry of a JSON object.
		mayChange := func(m mendableFault) bool {
			return slices.ContainsFunc(m.words, func(word string) bool { return strings.Contains(line, word) })
		}
		if slices.ContainsFunc(faults, mayChange) || strings.ContainsAny(line, "{[") && strings.Contains(line, "}") || strings.Contains(line, "# above") {
			continue
		}
		var isKept bool
		if _, rest, isKept = strings.Cut(rest, line); !isKept {
			t.Fatalf("the line %q is not in its place in:\n%s", line, after)
		}
	}
}
