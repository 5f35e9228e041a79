package textfile

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

const readAsBytes = "fs.read_bytes reads any file"

var errBinary = errors.New("this is binary data, not text\n" + readAsBytes)

// A format is a kind of file that its first bytes give away.
type format struct {
	at                  int
	magic, name, wayOut string
}

var formats = [...]format{
	{0, "\x1f\x8b\x08", "gzip data", "read it with fs.lines or gzip.decode; for a .tar.gz, with archive.read"},
	{0, "PK\x03\x04", "a zip archive or an Office file", "read it with archive.read or xlsx.decode, or save the sheet as CSV"},
	{0, "PK\x05\x06", "an empty zip archive", readAsBytes},
	{257, "ustar\x00", "a tar archive", "read it with archive.list and archive.read"},
	{257, "ustar  \x00", "a tar archive", "read it with archive.list and archive.read"},
	{0, "\xd0\xcf\x11\xe0", "an old or password-protected Office file", "save it as .xlsx with no password, or save the sheet as CSV"},
	{0, "%PDF-1.", "a PDF", "get its text with a program such as pdftotext; " + readAsBytes},
	{0, "%PDF-2.", "a PDF", "get its text with a program such as pdftotext; " + readAsBytes},
	{0, "SQLite format 3\x00", "an SQLite database", "open it with sql.open"},
	{0, "\x89PNG\r\n", "a PNG image", readAsBytes},
	{0, "\xff\xd8\xff", "a JPEG image", readAsBytes},
	{0, "GIF87a", "a GIF image", readAsBytes},
	{0, "GIF89a", "a GIF image", readAsBytes},
	{8, "WEBPVP8", "a WebP image", readAsBytes},
	{8, "WAVEfmt ", "a WAV sound", readAsBytes},
	{4, "1AY&SY", "bzip2 data", "unpack it first"},
	{0, "\xfd7zXZ\x00", "xz data", "unpack it first"},
	{0, "\x28\xb5\x2f\xfd", "zstd data", "unpack it first"},
	{0, "7z\xbc\xaf\x27\x1c", "a 7z archive", "unpack it first"},
	{0, "Rar!\x1a\x07", "a RAR archive", "unpack it first"},
	{0, "PAR1\x15", "a Parquet file", "export it as CSV"},
	{0, "bplist00", "a binary property list", "convert it with plutil"},
	{0, "\x7fELF", "a program", readAsBytes},
	{0, "MZ\x90\x00", "a program", readAsBytes},
}

// Format names the kind of file that starts with these bytes, as in "a PDF", and
// says how to read it. The name is "" for text and for what is not recognised.
func Format(start string) (name, wayOut string) {
	for _, f := range formats {
		if len(start) > f.at && strings.HasPrefix(start[f.at:], f.magic) {
			return f.name, f.wayOut
		}
	}
	return "", ""
}

// checkText takes a named encoding as the script's word that data of no known format is text.
func checkText(start, encoding string) error {
	if name, wayOut := Format(start); name != "" {
		return fmt.Errorf("this is %s, not text\n%s", name, wayOut)
	}
	if encoding == "" && !IsWide(start) && looksBinary(start) {
		return errBinary
	}
	return nil
}

// looksBinary goes by control characters. Zeros alone do not tell: they pad logs
// and exports, and separate the names that find -print0 writes.
func looksBinary(data string) bool {
	const fewest = 4
	sample := strings.TrimRight(Prefix(data, SampleBytes), "\x00")
	controls, zeros := 0, strings.Count(sample, "\x00")
	for i := range len(sample) {
		// The rest lay text out, colour it, or separate records.
		if c := sample[i]; 0 < c && c < '\a' || '\r' < c && c < '\x1a' {
			controls++
		}
	}
	if utf8.ValidString(sample) {
		return controls >= fewest && controls+zeros > len(sample)/3
	}
	return controls+zeros >= fewest && controls > 0 && controls+zeros > len(sample)/50
}
