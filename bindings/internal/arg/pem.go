package arg

import (
	"errors"
	"strings"

	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// PEM reports whether given holds a key or a certificate, and returns it as
// encoding/pem needs it. On its way through an editor or a variable it may have
// gained a byte order mark or indentation, or \n in place of each line break.
func PEM(given string) (text string, ok bool) {
	text = textfile.DecodeString(given)
	if !strings.Contains(text, "-----BEGIN ") {
		return "", false
	}
	var clean strings.Builder
	for line := range strings.Lines(strings.NewReplacer(`\r`, "", `\n`, "\n").Replace(text)) {
		clean.WriteString(strings.TrimSpace(line) + "\n")
	}
	return clean.String(), true
}

// CheckNotEncrypted refuses a PEM key that has a passphrase.
func CheckNotEncrypted(text string) error {
	if strings.Contains(text, "BEGIN ENCRYPTED") || strings.Contains(text, ",ENCRYPTED") {
		return errors.New("it has a passphrase\nmake a copy without one: openssl pkey -in key.pem -out plain.pem")
	}
	return nil
}
