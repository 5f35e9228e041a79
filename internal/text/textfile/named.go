package textfile

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// A Named is an encoding that a script or a text has named.
type Named struct {
	encoding.Encoding
	Name string
	Wide bool // UTF-16 or UTF-32
}

// Lookup finds an encoding by its name on the web, or in Python.
func Lookup(name string) (Named, error) {
	switch key := strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(name)); key {
	case "utf8", "utf8sig":
		return Named{unicode.UTF8, name, false}, nil
	case "utf16", "utf16le":
		return Named{unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), name, true}, nil
	case "utf16be":
		return Named{unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), name, true}, nil
	case "utf32", "utf32le":
		return Named{utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), name, true}, nil
	case "utf32be":
		return Named{utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), name, true}, nil
	default:
		if page := dosPage(strings.TrimPrefix(strings.TrimPrefix(key, "cp"), "ibm")); page != nil {
			return Named{page, name, false}, nil
		}
		python := map[string]string{
			"macroman": "macintosh", "maccyrillic": "x-mac-cyrillic", "cp874": "windows-874",
			"cp932": "shift_jis", "cp936": "gbk", "cp949": "euc-kr", "cp950": "big5",
		}
		for _, spelling := range []string{name, strings.ReplaceAll(name, "_", "-"), key, python[key]} {
			if found, err := htmlindex.Get(spelling); err == nil && found != encoding.Replacement {
				official, _ := htmlindex.Name(found)
				return Named{found, name, strings.HasPrefix(official, "utf-16")}, nil
			}
		}
	}
	return Named{}, fmt.Errorf("unknown encoding %.40q\nuse a name such as \"utf-8\", \"windows-1251\", \"cp850\" or \"shift_jis\"", name)
}

func dosPage(number string) encoding.Encoding {
	return map[string]encoding.Encoding{"437": charmap.CodePage437, "850": charmap.CodePage850, "852": charmap.CodePage852}[number]
}

// wideOf returns the encoding of a file for which [IsWide] holds.
func wideOf(start string) Named {
	name := map[string]string{utf32LEMark: "utf-32le", utf32BEMark: "utf-32be"}[Mark(start)]
	if name == "" {
		if name = "utf-16be"; utf16Order(start).Uint16([]byte{1, 0}) == 1 {
			name = "utf-16le"
		}
	}
	named, _ := Lookup(name) // these are all known
	return named
}

// decode refuses bytes that the encoding does not have.
func (n Named) decode(data string, firstLine int) (string, error) {
	if n.Encoding == unicode.UTF8 && utf8.ValidString(data) {
		return data, nil
	}
	text, err := n.NewDecoder().String(data)
	if err != nil {
		return "", err
	}
	at := strings.IndexRune(text, utf8.RuneError)
	if at < 0 {
		return text, nil
	}
	if again, err := n.NewEncoder().String(text); err == nil && again == data {
		return text, nil // the text really has U+FFFD
	}
	// Latin-1 has a character for every byte, so it is the way to read anything.
	if n.Encoding == charmap.Windows1252 && !strings.Contains(n.Name, "1252") {
		return charmap.ISO8859_1.NewDecoder().String(data)
	}
	return "", fmt.Errorf("%sthe text is not valid %s\nname the encoding that it has", lineOf(text, at, firstLine), n.Name)
}

// readings shows a word in the commonest other encodings, for a reader to recognise.
func readings(word string) string {
	var shown []string
	for _, name := range []string{"windows-1250", "windows-1251", "windows-1253", "windows-1254", "cp850", "macintosh", "shift_jis", "gbk", "euc-kr"} {
		named, _ := Lookup(name) // these are all known
		if text, err := named.decode(word, 0); err == nil && text != fromWindows1252(word, false) {
			shown = append(shown, fmt.Sprintf("%s in %q", text, name))
		}
	}
	if shown == nil {
		return ""
	}
	return ", here or in fs.read: that word is " + strings.Join(shown, ", ")
}
