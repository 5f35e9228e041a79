package xlsx

import (
	"archive/zip"
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/internal/limits"
)

// parts are the XML files in a workbook's zip, by their names in lower case.
type parts struct {
	ctx   context.Context
	files map[string]*zip.File
}

func openParts(ctx context.Context, data string) (parts, error) {
	if !strings.HasPrefix(data, "PK") {
		return parts{}, document.WrongFormat(data, "an .xlsx file", "pass the bytes from fs.read_bytes; if they are text, use csv.decode, html.select or xml.select")
	}
	archive, _ := zip.NewReader(strings.NewReader(data), int64(len(data)))
	if archive == nil {
		return parts{}, document.Damaged(ctx, io.ErrUnexpectedEOF) // a zip's index is at its end
	} else if len(archive.File) > limits.ArchiveMembers {
		return parts{}, fmt.Errorf("more than the limit of %d parts", limits.ArchiveMembers)
	}
	p := parts{ctx, map[string]*zip.File{}}
	for _, f := range archive.File {
		p.files[partKey(f.Name)] = f
	}
	return p, nil
}

func partKey(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

// An element is a start tag. Names are compared without their prefixes, which vary between writers.
type element xml.StartElement

func (e element) attr(name string) string {
	for _, attr := range e.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

// handlers receive a part as it is read. end gets the text just before the end tag.
type handlers struct {
	start func(e element) error
	end   func(name string, text []byte) error
}

// scan streams a part, with no tree. The decoder knows no entities but XML's own five.
func (p parts) scan(name string, on handlers) error {
	f := p.files[partKey(name)]
	if f == nil {
		return fmt.Errorf("the file is damaged: it lacks its part %.100s", name)
	} else if f.UncompressedSize64 > limits.UnpackedBytes { // archive/zip holds a part to the size that it claims
		return fmt.Errorf("%.100s: %w\nsave the sheet as CSV", name, document.ErrUnpacksTooLarge)
	}
	packed, err := f.Open()
	if err != nil {
		return document.Damaged(p.ctx, err)
	}
	defer func() { _ = packed.Close() }()
	// The decoder holds a whole tag, at ten times its size.
	source := &io.LimitedReader{R: asUTF8(document.Until(p.ctx, packed))}
	decoder := xml.NewDecoder(source)
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	var text []byte
	for depth := 0; ; {
		source.N = limits.SheetTagBytes
		token, err := decoder.RawToken()
		if source.N == 0 {
			return fmt.Errorf("%.100s has a tag or a text longer than the limit of %d MiB", name, limits.SheetTagBytes>>20)
		} else if err == io.EOF && depth == 0 {
			return nil
		} else if err == io.EOF {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return document.Damaged(p.ctx, fmt.Errorf("%.100s: %w", name, err))
		}
		switch token := token.(type) {
		case xml.CharData:
			text = append(text, token...)
		case xml.StartElement:
			if depth, text = depth+1, text[:0]; on.start != nil {
				err = on.start(element(token))
			}
		case xml.EndElement:
			if depth--; on.end != nil {
				err = on.end(token.Name.Local, text)
			}
			text = text[:0]
		}
		if err != nil {
			return err
		}
	}
}

// asUTF8 converts a part that starts with the mark of UTF-16, which the format allows.
func asUTF8(part io.Reader) io.Reader {
	return transform.NewReader(part, unicode.BOMOverride(transform.Nop))
}

// A link leads from one part to another. kind is the last word of its type.
type link struct{ id, kind, target string }

func (p parts) links(from string) (all []link, err error) {
	folder, name := path.Split(from)
	err = p.scan(folder+"_rels/"+name+".rels", handlers{start: func(e element) error {
		if target := e.attr("Target"); target != "" && e.attr("TargetMode") != "External" {
			if !strings.HasPrefix(target, "/") {
				target = path.Join(folder, target)
			}
			all = append(all, link{e.attr("Id"), path.Base(e.attr("Type")), target})
		}
		return checkCount(len(all), limits.ArchiveMembers, "parts")
	}})
	return all, err
}

func checkCount(count, limit int, what string) error {
	if count > limit {
		return fmt.Errorf("more than the limit of %d %s", limit, what)
	}
	return nil
}
