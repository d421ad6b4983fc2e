package source

// JSONError says why a string does not hold JSON.
type JSONError struct {
	Reason string
	// At is the character at fault.
	At Place
	// Limit is set if the text is past one of our limits, and may be well-formed.
	Limit bool
	// TrailingCommas are all the commas before a closing bracket, if the text is valid without them.
	TrailingCommas []Place
}

// JSON reads a string that holds strict JSON, such as an annotation. Places within it point into the outer file.
func (p Place) JSON() (Place, *JSONError) {
	inner := p.embed(p.Text())
	document := parseJSON(inner.Text)
	if document.Error == nil {
		return p.enter(inner, document.Root), nil
	}
	character := func(offset int) Place { return p.Part(offset, characterEnd(inner.Text, offset)) }
	failure := &JSONError{Reason: document.Error.Reason, At: character(document.Error.Offset), Limit: document.Error.Limit}
	if document.Error.Limit {
		return Place{}, failure
	}
	commas, mended := trailingCommas(inner.Text), []byte(inner.Text)
	for _, offset := range commas {
		mended[offset] = ' '
	}
	if jsonError(string(mended), 0) == nil {
		for _, offset := range commas {
			failure.TrailingCommas = append(failure.TrailingCommas, character(offset))
		}
	}
	return Place{}, failure
}

// YAML reads a string that holds YAML. That includes most near misses of JSON, so it shows what their author meant.
// The result is missing if even that fails.
func (p Place) YAML() Place {
	inner := p.embed(p.Text())
	return p.enter(inner, Parse(inner.Text)[0].Root)
}

// Encoded makes a file of text that the string holds in an encoding such as base64. Every place in it points at the string.
func (p Place) Encoded(text string) *File {
	inner := p.embed(text)
	inner.encoded = true
	return inner
}

func (p Place) embed(text string) *File {
	inner := &File{Text: text, outer: &p}
	if p.File != nil {
		inner.Path = p.File.Path
	}
	return inner
}

func (p Place) enter(inner *File, root *Node) Place {
	return Place{File: inner, Node: root, Index: -1, parent: &p}
}

// Outer moves a stretch of an embedded text to the text around it, and gives the style of the string that holds it.
// It fails for a file of its own, and for text that is encoded.
func (s Span) Outer() (outer Span, style Style, ok bool) {
	holder := s.File.outer
	if holder == nil || s.File.encoded || holder.Kind() != String {
		return Span{}, Plain, false
	}
	aligned := holder.File.alignmentOf(holder.Node)
	end := aligned.behind(s.End)
	return Span{holder.File, min(aligned.ahead(s.Start), end), end}, holder.Node.Style, true
}

// outermost moves a stretch to the file that users see.
func (s Span) outermost() Span {
	for s.File != nil && s.File.outer != nil {
		outer, _, ok := s.Outer()
		if !ok {
			outer = s.File.outer.ownSpan()
		}
		s = outer
	}
	return s
}

// Part is the place of a stretch of a string's value.
func (p Place) Part(start, end int) Place {
	inner := p.embed(p.Text())
	part := p.enter(inner, nil)
	part.shown = &Span{inner, start, end}
	return part
}
