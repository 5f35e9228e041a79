// Package textfile reads text in the encodings that people's files have.
package textfile

import (
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// UTF8Mark is the byte order mark in UTF-8.
const UTF8Mark = "\ufeff"

const (
	utf16LEMark, utf16BEMark = "\xff\xfe", "\xfe\xff"
	utf32LEMark, utf32BEMark = "\xff\xfe\x00\x00", "\x00\x00\xfe\xff"
)

// Decode returns data as UTF-8 without a byte order mark. data is UTF-8 or
// UTF-16, with or without a mark, or UTF-32 with one, or else Windows-1252.
// Line ends stay as they are.
func Decode(data []byte) string { return DecodeString(string(data)) }

// DecodeString is Decode for data held in a string. It does not copy clean UTF-8.
func DecodeString(data string) string {
	// A tool that adds a mark to a file that has one leaves two.
	return strings.TrimLeft(decode(data), UTF8Mark)
}

// Mark returns the byte order mark that data starts with, or "".
func Mark(data string) string {
	for _, mark := range [...]string{UTF8Mark, utf32LEMark, utf32BEMark, utf16LEMark, utf16BEMark} {
		if strings.HasPrefix(data, mark) {
			return mark
		}
	}
	return ""
}

func decode(data string) string {
	switch Mark(data) {
	case utf32LEMark:
		return fromUTF32([]byte(data), binary.LittleEndian)
	case utf32BEMark:
		return fromUTF32([]byte(data), binary.BigEndian)
	}
	if order := utf16Order(data); order != nil {
		return fromUTF16([]byte(data), order)
	}
	if utf8.ValidString(data) {
		return data
	}
	return fromWindows1252(data, mostlyUTF8(data))
}

// utf16Order returns nil unless data is UTF-16. Without a mark, the sign is
// that every other byte is too small to be text.
func utf16Order(data string) binary.ByteOrder {
	const sampled = 4096
	sample := data[:min(len(data), sampled)]
	switch {
	case strings.HasPrefix(data, utf16LEMark):
		return binary.LittleEndian
	case strings.HasPrefix(data, utf16BEMark):
		return binary.BigEndian
	case len(data)%2 != 0 || strings.IndexByte(sample, 0) < 0:
		return nil
	}
	var small [2]int
	for i := range len(sample) {
		if sample[i] < '\t' {
			small[i%2]++
		}
	}
	enough := max(1, len(sample)/6)
	switch {
	case small[1] >= enough && small[1] > 4*small[0]:
		return binary.LittleEndian
	case small[0] >= enough && small[0] > 4*small[1]:
		return binary.BigEndian
	}
	return nil
}

func fromUTF16(data []byte, order binary.ByteOrder) string {
	var text strings.Builder
	text.Grow(len(data) / 2)
	for len(data) >= 2 {
		r := rune(order.Uint16(data))
		data = data[2:]
		if utf16.IsSurrogate(r) && len(data) >= 2 {
			if pair := utf16.DecodeRune(r, rune(order.Uint16(data))); pair != utf8.RuneError {
				r, data = pair, data[2:]
			}
		}
		text.WriteRune(r)
	}
	if len(data) > 0 {
		text.WriteRune(utf8.RuneError)
	}
	return text.String()
}

func fromUTF32(data []byte, order binary.ByteOrder) string {
	var text strings.Builder
	for ; len(data) >= 4; data = data[4:] {
		text.WriteRune(rune(order.Uint32(data)))
	}
	if len(data) > 0 {
		text.WriteRune(utf8.RuneError)
	}
	return text.String()
}

// mostlyUTF8 tells UTF-8 with stray bytes, such as a log that two programs
// wrote to, from Windows-1252 that spells a UTF-8 sequence by chance.
func mostlyUTF8(data string) bool {
	if strings.HasPrefix(data, UTF8Mark) {
		return true
	}
	balance := 0
	for data != "" {
		r, size := utf8.DecodeRuneInString(data)
		if size > 1 {
			balance++
		} else if r == utf8.RuneError {
			balance--
		}
		data = data[size:]
	}
	return balance >= 0
}

func fromWindows1252(data string, keepUTF8 bool) string {
	var text strings.Builder
	text.Grow(len(data))
	for data != "" {
		r, size := utf8.DecodeRuneInString(data)
		if size == 1 || !keepUTF8 {
			r, size = charmap.Windows1252.DecodeByte(data[0]), 1
		}
		text.WriteRune(r)
		data = data[size:]
	}
	return text.String()
}
