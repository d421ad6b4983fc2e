package checks

import "testing"

func minKube(version string) change { return set(csvFile, "spec.minKubeVersion", version) }

func openShiftRange(value string) change { return replace(annotationsFile, "v4.14", value) }

func maxOpenShift(value string) change {
	return write(propertiesFile, "properties:\n- type: olm.maxOpenShiftVersion\n  value: "+value+"\n")
}

func TestCSVVersionInvalid(t *testing.T) {
	version := func(text string) []change { return changes(set(csvFile, "spec.version", text)) }
	testRule(t, "csv-version-invalid",
		ruleCase{name: "leading v", changes: version("v1.2.0"), want: []want{{at: "v1.2.0", fixed: " version: 1.2.0"}}},
		ruleCase{name: "missing", changes: changes(unset(csvFile, "spec.version")), want: one(Error, "spec")},
		ruleCase{name: "not even nearly", changes: version("latest"), also: []string{"field-type-invalid"}},
		ruleCase{name: "build part", changes: version("1.2.0-rc.1+4")},
	)
}

func TestMinKubeVersionMissing(t *testing.T) {
	testRule(t, "min-kube-version-missing",
		ruleCase{name: "missing", changes: changes(unset(csvFile, "spec.minKubeVersion")), want: one(Note, "spec")},
		ruleCase{name: "set"},
	)
}

func TestMinKubeVersionInvalid(t *testing.T) {
	testRule(t, "min-kube-version-invalid",
		ruleCase{name: "two numbers", changes: changes(minKube(`"1.25"`)), want: []want{{severity: Error, at: `"1.25"`, fixed: `"1.25.0"`}}},
		ruleCase{name: "leading v", changes: changes(minKube("v1.25.0")), want: []want{{severity: Warning, says: []string{"SDK refuses"}, fixed: ": 1.25.0"}}},
		ruleCase{name: "a number is a fault of type", changes: changes(minKube("1.25")), also: []string{"field-type-invalid"}},
		ruleCase{name: "pre-release", changes: changes(minKube("1.25.0-0"))},
	)
}

func TestMinKubeVersionUnmet(t *testing.T) {
	testRule(t, "min-kube-version-unmet",
		ruleCase{name: "older target", changes: changes(minKube("1.29.0")), targets: on("openshift:4.15-4.16"), want: []want{{severity: Error, at: "1.29.0", targets: on("openshift:4.15")}}},
		ruleCase{name: "patch decides", changes: changes(minKube("1.34.2")), want: one(Warning, "1.34.2")},
		ruleCase{name: "whole range", changes: changes(minKube("1.30.0"), openShiftRange("v4.14-v4.15")), targets: bundleDefaults, want: one(Error, "")},
		ruleCase{name: "it cuts the default targets", changes: changes(minKube("1.29.3")), targets: bundleDefaults},
		ruleCase{name: "OLMv1", changes: changes(minKube("1.37.0")), targets: on("olmv1")},
	)
}

func TestSkipRangeInvalid(t *testing.T) {
	skips := func(text string) []change { return changes(annotate("olm.skipRange", text)) }
	testRule(t, "skip-range-invalid",
		ruleCase{name: "leading v", changes: skips(">=v1.0.0 <v1.2.0"), want: one(Error, "'>=v1.0.0 <v1.2.0'")},
		ruleCase{name: "two numbers", changes: skips("<1.2"), want: one(Error, "<1.2")},
		ruleCase{name: "itself", changes: skips("<=1.2.0"), want: one(Warning, "<=1.2.0", "<1.2.0")},
		ruleCase{name: "sound", changes: skips(">=1.0.0 <1.2.0 || 0.9.x")},
	)
}

