package checks

// Severity says how sure and how bad a finding is.
type Severity string

const (
	// Error means that the bundle fails on a firm target, that a stated intent is silently lost,
	// or that the standard validators refuse it.
	Error Severity = "error"
	// Warning is a likely failure, or a trap.
	Warning Severity = "warning"
	// Note is advice.
	Note Severity = "note"
)

// AtLeast reports whether s is as severe as other, or more so.
func (s Severity) AtLeast(other Severity) bool { return s.rank() >= other.rank() }

func (s Severity) rank() int {
	switch s {
	case Error:
		return 3
	case Warning:
		return 2
	case Note:
		return 1
	}
	return 0
}

// Report is the result of one run.
type Report struct {
	// Bundles are in the order of the inputs.
	Bundles []Bundle
	// Findings are sorted by bundle, then by file and position.
	Findings []Finding
	Summary  Summary
	// Rules are the rules that were turned on, sorted by id.
	Rules []Rule
}

// Bundle describes one bundle that was checked.
type Bundle struct {
	// Input is the bundle's own directory, its image, or CATALOG#NAME for an entry of a catalog.
	Input   string   `json:"input"`
	Package string   `json:"package"`
	Version string   `json:"version"`
	Targets []string `json:"targets"`
	// PodSecurity maps each target with Pod Security admission to the strictest level that admits every pod.
	PodSecurity map[string]string `json:"podSecurity"`
	// Skipped lists the rules that could not run on this input, and SkipReason says why.
	Skipped    []string `json:"skipped"`
	SkipReason string   `json:"skipReason,omitempty"`
}

// Summary counts a report's findings, and those that a suppression or the baseline left out.
type Summary struct {
	Errors     int `json:"errors"`
	Warnings   int `json:"warnings"`
	Notes      int `json:"notes"`
	Suppressed int `json:"suppressed"`
}

// Finding is one fault, at the text to edit.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	// Message names the object and the cause, and stands alone.
	Message string `json:"message"`
	// Effect is what a user would see on a cluster. It may be empty.
	Effect string `json:"effect,omitempty"`
	// Help says what to change. It may run over several lines, with a command on each.
	Help string `json:"help"`
	// Bundle is the Input of the bundle that has the fault.
	Bundle string `json:"bundle"`
	Location
	// Label is a few words about the text at Location. It may be empty.
	Label string `json:"label,omitempty"`
	// Targets are those of the bundle's targets on which the fault shows.
	Targets []string  `json:"targets"`
	Related []Related `json:"related"`
	// Fingerprint is unique within a bundle, and survives moved lines and a new bundle version.
	Fingerprint string `json:"fingerprint"`
	Fix         *Fix   `json:"fix,omitempty"`
}

// Location is a stretch of a file. Lines and columns start at 1, columns count Unicode code points,
// and EndColumn is the first column after the stretch.
type Location struct {
	// File is a path with forward slashes, as relative as the input was. A file in an image is IMAGE/PATH.
	// A fault of a missing file is at line 1 of the nearest file that exists, or of the bundle's directory.
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"endLine"`
	EndColumn int    `json:"endColumn"`
	// Excerpt is the text of Line as written, control characters included. A long line is cut to the part
	// around Column, and ExcerptColumn is the column of the first character that was kept.
	Excerpt       string `json:"-"`
	ExcerptColumn int    `json:"-"`
}

// Related is a second place that explains a finding.
type Related struct {
	Message string `json:"message"`
	Location
}

// Fix is a set of edits that mends a finding.
type Fix struct {
	// Description is an instruction, such as "remove the trailing commas".
	Description string `json:"description"`
	// Safe means that the fix cannot change what runs.
	Safe  bool   `json:"safe"`
	Edits []Edit `json:"edits"`
}

// Edit replaces the text at Location; an empty Location inserts.
type Edit struct {
	Location
	Text string `json:"text"`
}

// Rule describes one check.
type Rule struct {
	ID string `json:"id"`
	// Severity is the usual one. A finding may have another, as Explanation says.
	Severity Severity `json:"severity"`
	// Family groups related rules in listings, such as "Pod Security".
	Family string `json:"family"`
	// Summary is one sentence.
	Summary string `json:"summary"`
	// Explanation gives the cause, the effect and the fix, in Markdown that also reads well as plain text.
	Explanation string `json:"explanation"`
	// OptIn rules run only when they are enabled.
	OptIn bool `json:"optIn"`
	// Fixable rules offer a Fix for some of their findings.
	Fixable bool `json:"fixable"`
}

// Matrix says on which clusters one bundle works.
type Matrix struct {
	Input   string      `json:"input"`
	Package string      `json:"package"`
	Version string      `json:"version"`
	Rows    []MatrixRow `json:"rows"`
	// Skipped lists the rules that could not run on this input, and SkipReason says why.
	Skipped    []string `json:"skipped"`
	SkipReason string   `json:"skipReason,omitempty"`
	// Declared is the bundle's own com.redhat.openshift.versions, or empty.
	Declared string `json:"declared"`
	// OpenShiftVersions is the com.redhat.openshift.versions that the bundle can claim, or empty if it works on no release.
	OpenShiftVersions string `json:"openshiftVersions"`
}

// MatrixRow is a run of neighbouring targets with the same result.
type MatrixRow struct {
	// Target names the run as --target would, such as openshift:4.12-4.18, and Targets lists its members.
	Target  string   `json:"target"`
	Targets []string `json:"targets"`
	Works   bool     `json:"works"`
	// Rule and Reason are the first error, if the bundle fails. If it works, they may hold a warning that it is likely to fail.
	Rule   string `json:"rule,omitempty"`
	Reason string `json:"reason,omitempty"`
}
