package http

import (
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
	URL       string           `arg:"url" doc:"starts with https:// or http://; for a client, a path under its base_url"`
	Query     value.Dict       `arg:"query,optional" doc:"added to the URL, escaped; a list repeats its name, and None leaves it out"`
	Headers   value.Dict       `arg:"headers,optional" type:"dict[str, str]" doc:"request headers"`
	JSON      value.Value      `arg:"json,optional" doc:"a value to send as JSON"`
	Form      value.Dict       `arg:"form,optional" doc:"fields to send as a form"`
	Body      *builtin.Data    `arg:"body,optional" doc:"text or bytes to send as they are"`
	Timeout   *float64         `arg:"timeout,optional" doc:"seconds for the whole exchange, after which it is an error; the call's own timeout always applies"`
	Files     value.Dict       `arg:"files,optional" doc:"files to upload with form, each as (name, data) or (name, data, media type); a list of them repeats its field"`
	Auth      value.Value      `arg:"auth,optional" type:"http.Auth" doc:"from http.bearer, http.basic or http.oauth"`
	Retries   *int             `arg:"retries,optional" doc:"how often to try again after 429, 502, 503, 504 or a lost connection; a write is repeated only after 429, or if it was never sent"`
	Redirects *bool            `arg:"redirects,optional" doc:"False returns a redirect instead of following it"`
	SaveTo    string           `arg:"save_to,optional" doc:"a file for the body of an ok response, which may then have any size"`
	OnLine    builtin.Function `arg:"on_line,optional" doc:"called with each line of an ok response as it arrives; returning False ends the response"`
	OnEvent   builtin.Function `arg:"on_event,optional" doc:"as on_line, with each server-sent event: a dict of event, data and id"`
}

// A request holds nothing of the interpreter's.
type request struct {
	method string
	url    *url.URL
	header http.Header
	body   string

	auth        credentials // nil for none
	retries     int
	noRedirects bool
}

// request returns what args ask of cl.
func (args requestArgs) request(cl *Client, method string) (r request, err error) {
	if r, err = cl.newRequest(method, args.URL); err != nil {
		return r, err
	}
	query, err := encodeFields(args.Query)
	if err != nil {
		return r, value.AtKey(err, "query")
	}
	r.url.RawQuery = joinQueries(r.url.RawQuery, query)
	if err := r.setBody(args); err != nil {
		return r, err
	}
	if args.OnEvent != nil {
		r.header.Set("Accept", "text/event-stream")
	}
	if err := setHeaders(r.header, args.Headers); err != nil {
		return r, err
	}
	if r.header.Get("Authorization") != "" {
		r.auth = nil
	}
	if args.Auth != nil {
		if r.auth, err = credentialsFrom(args.Auth); err != nil {
			return r, err
		}
	}
	if args.Retries != nil {
		r.retries = *args.Retries
	}
	r.noRedirects = args.Redirects != nil && !*args.Redirects
	return r, checkRetries(r.retries)
}

func joinQueries(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "&" + second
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
		r.setContentType("application/json")
	}
	if args.Files != nil {
		given++
		if err := r.setMultipart(args.Form, args.Files); err != nil {
			return err
		}
	} else if args.Form != nil {
		given++
		if r.body, err = encodeFields(args.Form); err != nil {
			return value.AtKey(err, "form")
		}
		r.header.Set("Content-Type", formType)
	}
	if args.Body != nil {
		given++
		r.body = string(*args.Body)
	}
	if given > 1 {
		return errors.New("give only one of json, form and body; files go with form")
	}
	return nil
}

const formType = "application/x-www-form-urlencoded"

// setContentType keeps a client's own, such as application/vnd.api+json.
func (r *request) setContentType(mediaType string) {
	if r.header.Get("Content-Type") == "" {
		r.header.Set("Content-Type", mediaType)
	}
}

func setHeaders(header http.Header, fields value.Dict) error {
	for _, field := range fields {
		if err := setHeader(header, field); err != nil {
			return fmt.Errorf("headers: %w", err)
		}
	}
	return nil
}

// setHeader keeps the value out of its errors, and a bad name too: that is often a whole header line.
func setHeader(header http.Header, field value.Field) error {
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
	header.Set(field.Key, text)
	return nil
}

// encodeFields keeps the fields in order, which signed requests rely on.
func encodeFields(fields value.Dict) (string, error) {
	var pairs []string
	err := eachField(fields, func(name, text string) error {
		pairs = append(pairs, url.QueryEscape(name)+"="+url.QueryEscape(text))
		return nil
	})
	return strings.Join(pairs, "&"), err
}

func eachField(fields value.Dict, visit func(name, text string) error) error {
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
			if err == nil {
				err = visit(field.Key, text)
			}
			if err != nil {
				return value.AtKey(err, field.Key)
			}
		}
	}
	return nil
}
