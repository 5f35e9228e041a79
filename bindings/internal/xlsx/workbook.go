package xlsx

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

type workbook struct {
	parts
	links    []link
	sheets   []sheet
	from1904 bool // dates count from 1904, as on old Macs
}

type sheet struct {
	name, part string
	hidden     bool
}

var errNoWorkbook = errors.New("this zip archive is not an .xlsx file\nsave an .ods, .xlsb or .numbers file as .xlsx; read other archives with archive.list")

func openWorkbook(ctx context.Context, data string) (*workbook, error) {
	p, err := openParts(ctx, data)
	if err != nil {
		return nil, err
	} else if p.files["_rels/.rels"] == nil {
		return nil, errNoWorkbook
	}
	top, err := p.links("")
	if err != nil {
		return nil, err
	}
	main := targetOf(top, "officeDocument")
	if !strings.HasSuffix(main, ".xml") {
		return nil, errNoWorkbook
	}
	book := &workbook{parts: p}
	if book.links, err = p.links(main); err != nil {
		return nil, err
	}
	worksheets := map[string]string{} // a chart can be a sheet too
	for _, l := range book.links {
		if l.kind == "worksheet" {
			worksheets[l.id] = l.target
		}
	}
	err = p.scan(main, handlers{start: func(e element) error {
		if part := worksheets[e.attr("id")]; e.Name.Local == "sheet" && part != "" {
			book.sheets = append(book.sheets, sheet{unescape(e.attr("name")), part, !slices.Contains([]string{"", "visible"}, e.attr("state"))})
		} else if e.Name.Local == "workbookPr" && isTrue(e.attr("date1904")) {
			book.from1904 = true
		}
		return checkCount(len(book.sheets), limits.ArchiveMembers, "sheets")
	}})
	if err == nil && len(book.sheets) == 0 {
		err = errNoWorkbook
	}
	return book, err
}

func isTrue(text string) bool { return text == "1" || text == "true" }

func targetOf(links []link, kind string) string {
	if i := slices.IndexFunc(links, func(l link) bool { return l.kind == kind }); i >= 0 {
		return links[i].target
	}
	return ""
}

func (b *workbook) names() []string {
	names := make([]string, len(b.sheets))
	for i, s := range b.sheets {
		names[i] = s.name
	}
	return names
}

// find ignores case, as spreadsheets do.
func (b *workbook) find(name string) (sheet, error) {
	at := slices.IndexFunc(b.sheets, func(s sheet) bool { return name == "" && !s.hidden || strings.EqualFold(s.name, name) })
	if names := b.names(); at < 0 && name != "" {
		return sheet{}, fmt.Errorf("there is no sheet %.100q%s\nthe sheets are %.100q", name, suggest.Hint(name, names), names[:min(len(names), 20)])
	}
	return b.sheets[max(at, 0)], nil
}

// sharedStrings returns the texts that cells name by number.
func (b *workbook) sharedStrings() (all []string, err error) {
	part := targetOf(b.links, "sharedStrings")
	if b.files[partKey(part)] == nil {
		return nil, nil
	}
	var item richText
	err = b.scan(part, handlers{item.start, func(name string, text []byte) error {
		if item.end(name, text); name == "si" {
			all = append(all, item.take())
		}
		return checkCount(len(all), limits.SheetCells, "texts")
	}})
	return all, err
}

// A richText joins the runs of a text, without the reading aids of Japanese.
type richText struct {
	text     []byte
	phonetic bool
}

func (r *richText) start(e element) error {
	r.phonetic = r.phonetic || e.Name.Local == "rPh"
	return nil
}

func (r *richText) end(name string, text []byte) {
	if name == "rPh" {
		r.phonetic = false
	} else if name == "t" && !r.phonetic {
		r.text = append(r.text, text...)
	}
}

func (r *richText) take() string {
	text := unescape(string(r.text))
	r.text = r.text[:0]
	return text
}
