package reporters

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/internal/printable"
)

const versionsAnnotation = "com.redhat.openshift.versions"

func textMatrices(matrices []checks.Matrix, options Options) ([]byte, error) {
	var out bytes.Buffer
	colors := newPalette(options.Color)
	for i, m := range matrices {
		if i > 0 {
			out.WriteByte('\n')
		}
		fmt.Fprintf(&out, "%s\n\n", colors.bold(printable.Line(bundleTitle(m.Input, m.Package, m.Version))))
		textMatrixRows(&out, m.Rows, colors)
		out.WriteByte('\n')
		if len(m.Skipped) > 0 {
			textSkipped(&out, skipNotice(m.Skipped, m.Input, m.SkipReason), colors)
		}
		fmt.Fprintln(&out, claim(m, printable.Line))
	}
	return out.Bytes(), nil
}

func textMatrixRows(out *bytes.Buffer, rows []checks.MatrixRow, colors palette) {
	width := len("TARGET")
	for _, row := range rows {
		width = max(width, cells(printable.Line(row.Target)))
	}
	fmt.Fprintln(out, colors.bold("TARGET"+padding("TARGET", width)+"  RESULT  REASON"))
	for _, row := range rows {
		target, paint := printable.Line(row.Target), colors.bad
		if row.Works {
			paint = colors.good
		}
		line := fmt.Sprintf("%s%s  %s   %s", target, padding(target, width), paint(result(row)), printable.Line(reason(row)))
		fmt.Fprintln(out, strings.TrimRight(line, " "))
	}
}

func markdownMatrices(matrices []checks.Matrix, _ Options) ([]byte, error) {
	var out bytes.Buffer
	for i, m := range matrices {
		if i > 0 {
			out.WriteByte('\n')
		}
		fmt.Fprintf(&out, "### Targets of %s\n\n", markdownText(bundleTitle(m.Input, m.Package, m.Version)))
		out.WriteString("| Target | Result | Reason |\n|---|---|---|\n")
		for _, row := range m.Rows {
			verdict := result(row)
			if !row.Works {
				verdict = "**" + verdict + "**"
			}
			fmt.Fprintf(&out, "| %s | %s | %s |\n", markdownText(row.Target), verdict, markdownText(reason(row)))
		}
		if len(m.Skipped) > 0 {
			markdownSkipped(&out, []string{skipNotice(m.Skipped, m.Input, m.SkipReason)})
		}
		fmt.Fprintf(&out, "\n%s\n", claim(m, markdownCode))
	}
	return out.Bytes(), nil
}

func result(row checks.MatrixRow) string {
	if row.Works {
		return "works"
	}
	return "fails"
}

func reason(row checks.MatrixRow) string {
	text := row.Reason
	if row.Works && text != "" {
		text = "warning: " + text
	}
	if row.Rule != "" {
		text += " [" + row.Rule + "]"
	}
	return text
}

// claim is a matrix's last line. It ends with the annotation as YAML, ready to paste; code makes a literal safe.
func claim(m checks.Matrix, code func(string) string) string {
	declares := "The bundle declares no range"
	if m.Declared != "" {
		declares = "The bundle declares " + code(strconv.Quote(m.Declared))
	}
	if m.OpenShiftVersions == "" {
		return fmt.Sprintf("%s. It works on no OpenShift release, so it can claim no %s.", declares, code(versionsAnnotation))
	}
	return fmt.Sprintf("%s. It can claim %s", declares, code(versionsAnnotation+": "+strconv.Quote(m.OpenShiftVersions)))
}
