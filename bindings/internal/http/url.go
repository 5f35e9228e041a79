package http

import (
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/bindings/internal/arg"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// errBadURL stands for the errors of net/url, which quote the URL.
var errBadURL = errors.New("the URL is not valid\ncheck its host and port, and escape other text in it with http.quote")

var errNoScheme = errors.New("the URL must start with https:// or http:// and a host")

var errQuotedDots = errors.New(`a quoted element of the URL's path is "." or "..", which a server would take for another path` +
	"\ncheck the text that was given to http.quote")

func isDots(element string) bool { return element == "." || element == ".." }

// climbsOnceUnescaped thinks of the servers that undo escapes before they resolve
// dots, take a backslash for a slash, or drop what follows a semicolon.
func climbsOnceUnescaped(path string) bool {
	plain, _ := url.PathUnescape(escapeLonePercents(path)) // no broken escape is left
	steps := strings.FieldsFunc(plain, func(r rune) bool { return r == '/' || r == '\\' })
	return slices.ContainsFunc(steps, func(step string) bool { return step == ".." || strings.HasPrefix(step, "..;") })
}

func parseURL(text string) (*url.URL, error) {
	u, err := url.Parse(escapeLoose(text))
	if err != nil && !strings.Contains(text, "://") {
		return nil, errNoScheme
	} else if err != nil {
		return nil, errBadURL
	}
	for element := range strings.SplitSeq(u.EscapedPath(), "/") {
		if plain, _ := url.PathUnescape(element); plain != element && isDots(plain) {
			return nil, errQuotedDots
		}
	}
	return u, checkTarget(u)
}

// escapeLoose escapes what a browser would in a path, and a % that starts no
// escape. net/url refuses the second, and for the first it spells the whole path
// anew, which turns %2F into a slash.
func escapeLoose(text string) string {
	rest, fragment, hasFragment := strings.Cut(strings.TrimSpace(text), "#")
	rest, query, hasQuery := strings.Cut(rest, "?")
	start := 0
	if scheme, after, ok := strings.Cut(rest, "//"); ok && !strings.Contains(scheme, "/") {
		host, _, _ := strings.Cut(after, "/")
		start = len(scheme) + len("//") + len(host)
	}
	text = rest[:start] + escape(escapeLonePercents(rest[start:]), "!$&'()*+,/:;=@[]%")
	if hasQuery {
		text += "?" + query
	}
	if hasFragment {
		text += "#" + escapeLonePercents(fragment)
	}
	return text
}

func escapeLonePercents(text string) string {
	parts := strings.Split(text, "%")
	for i, part := range parts[1:] {
		if _, err := url.PathUnescape("%" + part); err != nil {
			parts[i+1] = "25" + part
		}
	}
	return strings.Join(parts, "%")
}

// checkTarget also escapes what a browser would in the query, where net/url leaves it.
func checkTarget(u *url.URL) error {
	if u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return errNoScheme
	}
	if port := portOf(u); port < 1 || port > 65535 {
		return errBadURL
	}
	u.RawQuery = escape(u.RawQuery, "!$&'()*+,/:;=?@[]%{}|^")
	return nil
}

// portOf is 0 when a URL has no port and its scheme implies none.
func portOf(u *url.URL) int {
	switch {
	case u.Port() != "":
		port, _ := strconv.Atoi(u.Port()) // one out of range is refused later
		return port
	case u.Scheme == "https":
		return 443
	case u.Scheme == "http":
		return 80
	}
	return 0
}

func origin(u *url.URL) string { return u.Scheme + "://" + u.Host }

func escape(text, safe string) string {
	const hex = "0123456789ABCDEF"
	var out strings.Builder
	for _, b := range []byte(text) {
		if letter := b | 0x20; letter >= 'a' && letter <= 'z' || b >= '0' && b <= '9' || strings.IndexByte("-._~", b) >= 0 || strings.IndexByte(safe, b) >= 0 {
			out.WriteByte(b)
		} else {
			out.Write([]byte{'%', hex[b>>4], hex[b&15]})
		}
	}
	return out.String()
}

type quoteArgs struct {
	Text value.Value `arg:"text" type:"str" doc:"text or a number"`
	Safe string      `arg:"safe,optional" doc:"characters to leave as they are, such as \"/\""`
}

func quote(_ *builtin.Call, args quoteArgs) (value.Value, error) {
	text, err := arg.Text(args.Text)
	if err != nil {
		return nil, value.AtKey(err, "text")
	}
	// No escape makes these mean themselves in a path, but it lets parseURL refuse them.
	elements := strings.Split(escape(text, args.Safe), "/")
	for i, element := range elements {
		if isDots(element) {
			elements[i] = strings.Repeat("%2E", len(element))
		}
	}
	return value.String(strings.Join(elements, "/")), nil
}

type unquoteArgs struct {
	Text string `arg:"text" doc:"text with escapes such as %20"`
}

func unquote(_ *builtin.Call, args unquoteArgs) (value.Value, error) {
	text, err := url.PathUnescape(escapeLonePercents(args.Text))
	if !utf8.ValidString(text) {
		text = textfile.DecodeString(text)
	}
	return value.String(text), err
}

type parseArgs struct {
	URL string `arg:"url" doc:"any URL"`
}

func parse(args parseArgs, urlType *builtin.Type) (value.Value, error) {
	u, err := url.Parse(escapeLoose(args.URL))
	if err != nil {
		return nil, errBadURL
	}
	return urlType.New(u), nil
}

func urlType() *builtin.Type {
	text := func(name, doc string, get func(*url.URL) string) builtin.Attr {
		return builtin.Attribute(name, "str", doc, func(u *url.URL) value.Value { return value.String(get(u)) })
	}
	return &builtin.Type{
		Name: "http.URL",
		Doc:  "The parts of a URL.",
		Attrs: []builtin.Attr{
			text("scheme", `such as "https"`, func(u *url.URL) string { return u.Scheme }),
			text("host", "in lower case, without the port", func(u *url.URL) string { return strings.ToLower(u.Hostname()) }),
			builtin.Attribute("port", "int | None", "as written, or else the scheme's", func(u *url.URL) value.Value {
				if port := portOf(u); port != 0 {
					return value.Int(port)
				}
				return value.Null{}
			}),
			text("path", "with its escapes undone", func(u *url.URL) string { return u.Path }),
			text("query", "what follows the `?`, as written", func(u *url.URL) string { return u.RawQuery }),
			builtin.Attribute("params", "dict[str, str]", "the query's names and values; the last of a repeated name counts", queryParams),
			text("fragment", "what follows the `#`", func(u *url.URL) string { return u.Fragment }),
			text("origin", "the scheme, host and port, such as `https://example.com`", origin),
		},
	}
}

func queryParams(u *url.URL) value.Value {
	unescape := func(text string) string {
		if plain, err := url.QueryUnescape(text); err == nil {
			return plain
		}
		return text
	}
	params := value.Dict{}
	for pair := range strings.FieldsFuncSeq(u.RawQuery, func(r rune) bool { return r == '&' }) {
		name, text, _ := strings.Cut(pair, "=")
		params = append(params, value.F(unescape(name), value.String(unescape(text))))
	}
	merged, _ := value.Plain(params) // copying merges repeated names, and cannot fail on strings
	return merged
}
