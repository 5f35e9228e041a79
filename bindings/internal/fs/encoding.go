package fs

import (
	"errors"
	"fmt"

	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// encodeLike encodes text in the way that turns oldText into oldData. named is
// the encoding that the script gave, if any.
func encodeLike(oldData, oldText, text, named string) (string, error) {
	mark := textfile.Mark(oldData)
	for _, name := range []string{named, textfile.Declared(oldData), "utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be", "Windows-1252"} {
		candidate, err := textfile.Lookup(name)
		if err != nil {
			continue
		}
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
			return "", fmt.Errorf("the file is in %s, which lacks a character of the new text\nwrite the whole file to make it UTF-8", name)
		}
		return data, nil
	}
	return "", errors.New("the file is binary or mixes encodings, so an update could damage it\nwrite the whole file to make it UTF-8")
}
