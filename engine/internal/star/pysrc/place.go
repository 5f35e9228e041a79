package pysrc

// StartOfToken returns where the token that ends at end starts, or end itself
// if none ends there.
func StartOfToken(src string, end Pos) Pos {
	for _, t := range tokenize(src) {
		s := scanner{src, t.offset, t.pos}
		if s.advance(len(t.text)); s.pos == end {
			return t.pos
		}
	}
	return end
}

// UnclosedBracket finds the innermost bracket that is still open at the end of src.
func UnclosedBracket(src string) (Pos, bool) {
	ts := tokenize(src)
	last := len(ts) - 1
	switch {
	case ts.at(last).opens():
		return ts[last].pos, true
	case ts.at(last).depth > 0:
		return ts[ts.opener(last)].pos, true
	}
	return Pos{}, false
}
