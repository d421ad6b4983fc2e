package reporters

import (
	"strings"

	"github.com/fatih/color"
	"github.com/rivo/uniseg"

	"github.com/olmlint/olmlint/checks"
)

// A style colours text that is already printable.
type style func(string) string

type palette struct {
	bold, frame, good, bad, doubtful, advice style
}

func newPalette(colored bool) palette {
	boldIn := func(attributes ...color.Attribute) style {
		if !colored {
			return func(s string) string { return s }
		}
		c := color.New(color.Bold).Add(attributes...)
		c.EnableColor()
		return func(s string) string { return c.Sprint(s) }
	}
	return palette{
		bold:     boldIn(),
		frame:    boldIn(color.FgBlue),
		good:     boldIn(color.FgGreen),
		bad:      boldIn(color.FgRed),
		doubtful: boldIn(color.FgYellow),
		advice:   boldIn(color.FgCyan),
	}
}

func (p palette) severity(severity checks.Severity) style {
	switch severity {
	case checks.Error:
		return p.bad
	case checks.Warning:
		return p.doubtful
	default:
		return p.advice
	}
}

// cells is the width of printable text on a terminal.
func cells(s string) int { return uniseg.StringWidth(s) }

// padding is the spaces that bring s to a width. Unlike text/tabwriter, it leaves the caller free to colour s.
func padding(s string, width int) string {
	return strings.Repeat(" ", max(width-cells(s), 0))
}
