package archive

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/internal/limits"
)

func visitZip(ctx context.Context, file io.ReaderAt, size int64, start string, visit func(member) error) error {
	archive, err := zip.NewReader(file, size)
	switch {
	case archive == nil && strings.HasPrefix(start, "PK"):
		return document.Damaged(ctx, io.ErrUnexpectedEOF) // a zip's index is at its end
	case errors.Is(err, zip.ErrFormat):
		return document.WrongFormat(start, "a zip, tar or tar.gz archive", "read it with fs.read")
	case archive == nil:
		return err
	case len(archive.File) > limits.ArchiveMembers:
		return errTooManyMembers
	}
	for _, f := range archive.File {
		name := zipName(f.Name)
		if strings.HasSuffix(name, "/") || f.Mode().IsDir() {
			continue
		}
		if err := visit(member{name, f.Mode().IsRegular(), func() (string, error) { return unzip(ctx, f) }}); err != nil {
			return err
		}
	}
	return nil
}

// zipName reads a name as older Windows programs write it: in code page 437, with backslashes.
func zipName(name string) string {
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // it has every byte
	}
	return strings.ReplaceAll(name, `\`, "/")
}

func unzip(ctx context.Context, f *zip.File) (string, error) {
	const encrypted = 1
	if f.Flags&encrypted != 0 {
		return "", errors.New("it has a password\nunpack the archive first")
	}
	r, err := f.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return "", fmt.Errorf("it is packed by method %d, and only Deflate is read\nunpack the archive first", f.Method)
	} else if err != nil {
		return "", document.Damaged(ctx, err)
	}
	defer func() { _ = r.Close() }()
	return document.Unpack(ctx, r, f.UncompressedSize64)
}
