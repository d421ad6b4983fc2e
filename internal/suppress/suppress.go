// Package suppress reads the suppressions that a bundle carries: comments, and an annotation of the CSV.
package suppress

import (
	"strings"

	"github.com/olmlint/olmlint/internal/source"
)

// Annotation is the CSV annotation with a suppression on each line. Unlike a comment, it survives `make bundle`.
const Annotation = "olmlint/ignore"

const marker = "olmlint:ignore"

// Directive is one suppression: RULE[,RULE...][@OBJECT] REASON.
type Directive struct {
	At source.Place
	// Rules are ids or globs.
	Rules          []string
	Object, Reason string
	// Scope is the text that a comment covers. It is zero for the annotation, which covers the whole bundle.
	Scope source.Span
}

func parse(text string, at source.Place) Directive {
	d := Directive{At: at}
	words, count := strings.Fields(text), 1
	for count < len(words) && strings.HasSuffix(words[count-1], ",") { // A blank after a comma.
		count++
	}
	if len(words) > 0 {
		var rules string
		rules, d.Object, _ = strings.Cut(strings.TrimSuffix(strings.Join(words[:count], ""), ":"), "@")
		d.Rules = strings.FieldsFunc(rules, func(r rune) bool { return r == ',' })
		d.Reason = strings.Join(words[count:], " ")
	}
	return d
}

// FromAnnotation reads the value of Annotation.
func FromAnnotation(at source.Place) []Directive {
	var directives []Directive
	offset := 0
	for line := range strings.Lines(at.Text()) {
		if text := strings.TrimSpace(line); text != "" && !strings.HasPrefix(text, "#") {
			start := offset + strings.Index(line, text)
			directives = append(directives, parse(text, at.Part(start, start+len(text))))
		}
		offset += len(line)
	}
	return directives
}