func TestOpenShiftVersionsInvalid(t *testing.T) {
	const key = "com.redhat.openshift.versions"
	testRule(t, "openshift-versions-invalid",
		ruleCase{name: "exact range", changes: changes(openShiftRange("=v4.14-v4.16")), want: one(Error, "=v4.14-v4.16")},
		ruleCase{name: "backwards", changes: changes(openShiftRange("v4.16-v4.14")), want: one(Error, "", "older release")},
		ruleCase{name: "operator", changes: changes(openShiftRange(`">=v4.14"`)), want: one(Error, "")},
		ruleCase{name: "list", changes: changes(openShiftRange("v4.14,v4.15")), want: one(Warning, "")},
		ruleCase{name: "only on the CSV", changes: changes(replace(annotationsFile, key, "# "), annotate(key, "v4.14")), want: one(Warning, key)},
		ruleCase{name: "the old list", changes: changes(openShiftRange("v4.6,v4.5"), annotate(key, "v4.5"))},
		ruleCase{name: "no v, future end", changes: changes(openShiftRange("4.14-5.3"))},
	)
}

func TestOpenShiftVersionsConflict(t *testing.T) {
	testRule(t, "openshift-versions-conflict",
		ruleCase{name: "open range", changes: changes(minKube("1.29.0")), targets: bundleDefaults, want: []want{{severity: Warning, at: "v4.14", fixed: "versions: v4.16\n"}}},
		ruleCase{name: "closed range", changes: changes(minKube("1.29.0"), openShiftRange("v4.14-v5.1")), want: []want{{fixed: "v4.16-v5.1"}}},
		ruleCase{name: "equal", changes: changes(minKube("1.27.0")), targets: bundleDefaults},
	)
}

func TestMaxOpenShiftVersionInvalid(t *testing.T) {
	annotated := func(value string) change {
		return annotate("olm.properties", `[{"type": "olm.maxOpenShiftVersion", "value": `+value+`}]`)
	}
	testRule(t, "max-openshift-version-invalid",
		ruleCase{name: "lost zero", changes: changes(maxOpenShift("4.20")), want: []want{{severity: Error, at: "4.20", says: []string{"read as 4.2"}, fixed: `"4.20"`}}},
		ruleCase{name: "patch", changes: changes(annotated(`"4.18.2"`)), want: one(Error, `"4.18.2"`)},
		ruleCase{name: "empty", changes: changes(maxOpenShift(`""`)), want: one(Error, `""`)},
		ruleCase{name: "twice", changes: changes(maxOpenShift(`"4.18"`), annotated(`"4.19"`)), want: one(Error, `"4.19"`, "twice")},
		ruleCase{name: "leading v on OLMv1", changes: changes(maxOpenShift("v4.22")), targets: on("openshift:4.21", "openshift:4.21+olmv1"), want: []want{{targets: on("openshift:4.21+olmv1")}}},
		ruleCase{name: "plain annotation", changes: changes(annotate("olm.maxOpenShiftVersion", "4.18")), want: one(Warning, "olm.maxOpenShiftVersion")},
		ruleCase{name: "number that keeps its digits", changes: changes(maxOpenShift("4.18"))},
		ruleCase{name: "same in both places", changes: changes(maxOpenShift(`"4.20"`), annotated(`"4.20"`))},
	)
}

func TestMaxOpenShiftVersionBlocks(t *testing.T) {
	limit := changes(maxOpenShift(`"4.16"`))
	testRule(t, "max-openshift-version-blocks",
		ruleCase{name: "past it", changes: limit, targets: on("openshift:4.15-4.17"), want: []want{{severity: Warning, targets: on("openshift:4.16", "openshift:4.17")}}},
		ruleCase{name: "at it", changes: limit, targets: on("openshift:4.16"), want: one(Note, `"4.16"`)},
		ruleCase{name: "4.23 is 5.0", changes: changes(maxOpenShift(`"5.0"`)), targets: on("openshift:4.23"), want: one(Note, "")},
		ruleCase{name: "before it", changes: limit, targets: on("openshift:4.15", "kubernetes:1.34")},
	)
}
