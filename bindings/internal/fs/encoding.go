package fs

import (
	"errors"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// encodeLike encodes text in the way that turns oldText into oldData.
func encodeLike(oldData, oldText, text string) (string, error) {
	mark := textfile.Mark(oldData)
	for _, candidate := range []encoding.Encoding{
		encoding.Nop,
		unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM),
		utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM),
		charmap.Windows1252,
	} {
		// The mark takes part, since it is all that an empty file has to tell by.
		prefix := ""
		if mark != "" {
			prefix = textfile.UTF8Mark
		}
		if again, err := candidate.NewEncoder().String(prefix + oldText); err != nil || again != oldData {
			continue
		}
		data, err := candidate.NewEncoder().String(prefix + text)
		if err != nil {
			return "", errors.New("the file is in Windows-1252, which lacks a character of the new text\nwrite the whole file to make it UTF-8")
		}
		return data, nil
	}
	return "", errors.New("the file is binary or mixes encodings, so an update could damage it\nwrite the whole file to make it UTF-8")
}
