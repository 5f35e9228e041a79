package pytext

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pydata"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// urlParts are as Python splits a URL. Unlike net/url, that refuses nothing and decodes nothing.
type urlParts struct{ scheme, netloc, path, query, fragment string }

func splitURL(text string) (u urlParts) {
	text = strings.NewReplacer("\t", "", "\r", "", "\n", "").Replace(strings.TrimLeftFunc(text, func(r rune) bool { return r <= ' ' }))
	if scheme, rest, ok := strings.Cut(text, ":"); ok && strings.IndexAny(scheme, letters) == 0 && strings.Trim(scheme, letters+digits+"+-.") == "" {
		u.scheme, text = strings.ToLower(scheme), rest
	}
	text, u.fragment, _ = strings.Cut(text, "#")
	u.path, u.query, _ = strings.Cut(text, "?")
	if rest, ok := strings.CutPrefix(u.path, "//"); ok {
		u.netloc, _, _ = strings.Cut(rest, "/")
		u.path = rest[len(u.netloc):]
	}
	if strings.Contains(u.netloc, "[") != strings.Contains(u.netloc, "]") {
		pyval.Raise(pyerr.ValueError, "Invalid IPv6 URL")
	}
	return u
}

func (u urlParts) hasHost() bool {
	return slices.Contains([]string{"http", "https", "ftp", "sftp", "file", "ws", "wss"}, u.scheme)
}

func (u urlParts) String() string {
	with := func(before, part, after string) string {
		if part == "" {
			return ""
		}
		return before + part + after
	}
	if u.netloc != "" || u.hasHost() && !strings.HasPrefix(u.path, "//") {
		if !strings.HasPrefix(u.path, "/") {
			u.path = with("/", u.path, "")
		}
		u.path = "//" + u.netloc + u.path
	}
	return with("", u.scheme, ":") + u.path + with("?", u.query, "") + with("#", u.fragment, "")
}

// urlOf takes the 5 parts of urlsplit, or the 6 of urlparse.
func urlOf(parts []starlark.Value, count int) urlParts {
	if len(parts) != count {
		pyval.Raise(pyerr.ValueError, "got %d parts of a URL, want %d", len(parts), count)
	}
	part := func(i int) string {
		if parts[i] == starlark.None {
			return ""
		}
		return pyval.Str(parts[i])
	}
	u := urlParts{part(0), part(1), part(2), part(count - 2), part(count - 1)}
	if count == 6 && part(3) != "" {
		u.path += ";" + part(3)
	}
	return u
}

func joinURL(baseText, text string) string {
	base, u := splitURL(baseText), splitURL(text)
	switch u.scheme = cmp.Or(u.scheme, base.scheme); {
	case baseText == "" || text == "":
		return baseText + text
	case u.scheme != base.scheme || u.scheme != "" && !u.hasHost():
		return text
	case u.netloc != "":
		return u.String()
	case u.path == "":
		return urlParts{u.scheme, base.netloc, base.path, cmp.Or(u.query, base.query), u.fragment}.String()
	}
	relative := u.path[0] != '/'
	if relative {
		u.path = base.path[:strings.LastIndex(base.path, "/")+1] + u.path
	}
	var kept []string
	segments := strings.Split(u.path, "/")
	for i, segment := range segments {
		switch isLast := i == len(segments)-1; {
		case segment == "." || segment == "..":
			if kept = kept[:max(0, len(kept)+1-len(segment))]; isLast {
				kept = append(kept, "")
			}
		case segment != "" || !relative || i == 0 || isLast:
			kept = append(kept, segment)
		}
	}
	u.netloc, u.path = base.netloc, cmp.Or(strings.Join(kept, "/"), "/")
	return u.String()
}

// A parsedURL is the named tuple that urlparse and urlsplit give, with its further members.
type parsedURL struct{ pydata.NamedTuple }

func (u urlParts) value(withParams bool) starlark.Value {
	if !withParams {
		return parsedURL{pydata.NewNamedTuple("SplitResult", "scheme netloc path query fragment",
			starlark.String(u.scheme), starlark.String(u.netloc), starlark.String(u.path), starlark.String(u.query), starlark.String(u.fragment))}
	}
	last := strings.LastIndex(u.path, "/") + 1
	name, params, _ := strings.Cut(u.path[last:], ";")
	return parsedURL{pydata.NewNamedTuple("ParseResult", "scheme netloc path params query fragment",
		starlark.String(u.scheme), starlark.String(u.netloc), starlark.String(u.path[:last]+name), starlark.String(params), starlark.String(u.query), starlark.String(u.fragment))}
}

var urlMembers pyval.Lazy[pyval.Table]

func (u parsedURL) AttrNames() []string {
	return append(u.NamedTuple.AttrNames(), urlMembers.Get(urlMethods).Names()...)
}

func (u parsedURL) Attr(name string) (starlark.Value, error) {
	if f := urlMembers.Get(urlMethods)[name]; f != nil {
		return f.Bind(u)
	}
	return u.NamedTuple.Attr(name)
}

func urlMethods() pyval.Table {
	self := func(a pyval.Args) parsedURL { return a.Self.(parsedURL) }
	return pyval.NewTable(pyval.Defs{
		"username": netlocPart, "password": netlocPart, "hostname": netlocPart, "port": netlocPart,
		"geturl()": func(a pyval.Args) starlark.Value {
			return starlark.String(urlOf(self(a).Tuple, self(a).Len()).String())
		},
		"_replace(**fields)": func(a pyval.Args) starlark.Value { return parsedURL{self(a).Replace(a)} },
	})
}

func netlocPart(a pyval.Args) starlark.Value {
	netloc := pyval.Str(a.Self.(parsedURL).Tuple[1])
	at := strings.LastIndex(netloc, "@")
	user, password, hasPassword := strings.Cut(netloc[:max(0, at)], ":")
	host, port, _ := strings.Cut(netloc[at+1:], ":")
	if _, rest, bracketed := strings.Cut(netloc[at+1:], "["); bracketed {
		host, rest, _ = strings.Cut(rest, "]")
		_, port, _ = strings.Cut(rest, ":")
	}
	switch name := a.Name(); {
	case name == "username" && at >= 0:
		return starlark.String(user)
	case name == "password" && hasPassword:
		return starlark.String(password)
	case name == "hostname" && host != "":
		return starlark.String(strings.ToLower(host))
	case name == "port" && port != "":
		n, err := strconv.ParseUint(port, 10, 16)
		if err != nil {
			a.Raise(pyerr.ValueError, "%.40q is not a number from 0 to 65535", port)
		}
		return starlark.MakeInt(int(n))
	}
	return nil
}
