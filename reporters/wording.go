package reporters

import (
	"fmt"
	"strings"

	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/internal/printable"
)

// A detail is a labelled remark under a headline, such as a finding's effect or help.
type detail struct {
	label, text string
}

// details is what every format for people says about a finding after its message, leaving out what is empty.
func details(f checks.Finding) []detail {
	var kept []detail
	for _, d := range []detail{
		{"effect", f.Effect},
		{"help", f.Help},
		{"fix", fixAdvice(f.Fix)},
		{"targets", foldTargets(f.Targets)},
		{"bundle", bundleUnlessEvident(f)},
	} {
		if d.text != "" {
			kept = append(kept, d)
		}
	}
	return kept
}

func fixAdvice(fix *checks.Fix) string {
	switch {
	case fix == nil:
		return ""
	case fix.Safe:
		return "run with --fix to " + fix.Description
	default:
		return "run with --fix --unsafe-fixes to " + fix.Description
	}
}

// A file's path does not tell its bundle when it is a catalog, or another input such as the previous version.
func bundleUnlessEvident(f checks.Finding) string {
	dir := strings.TrimSuffix(strings.TrimPrefix(f.Bundle, "./"), "/")
	if dir == "." || strings.HasPrefix(strings.TrimPrefix(f.File, "./")+"/", dir+"/") {
		return ""
	}
	return f.Bundle
}

// relatedDetails gives related places in words, for where no excerpt shows them.
func relatedDetails(related []checks.Related) []detail {
	places := make([]detail, len(related))
	for i, r := range related {
		places[i] = detail{"see", position(r.Location) + ": " + r.Message}
	}
	return places
}

// plainDetails is a printable "label: text" for each detail, each after a line break.
func plainDetails(ds []detail) string {
	var out strings.Builder
	for _, d := range ds {
		fmt.Fprintf(&out, "\n%s: %s", d.label, indented(d.text, 2))
	}
	return out.String()
}

// plainFinding is a whole finding without an excerpt, starting with its position.
func plainFinding(f checks.Finding) string {
	return printable.Line(position(f.Location)+": "+f.Message) + plainDetails(append(relatedDetails(f.Related), details(f)...))
}

// lines splits text that may run over several lines, and makes each printable.
func lines(text string) []string {
	split := strings.Split(strings.TrimRight(text, "\n"), "\n")
	for i, line := range split {
		split[i] = printable.Line(line)
	}
	return split
}

// indented is printable text whose lines after the first are indented.
func indented(text string, indent int) string {
	return strings.Join(lines(text), "\n"+strings.Repeat(" ", indent))
}

func bundleTitle(input, pkg, version string) string {
	if name := strings.TrimSpace(pkg + " " + version); name != "" {
		return input + " (" + name + ")"
	}
	return input
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// clip cuts s to at most limit bytes, between characters, and marks the cut.
func clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit-len(ellipsis)], "") + ellipsis
}

const ellipsis = "..."
