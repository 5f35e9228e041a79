package textfile

import (
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/transform"
)

// SampleBytes is how much of its start tells what a file is.
const SampleBytes = 8192

// Parts does what [Read] does, for a file that is read a piece at a time.
type Parts struct {
	named, declared string
	wide            *Named
}

// NewParts looks at the first [SampleBytes] of a file.
func NewParts(start, encoding string) (Parts, error) {
	if err := checkText(start, encoding); err != nil {
		return Parts{}, err
	}
	var named Named
	if encoding != "" {
		var err error
		if named, err = Lookup(encoding); err != nil {
			return Parts{}, err
		}
	}
	switch {
	case IsWide(start) && (Mark(start) != "" || encoding == ""):
		return Parts{wide: new(wideOf(start))}, nil
	case Mark(start) != "":
		return Parts{}, nil
	case named.Wide:
		return Parts{wide: &named}, nil
	}
	return Parts{named: encoding, declared: Declared(start)}, nil
}

// Wide reports whether the file is UTF-16 or UTF-32, where a byte 10 need not end a line.
func (p Parts) Wide() bool { return p.wide != nil }

// Narrow returns the file in a form where it does, and the Parts of that.
func (p Parts) Narrow(file io.Reader) (io.Reader, Parts) {
	if p.wide == nil {
		return file, p
	}
	return transform.NewReader(file, p.wide.NewDecoder()), Parts{}
}

// Decode returns whole lines as UTF-8. line is the number of the first, or 0 if that is not known.
func (p Parts) Decode(data string, line int) (string, error) {
	switch {
	case p.wide != nil:
		text, err := p.wide.NewDecoder().String(data)
		return strings.TrimLeft(text, UTF8Mark), err
	case p.named != "":
		return readLines(data, p.named, line)
	case utf8.ValidString(data):
		return strings.TrimLeft(data, UTF8Mark), nil
	}
	return readLines(data, p.declared, line)
}
