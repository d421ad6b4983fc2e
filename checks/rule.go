package checks

import (
	"strings"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/edit"
	"github.com/olmlint/olmlint/internal/source"
	"github.com/olmlint/olmlint/internal/target"
)

// rule is one check, and its page of the manual.
type rule struct {
	id       string
	severity Severity
	summary  string
	// explain is Markdown. A Go raw string cannot hold a backquote, so ´ stands for it.
	explain string
	optIn   bool
	fixable bool

	needs need
	when  occasion
	// certificates marks the rules that also look at the old OpenShift that is assumed for their sake.
	certificates bool
	// yieldsTo holds globs of the rules that explain a fault better. Their finding at the same field replaces this rule's.
	yieldsTo []string

	// check runs once for a bundle, and checkOn once for each of its targets. A rule has one or both.
	check   func(p *pass)
	checkOn func(p *pass, t target.Target)
}

// need is how much of a bundle a rule must see. A rule is skipped, and listed as such, on an input that has less.
type need uint8

const (
	// A rule that does not say needs the whole CSV, with its deployments, permissions and webhooks.
	_ need = iota
	// needsSummary is what olm.csv.metadata keeps of the CSV, such as its annotations and install modes.
	needsSummary
	// needsObjects is the manifests that could be read, with or without a CSV.
	needsObjects
	// needsEverything is the whole CSV and every other manifest, for a rule that reports what is not there.
	needsEverything
	// needsFiles is manifests/ and metadata/, with or without a CSV.
	needsFiles
	needsNothing
)

func (n need) isMetBy(b *bundle.Bundle) bool {
	switch {
	case n == needsNothing:
		return true
	case b.Oversize != "":
		return false
	case n == needsFiles:
		return b.Form == bundle.Files
	case n == needsObjects:
		return b.Form >= bundle.Objects
	case b.CSV == nil:
		return false
	case n == needsEverything:
		return b.HasAllManifests()
	}
	return n == needsSummary || b.Form >= bundle.Objects
}

// occasion is the kind of run that a rule belongs to.
type occasion uint8

const (
	always occasion = iota
	// onUpgrade rules run once for each previous version, which must meet the rule's needs too.
	onUpgrade
	withLive
	inSharedNamespace
)

// finding is what a rule reports. The runner adds the rule, the targets and the position, and merges repeats.
type finding struct {
	at source.Place
	// message names the object and the cause. It must be the same on every target with the fault, since equal
	// messages at one place are one finding; and it holds no file name or line. Its quoted parts enter the fingerprint.
	message string
	// label is a few words under the excerpt.
	label, effect, help string
	related             []related
	// severity is the rule's, if it is empty.
	severity Severity
	// on limits the finding to some targets.
	on func(target.Target) bool
	// stillWorks marks an error that the validators raise although the bundle installs. The matrix passes it.
	stillWorks bool
	// identity enters the fingerprint, for a fault that can grow while its place and quoted names stay the same.
	identity string
	fix      fix
}

type related struct {
	at      source.Place
	message string
}

// fix mends a finding. With no edits there is no fix, so the result of package edit needs no check.
type fix struct {
	description string
	// safe means that the fix cannot change what runs.
	safe  bool
	edits []edit.Edit
}

func (r *rule) describe(family string) Rule {
	return Rule{
		ID: r.id, Severity: r.severity, Family: family, Summary: r.summary,
		Explanation: strings.ReplaceAll(r.explain, "´", "`"), OptIn: r.optIn, Fixable: r.fixable,
	}
}
