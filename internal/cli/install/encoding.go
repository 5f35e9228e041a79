package install

import (
	"bytes"
	"encoding/binary"
	"errors"
	"unicode/utf16"
)

// An encoding is how a config's text was saved.
type encoding struct {
	bom   string
	utf16 byteOrder // nil for UTF-8
}

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

func encodingOf(data []byte) encoding {
	for _, e := range []encoding{{"\xef\xbb\xbf", nil}, {"\xff\xfe", binary.LittleEndian}, {"\xfe\xff", binary.BigEndian}} {
		if bytes.HasPrefix(data, []byte(e.bom)) {
			return e
		}
	}
	// A config starts with an ASCII character, so a zero byte gives UTF-16 away.
	switch {
	case len(data) >= 2 && data[0] != 0 && data[1] == 0:
		return encoding{utf16: binary.LittleEndian}
	case len(data) >= 2 && data[0] == 0 && data[1] != 0:
		return encoding{utf16: binary.BigEndian}
	}
	return encoding{}
}

func (e encoding) decode(data []byte) (string, error) {
	body := data[len(e.bom):]
	if e.utf16 == nil {
		return string(body), nil
	}
	units := make([]uint16, len(body)/2)
	for i := range units {
		units[i] = e.utf16.Uint16(body[2*i:])
	}
	text := string(utf16.Decode(units))
	if !bytes.Equal(e.encode(text), data) {
		return "", errors.New("it is neither UTF-8 nor valid UTF-16; save it as UTF-8")
	}
	return text, nil
}

func (e encoding) encode(text string) []byte {
	data := []byte(e.bom)
	if e.utf16 == nil {
		return append(data, text...)
	}
	for _, unit := range utf16.Encode([]rune(text)) {
		data = e.utf16.AppendUint16(data, unit)
	}
	return data
}
