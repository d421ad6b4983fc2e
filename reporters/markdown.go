package reporters

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/internal/printable"
)

const (
	// GitHub drops a step summary of over 1 MiB whole. This leaves room for a matrix beside the report.
	markdownMaxSize = 900 << 10
	// markdownReserve is kept for the lines that say what was left out.
	markdownReserve = 1 << 10
	// markdownMaxText keeps one huge value from crowding out the other findings.
	markdownMaxText = 4 << 10
	// markdownMaxNotices does the same for the notices of skipped rules.
	markdownMaxNotices = 20
)

func markdownReport(report *checks.Report, _ Options) ([]byte, error) {
	var out bytes.Buffer
	fmt.Fprintf(&out, "## %s\n\n%s\n", toolName, markdownText(summary(report)))
	if covered := cleanDetails(report); len(covered) > 0 {
		fmt.Fprintf(&out, "\n%s", markdownDetails(covered, ""))
	}
	markdownSkipped(&out, skipNotices(report.Bundles))

	if len(report.Findings) > 0 {
		out.WriteByte('\n')
	}
	for shown, i := range worstFirst(report.Findings) {
		item := markdownFinding(report.Findings[i])
		if out.Len()+len(item) > markdownMaxSize-markdownReserve {
			fmt.Fprintf(&out, "\n%s left out for size. `--format text` and `--format json` list all.\n",
				count(len(report.Findings)-shown, "more finding"))
			break
		}
		out.WriteString(item)
	}
	return out.Bytes(), nil
}

func markdownSkipped(out *bytes.Buffer, notices []string) {
	for i, notice := range notices {
		if i == markdownMaxNotices {
			fmt.Fprintf(out, "\n**Skipped:** %s of rules. `--format json` lists all.\n", count(len(notices)-i, "more set"))
			return
		}
		fmt.Fprintf(out, "\n**Skipped:** %s\n", markdownText(notice))
	}
}

func markdownFinding(f checks.Finding) string {
	return fmt.Sprintf("- **%s** %s at %s: %s\n%s",
		markdownText(string(f.Severity)), markdownCode(f.Rule), markdownCode(position(f.Location)), markdownText(f.Message),
		markdownDetails(append(relatedDetails(f.Related), details(f)...), "  "))
}

// markdownDetails is a list. The further lines of a detail are often commands, so they go in a code block.
func markdownDetails(ds []detail, indent string) string {
	var out strings.Builder
	for _, d := range ds {
		first, rest, _ := strings.Cut(strings.TrimRight(d.text, "\n"), "\n")
		fmt.Fprintf(&out, "%s- %s: %s\n", indent, d.label, markdownText(first))
		if rest == "" {
			continue
		}
		rest = clip(rest, markdownMaxText)
		fence := backticksAround(rest, 3)
		for _, line := range slices.Concat([]string{fence}, lines(rest), []string{fence}) {
			fmt.Fprintf(&out, "%s  %s\n", indent, line)
		}
	}
	return out.String()
}

// Backslashes stop markup and bare links. GitHub finds mentions, addresses and issue numbers
// in the rendered text, so an empty comment splits those; a copied image digest stays exact.
var markdownEscapes = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "~", `\~`, "[", `\[`, "]", `\]`, "|", `\|`, "$", `\$`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;", "://", `\://`, "www.", `www\.`, "@", "@<!-- -->", "#", "#<!-- -->",
)

// markdownText makes text inert within a line or a table's cell.
func markdownText(s string) string {
	return markdownEscapes.Replace(clip(printable.Line(s), markdownMaxText))
}

// markdownCode is a code span, for use outside tables.
func markdownCode(s string) string {
	s = clip(printable.Line(s), markdownMaxText)
	ticks := backticksAround(s, 1)
	if len(ticks) > 1 || s == "" {
		s = " " + s + " "
	}
	return ticks + s + ticks
}

// backticksAround is a run of backticks that no run in s can close.
func backticksAround(s string, atLeast int) string {
	run := 0
	for _, c := range []byte(s) {
		if c != '`' {
			run = 0
			continue
		}
		run++
		atLeast = max(atLeast, run+1)
	}
	return strings.Repeat("`", atLeast)
}
