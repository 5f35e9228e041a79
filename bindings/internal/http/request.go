package http

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/mcpscript/mcpscript/bindings/internal/arg"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

type requestArgs struct {
	URL     string        `arg:"url" doc:"starts with https:// or http://"`
	Query   value.Dict    `arg:"query,optional" doc:"added to the URL, escaped; a list repeats its name, and None leaves it out"`
	Headers value.Dict    `arg:"headers,optional" type:"dict[str, str]" doc:"request headers"`
	JSON    value.Value   `arg:"json,optional" doc:"a value to send as JSON"`
	Form    value.Dict    `arg:"form,optional" doc:"fields to send as a form"`
	Body    *builtin.Data `arg:"body,optional" doc:"text or bytes to send as they are"`
	Timeout *float64      `arg:"timeout,optional" doc:"seconds for the whole exchange, after which it is an error; the call's own timeout always applies"`
}

// A request holds nothing of the interpreter's.
type request struct {
	method string
	url    *url.URL
	header http.Header
	body   string
}

func (args requestArgs) request(method string) (r request, err error) {
	r = request{method: method, header: http.Header{"User-Agent": {"mcpscript"}}}
	if r.url, err = parseURL(args.URL); err != nil {
		return r, err
	}
	query, err := encodeFields(args.Query)
	if err != nil {
		return r, value.AtKey(err, "query")
	}
	if query != "" {
		r.url.RawQuery = strings.TrimPrefix(r.url.RawQuery+"&"+query, "&")
	}
	if user := r.url.User; user != nil {
		password, _ := user.Password()
		r.header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
		r.url.User = nil
	}
	if err := r.setBody(args); err != nil {
		return r, err
	}
	for _, field := range args.Headers {
		if err := r.setHeader(field); err != nil {
			return r, fmt.Errorf("headers: %w", err)
		}
	}
	return r, nil
}

func (r *request) setBody(args requestArgs) (err error) {
	given := 0
	if args.JSON != nil {
		given++
		encoded, err := value.Format{MaxBytes: limits.HTTPBodyBytes}.Append(nil, args.JSON)
		if err != nil {
			return value.AtKey(err, "json")
		}
		r.body = string(encoded)
		r.header.Set("Content-Type", "application/json")
	}
	if args.Form != nil {
		given++
		if r.body, err = encodeFields(args.Form); err != nil {
			return value.AtKey(err, "form")
		}
		r.header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	if args.Body != nil {
		given++
		r.body = string(*args.Body)
	}
	if given > 1 {
		return errors.New("give only one of json, form and body")
	}
	return nil
}

// setHeader keeps the value out of its errors, and a bad name too: that is often a whole header line.
func (r *request) setHeader(field value.Field) error {
	if !httpguts.ValidHeaderFieldName(field.Key) {
		return errors.New("a header's name can hold only letters, digits and dashes")
	}
	if field.Value.Kind() == value.KindNull {
		return nil
	}
	text, err := arg.Text(field.Value)
	if err != nil {
		return value.AtKey(err, field.Key)
	}
	// A token read from a file ends in a newline.
	if text = strings.TrimSpace(text); !httpguts.ValidHeaderFieldValue(text) {
		return fmt.Errorf("the value of %s holds a line break or a control character", field.Key)
	}
	r.header.Set(field.Key, text)
	return nil
}

// encodeFields keeps the fields in order, which signed requests rely on.
func encodeFields(fields value.Dict) (string, error) {
	var pairs []string
	for _, field := range fields {
		items, isList := value.Items(field.Value)
		if !isList {
			items = []value.Value{field.Value}
		}
		for _, item := range items {
			if item.Kind() == value.KindNull {
				continue
			}
			text, err := arg.Text(item)
			if err != nil {
				return "", value.AtKey(err, field.Key)
			}
			pairs = append(pairs, url.QueryEscape(field.Key)+"="+url.QueryEscape(text))
		}
	}
	return strings.Join(pairs, "&"), nil
}

// redirected returns the request that a redirect asks for.
func (r request) redirected(status int, location string) (request, error) {
	to, err := r.url.Parse(escapeLoose(location))
	if err != nil {
		return r, errors.New("it redirects to an invalid URL")
	}
	if err := checkTarget(to); err != nil {
		return r, fmt.Errorf("it redirects, but %w", err)
	}
	to.User = nil
	next := request{r.method, to, r.header.Clone(), r.body}
	if !sameSite(r.url, to) {
		// Any header can be a credential, so only those that cannot be are kept.
		next.header = http.Header{}
		for _, name := range []string{"User-Agent", "Accept", "Accept-Language", "Content-Type", "Range"} {
			if values, ok := r.header[name]; ok {
				next.header[name] = values
			}
		}
	}
	if status == http.StatusSeeOther || status <= http.StatusFound && r.method == http.MethodPost {
		next.method, next.body = http.MethodGet, ""
		next.header.Del("Content-Type")
	}
	return next, nil
}

// sameSite accepts the same origin, and the usual upgrade to HTTPS.
func sameSite(from, to *url.URL) bool {
	same := from.Scheme == to.Scheme && portOf(from) == portOf(to)
	upgrade := to.Scheme == "https" && portOf(from) == 80 && portOf(to) == 443
	return strings.EqualFold(from.Hostname(), to.Hostname()) && (same || upgrade)
}
