package http

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpscript/mcpscript/bindings/internal/arg"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

type pagesArgs struct {
	Path    string     `arg:"path" doc:"the first page"`
	Query   value.Dict `arg:"query,optional" doc:"added to the URL, escaped"`
	Headers value.Dict `arg:"headers,optional" type:"dict[str, str]" doc:"request headers"`
	Cursor  string     `arg:"cursor,optional" doc:"where a page's JSON names the next, such as meta.next_cursor; without it, the Link header does"`
	Param   string     `arg:"param,optional" doc:"the query parameter that takes the cursor; by default the last name in cursor. A cursor that is a URL needs none"`
	Limit   *int       `arg:"limit,optional" doc:"stop after this many pages"`
}

func (cl *Client) pages(c *builtin.Call, args pagesArgs) (pages []*response, err error) {
	if args.Limit != nil && (*args.Limit < 1 || *args.Limit > limits.HTTPPages) {
		return nil, fmt.Errorf("limit: want 1 to %d, got %d", limits.HTTPPages, *args.Limit)
	}
	if args.Param != "" && args.Cursor == "" {
		return nil, errors.New("param needs cursor, the place of its value in a page's JSON")
	}
	const wayOut = "\nask for larger pages or fewer results, or give limit"
	seen, size := map[string]bool{}, 0
	for next := (requestArgs{URL: args.Path, Query: args.Query, Headers: args.Headers}); ; {
		page, err := cl.send(c, http.MethodGet, next)
		if err != nil {
			return nil, err
		}
		if !isOK(page.status) {
			return nil, fmt.Errorf("%s answered %d for page %d: %.500q", origin(page.url), page.status, len(pages)+1, page.text())
		}
		if pages, size = append(pages, page), size+len(page.body); size > limits.HTTPPagesBytes {
			return nil, fmt.Errorf("the pages are larger than the limit of %d MiB"+wayOut, limits.HTTPPagesBytes>>20)
		}
		to, err := args.nextURL(page)
		if err != nil || to == nil || args.Limit != nil && len(pages) == *args.Limit {
			return pages, err
		}
		if seen[page.url.String()] = true; seen[to.String()] {
			return nil, fmt.Errorf("page %d leads back to a page that was read\ncheck cursor and param", len(pages))
		}
		if len(pages) == limits.HTTPPages {
			return nil, fmt.Errorf("there are more pages than the limit of %d"+wayOut, limits.HTTPPages)
		}
		if next.URL, next.Query = to.String(), nil; !sameSite(page.url, to) {
			next.Headers = nil
		}
	}
}

// nextURL returns nil after the last page.
func (args pagesArgs) nextURL(page *response) (*url.URL, error) {
	next := NextLink(page.header)
	if args.Cursor != "" {
		var err error
		if next, err = cursorIn(page, args.Cursor); err != nil || next == "" {
			return nil, err
		}
		if isURL := strings.HasPrefix(next, "/") || strings.HasPrefix(next, "?") || strings.Contains(next, "://"); args.Param != "" || !isURL {
			return withParam(*page.url, cmp.Or(args.Param, args.Cursor[strings.LastIndex(args.Cursor, ".")+1:]), next), nil
		}
	}
	if next == "" {
		return nil, nil
	}
	to, err := page.url.Parse(escapeLoose(next))
	if err != nil || checkTarget(to) != nil {
		return nil, errors.New("the link to the next page is not a valid URL")
	}
	return to, nil
}

func withParam(u url.URL, name, text string) *url.URL {
	start := url.QueryEscape(name) + "="
	others := slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(pair string) bool { return strings.HasPrefix(pair, start) })
	u.RawQuery = joinQueries(strings.Join(others, "&"), start+url.QueryEscape(text))
	return &u
}

// cursorIn returns "" for a cursor that is missing, null or false.
func cursorIn(page *response, path string) (string, error) {
	found, err := page.json(nil, struct{}{})
	if err == nil {
		found, err = value.Plain(found)
	}
	if err != nil {
		return "", err
	}
	if found = lookUp(found, path); found == nil || found.Kind() == value.KindNull || found.Kind() == value.KindBool {
		return "", nil
	}
	text, err := arg.Text(found)
	if err != nil {
		return "", fmt.Errorf("cursor: %s in the page: %w", path, err)
	}
	return text, nil
}

// lookUp follows keys and indexes. A key may hold dots itself, as @odata.nextLink does.
func lookUp(v value.Value, path string) value.Value {
	step, rest, deeper := strings.Cut(path, ".")
	var child value.Value
	switch v := v.(type) {
	case value.Dict:
		if whole := v.Get(path); whole != nil {
			return whole
		}
		child = v.Get(step)
	case value.List:
		if i, err := strconv.Atoi(step); err == nil && i >= -len(v) && i < len(v) {
			child = v[(i+len(v))%len(v)]
		}
	}
	if deeper {
		return lookUp(child, rest)
	}
	return child
}

// nextLink returns the target with rel="next" in a Link header (RFC 8288), or "".
func nextLink(header string) string {
	for {
		_, rest, ok := strings.Cut(header, "<")
		if !ok {
			return ""
		}
		target, rest, _ := strings.Cut(rest, ">")
		for separator := byte(';'); separator == ';'; {
			var param string
			param, separator, rest = cutOutsideQuotes(rest)
			name, text, _ := strings.Cut(strings.ToLower(param), "=")
			if strings.TrimSpace(name) == "rel" && slices.Contains(strings.Fields(strings.Trim(text, `"' `)), "next") {
				return target
			}
		}
		header = rest
	}
}

// cutOutsideQuotes cuts at the first ; or , and returns which it was, or 0.
func cutOutsideQuotes(text string) (before string, separator byte, after string) {
	quoted := false
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case b == '\\' && quoted:
			i++
		case b == '"':
			quoted = !quoted
		case !quoted && (b == ';' || b == ','):
			return text[:i], b, text[i+1:]
		}
	}
	return text, 0, ""
}
