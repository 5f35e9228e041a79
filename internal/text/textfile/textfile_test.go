package textfile

import (
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

func TestUnicodeEncodings(t *testing.T) {
	encodings := map[string]encoding.Encoding{
		"UTF-8":              unicode.UTF8,
		"UTF-8 with mark":    unicode.UTF8BOM,
		"UTF-16LE":           unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"UTF-16BE":           unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		"UTF-16LE with mark": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE with mark": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		"UTF-32LE with mark": utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
		"UTF-32BE with mark": utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
	}
	for name, enc := range encodings {
		for _, want := range []string{"", "1", "a,b\r\nZoë,😀\n", "Привет, мир\r", "name,city\n山田,東京\n"} {
			data, err := enc.NewEncoder().Bytes([]byte(want))
			if got := Decode(data); err != nil || got != want {
				t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
			}
		}
	}
}

func TestOddBytes(t *testing.T) {
	for data, want := range map[string]string{
		"Zo\xeb \x805 \x93hi\x94":    "Zoë €5 “hi”",
		"\x93CAF\xc9\x94 cr\xe8me":   "“CAFÉ” crème",
		"naïve café, then caf\xe9":   "naïve café, then café",
		"\ufeff\ufeffa":              "a",
		"first\x00second one\x00x":   "first\x00second one\x00x",
		"\xff\xfea\x00\x00\xd8b\x00": "a\ufffdb",
		"\xff\xfea\x00b":             "a\ufffd",
	} {
		if got := Decode([]byte(data)); got != want {
			t.Errorf("Decode(%q) = %q, want %q", data, got, want)
		}
	}
}

func TestPosition(t *testing.T) {
	if line, column := Position("a\r\nb\rc\néé!", 11); line != 4 || column != 3 {
		t.Errorf("got %d:%d, want 4:3", line, column)
	}
}

func TestPrefixKeepsCharactersWhole(t *testing.T) {
	for maxBytes, want := range []string{"", "a", "a", "a", "a", "a😀", "a😀", "a😀é", "a😀é"} {
		if got := Prefix("a😀é", maxBytes); got != want {
			t.Errorf("%d bytes: got %q, want %q", maxBytes, got, want)
		}
	}
}

func FuzzDecodeGivesUTF8(f *testing.F) {
	f.Add([]byte("\xfe\xff\xd8\x00\x81"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if got := Decode(data); !utf8.ValidString(got) {
			t.Errorf("Decode(%q) = %q", data, got)
		}
	})
}
