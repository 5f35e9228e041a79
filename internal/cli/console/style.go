// Package console shows things to a person at a terminal, and asks them things.
package console

import (
	"os"
	"strings"
	"unicode"

	"github.com/mattn/go-isatty"
	"golang.org/x/term"
)

// IsTerminal reports whether a person is at the other end of f.
func IsTerminal(f *os.File) bool { return isatty.IsTerminal(f.Fd()) || isatty.IsCygwinTerminal(f.Fd()) }

// Width returns the columns of the terminal f.
func Width(f *os.File) int {
	if columns, _, err := term.GetSize(int(f.Fd())); err == nil && columns > 0 {
		return columns
	}
	return 80
}

// A Style colours text, or leaves it plain.
type Style struct{ colour bool }

// StyleFor has colour only on a terminal, and none under NO_COLOR.
func StyleFor(f *os.File) Style {
	return Style{os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && IsTerminal(f)}
}

func (s Style) paint(code, text string) string {
	if !s.colour || text == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

func (s Style) Bold(text string) string { return s.paint("1", text) }
func (s Style) Good(text string) string { return s.paint("32", text) }
func (s Style) Warn(text string) string { return s.paint("33", text) }
func (s Style) Bad(text string) string  { return s.paint("1;31", text) }

// Printable replaces control characters, so that a tool's text cannot drive the terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// OneLine joins the lines of text.
func OneLine(text string) string { return Printable(strings.Join(strings.Fields(text), " ")) }
