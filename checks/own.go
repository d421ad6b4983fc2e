package checks

import (
	"fmt"
	"slices"

	"github.com/olmlint/olmlint/internal/source"
)

var ownRules = []*rule{&suppressionUnused, &suppressionInvalid, &limitExceeded, &internalError}

var limitExceeded = rule{
	id: "limit-exceeded", severity: Error, needs: needsNothing,
	summary: "A file or bundle is past one of olmlint's limits, and was not checked.",
	explain: `olmlint refuses input that is far larger or deeper than any real bundle, so that one bad file cannot use up a
build machine. The usual cause is a file that does not belong in the bundle, or aliases that expand without end.
´docs/limits.md´ states the limits.`,
	check: func(p *pass) {
		refuse := func(at source.Place, what, reason string) {
			p.report(finding{at: at, message: what + " was not checked: " + reason, help: "take out what does not belong in a bundle"})
		}
		if p.Oversize != "" {
			refuse(p.Home, "the bundle", p.Oversize)
		}
		for _, file := range slices.Concat(p.Manifests, p.Metadata) {
			if file.IsTooLarge() {
				refuse(file.At(0), "the file", file.Unreadable.Error())
			}
			if i := slices.IndexFunc(file.Documents, func(d source.Document) bool { return d.Error != nil && d.Error.Limit }); i >= 0 {
				refuse(file.At(file.Documents[i].Error.Offset), "the file", file.Documents[i].Error.Reason)
			}
		}
	},
}

var internalError = rule{
	id: "internal-error", severity: Error, needs: needsNothing,
	summary: "A rule or an upstream validator crashed, so part of the bundle was not checked.",
	explain: `The fault is in olmlint or in a library that it calls, not necessarily in the bundle. All other rules and
files were still checked. Please report it with the bundle. Until it is mended, ´--disable´ turns the rule off.`,
	check: func(p *pass) {
		for _, file := range slices.Concat(p.Manifests, p.Metadata) {
			if file.Crash != "" {
				p.report(crash(file.At(0), "loading the file", file.Crash))
			}
		}
	},
}

func crash(at source.Place, what string, cause any) finding {
	return finding{
		at:      at,
		message: fmt.Sprintf("%s crashed: %v", what, cause),
		effect:  "the faults that it would have found are not reported",
		help:    "report this to olmlint's maintainers, with the bundle",
	}
}
