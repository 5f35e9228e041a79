package textfile

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Read is [DecodeString] for a user's data, where a wrong guess must not pass in
// silence. What is not text is an error, and so is text that is unlikely to be
// Windows-1252, unless it names its own encoding as HTML and XML do.
//
// encoding is a name such as "windows-1251", or "" to work it out. A byte order mark overrules it.
func Read(data, encoding string) (string, error) {
	if err := checkText(data, encoding); err != nil {
		return "", err
	}
	if encoding == "" && !utf8.ValidString(data) {
		encoding = Declared(data)
	}
	return readLines(data, encoding, 1)
}

// readLines decodes whole lines. line is the number of the first, or 0.
func readLines(data, encoding string, line int) (string, error) {
	if encoding != "" {
		named, err := Lookup(encoding)
		if err != nil {
			return "", err
		}
		if Mark(data) == "" {
			return named.decode(data, line)
		}
	}
	if !IsWide(data) && !utf8.ValidString(data) && !mostlyUTF8(data) {
		if word, at := unlikelyWord(data); word != "" {
			return "", fmt.Errorf("%sthe text is not UTF-8, and %q does not look like Windows-1252\nname its encoding with the option encoding%s",
				lineOf(data, at, line), fromWindows1252(word, false), readings(word))
		}
	}
	return DecodeString(data), nil
}

// IsWide reports whether a file that starts with these bytes is UTF-16 or UTF-32.
func IsWide(start string) bool {
	return Mark(start) != "" && Mark(start) != UTF8Mark || utf16Order(start) != nil
}

func lineOf(text string, offset, firstLine int) string {
	if firstLine == 0 {
		return ""
	}
	line, _ := Position(text, offset)
	return fmt.Sprintf("line %d: ", firstLine+line-1)
}

// Declared returns the encoding that a page or an XML text names at its start,
// or "" if that is none, unknown or a form of Unicode, which the bytes show better.
func Declared(data string) string {
	const searched = 4096
	start := strings.ToLower(strings.TrimSpace(data[:min(len(data), searched)]))
	if !strings.HasPrefix(start, "<") || IsWide(data) {
		return ""
	}
	for tag := range strings.SplitSeq(start, "<") {
		tag, _, _ = strings.Cut(tag, ">")
		var name string
		if strings.HasPrefix(tag, "?xml") {
			_, name, _ = strings.Cut(tag, "encoding")
		} else if strings.HasPrefix(tag, "meta") {
			_, name, _ = strings.Cut(tag, "charset")
		}
		name = strings.TrimLeft(name, `="' `) + " "
		name = name[:strings.IndexAny(name, `"' ;/?`)]
		if _, err := Lookup(name); err == nil && !strings.HasPrefix(name, "utf") {
			return name
		}
	}
	return ""
}
