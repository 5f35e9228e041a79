package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"net/http"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// An Operation is one method of one path.
type Operation struct {
	Name         string // unique in the document, and fit for every host
	ID           string // the operationId, if there is one
	Method, Path string
	Tags         []string
	// Err is why it cannot be served, if that is known already.
	Err error

	doc        *Document
	item, spec value.Dict // of the path, and of the method
}

func (o *Operation) String() string { return strings.TrimSpace(o.Method + " " + o.Path) }

// Operations lists the operations in the document's order.
func (d *Document) Operations() (all []*Operation) {
	taken := map[string]bool{}
	for _, p := range members(d.root.Get("paths")) {
		if strings.HasPrefix(p.Key, "x-") {
			continue
		}
		item, _, err := d.resolve(p.Value)
		if err != nil {
			all = append(all, &Operation{Path: p.Key, Err: err})
		}
		for _, m := range item {
			if !slices.Contains([]string{"get", "put", "post", "delete", "options", "head", "patch", "trace"}, m.Key) {
				continue
			}
			o := &Operation{Method: strings.ToUpper(m.Key), Path: p.Key, doc: d, item: item}
			o.spec, _, o.Err = d.resolve(m.Value)
			if o.Method == http.MethodTrace {
				o.Err = errors.New("a reply to TRACE would show the credentials to the model")
			}
			o.ID, o.Tags = scalar(o.spec.Get("operationId")), scalars(o.spec.Get("tags"))
			o.Name = claim(taken, cmp.Or(Identifier(o.ID, "-"), Identifier(m.Key+" "+p.Key, "-")))
			all = append(all, o)
		}
	}
	return all
}

// Identifier keeps of text the ASCII letters, digits, _ and those in also, with
// one _ for each run of anything else.
func Identifier(text, also string) string {
	words := strings.FieldsFunc(text, func(r rune) bool {
		return r != '_' && !strings.ContainsRune(also, r) && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	})
	return strings.Join(words, "_")
}

// claim returns the first free name of name, name_2 and so on.
func claim(taken map[string]bool, name string) string {
	free := Fit(name)
	for n := 2; taken[free]; n++ {
		free = Fit(fmt.Sprint(name, "_", n))
	}
	taken[free] = true
	return free
}

// Fit shortens a name to what hosts take. Its end then depends on the whole name,
// so it stays the same when the document gains operations.
func Fit(name string) string {
	const longest, sumLength = 64, 7
	if len(name) <= longest {
		return name
	}
	return fmt.Sprintf("%s_%06x", textfile.Prefix(name, longest-sumLength), crc32.ChecksumIEEE([]byte(name))>>8)
}

// Description returns the summary, and then the start of the description.
func (o *Operation) Description() string {
	summary, description := strings.TrimSpace(scalar(o.spec.Get("summary"))), strings.TrimSpace(scalar(o.spec.Get("description")))
	if strings.HasPrefix(description, summary) {
		summary = ""
	}
	text := cmp.Or(strings.TrimSpace(summary+"\n\n"+description), o.String())
	if isTrue(o.spec.Get("deprecated")) {
		text = "Deprecated. " + text
	}
	return shorten(text, limits.OpenAPIToolTextBytes)
}

// shorten drops the targets of Markdown's links, which are long and of no use to
// a model, and cuts text at a word.
func shorten(text string, most int) string {
	for from := 0; from < most; {
		middle := strings.Index(text[from:], "](http") + from
		if middle < from {
			break
		}
		start, length := strings.LastIndexByte(text[:middle], '['), strings.IndexByte(text[middle:], ')')
		if start < 0 || length < 0 {
			break
		}
		text, from = text[:start]+text[start+1:middle]+text[middle+length+1:], middle-1
	}
	if text = strings.TrimSpace(text); len(text) <= most {
		return text
	}
	text = textfile.Prefix(text, most-len("…"))
	if space := strings.LastIndexAny(text, " \n"); space > most/2 {
		text = text[:space]
	}
	return text + "…"
}

// Matches reports whether a filter names the operation: by its name or
// operationId, as "tag:issues", or as "GET /repos/*". match compares a pattern with a text.
func (o *Operation) Matches(filter string, match func(pattern, text string) bool) bool {
	if tag, ok := strings.CutPrefix(filter, "tag:"); ok {
		return slices.ContainsFunc(o.Tags, func(own string) bool { return match(strings.ToLower(strings.TrimSpace(tag)), strings.ToLower(own)) })
	}
	if method, path, ok := strings.Cut(filter, " /"); ok && match(strings.ToUpper(method), o.Method) {
		return match("/"+path, o.Path)
	}
	return match(filter, o.Name) || o.ID != "" && match(filter, o.ID) || strings.HasPrefix(filter, "/") && match(filter, o.Path)
}

// Server returns the URL that the document gives the API, which is relative or
// empty if it does not say where that is.
func (d *Document) Server() string {
	if !d.swagger {
		return d.firstServer(d.root.Get("servers"))
	}
	base := scalar(d.root.Get("basePath"))
	if host, schemes := scalar(d.root.Get("host")), scalars(d.root.Get("schemes")); host != "" {
		scheme := "https"
		if slices.Contains(schemes, "http") && !slices.Contains(schemes, "https") || schemes == nil && strings.HasPrefix(d.location, "http:") {
			scheme = "http"
		}
		base = scheme + "://" + host + "/" + strings.TrimPrefix(base, "/")
	}
	return d.absolute(base)
}

// OwnServer returns the operation's URL if that is not the document's, or else "".
func (o *Operation) OwnServer() string {
	for _, holder := range []value.Dict{o.spec, o.item} {
		if servers := holder.Get("servers"); len(items(servers)) > 0 {
			if own := o.doc.firstServer(servers); own != o.doc.Server() {
				return own
			}
			break
		}
	}
	return ""
}

func (d *Document) firstServer(servers value.Value) string {
	address := ""
	if list := items(servers); len(list) > 0 {
		server := members(list[0])
		address = scalar(server.Get("url"))
		for _, variable := range members(server.Get("variables")) {
			address = strings.ReplaceAll(address, "{"+variable.Key+"}", scalar(members(variable.Value).Get("default")))
		}
	}
	return d.absolute(address)
}

func (d *Document) absolute(address string) string {
	if IsURL(d.location) {
		address = beside(d.location, cmp.Or(address, "/"))
	}
	return strings.TrimRight(address, "/")
}
