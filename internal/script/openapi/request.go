package openapi

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A field is an argument with its value.
type field struct {
	argument
	value value.Value
}

// Request returns the request for arguments that fit the Rules. Its URL is
// a path and a query, under the API's base. An error is about an argument.
func (t *Tool) Request(ctx context.Context, arguments value.Dict) (*http.Request, error) {
	var inPath, body []field
	var query, cookies []string
	header := http.Header{"Accept": {cmp.Or(t.accept, "application/json, */*;q=0.8")}}
	for _, a := range t.arguments {
		v := arguments.Get(a.name)
		if v == nil || v.Kind() == value.KindNull && (a.in != inField && a.in != inBody || !IsJSON(t.mediaType)) && a.in != "path" {
			continue
		}
		switch a.in {
		case "path":
			inPath = append(inPath, field{a, v})
		case "query":
			query = append(query, a.pairs(v)...)
		case "cookie":
			// The members of an exploded object would be cookies of the model's own naming.
			a.explode = a.explode && v.Kind() != value.KindDict
			cookies = append(cookies, a.pairs(v)...)
		case "header":
			text := a.inline(v, verbatim)
			if !httpguts.ValidHeaderFieldValue(text) {
				return nil, value.AtKey(errors.New("it goes in a header, which cannot hold a line break or a control character"), a.name)
			}
			header.Set(a.wireName, text)
		default:
			body = append(body, field{a, v})
		}
	}
	if cookies != nil {
		header.Set("Cookie", strings.Join(cookies, "; "))
	}
	target, err := t.target(inPath, query)
	if err != nil {
		return nil, err
	}
	var data []byte
	if body != nil || t.needsBody {
		var mediaType string
		if data, mediaType, err = t.body(body); err != nil {
			return nil, err
		}
		header.Set("Content-Type", mediaType)
	}
	req, err := http.NewRequestWithContext(ctx, t.method, "", bytes.NewReader(data))
	if err == nil {
		req.URL, req.Header = target, header
	}
	return req, err
}

// target fills in the path, where each value stays inside its own segment.
func (t *Tool) target(fields []field, query []string) (*url.URL, error) {
	template, fixedQuery, _ := strings.Cut(t.path, "?")
	var replacements []string // in one pass, so that no value is taken for a variable
	for _, f := range fields {
		replacements = append(replacements, "{"+f.wireName+"}", f.inline(f.value, escape))
	}
	fill := strings.NewReplacer(replacements...)
	segments := strings.Split(template, "/")
	for i, segment := range segments {
		segments[i] = fill.Replace(segment)
		at := slices.IndexFunc(fields, func(f field) bool { return strings.Contains(segment, "{"+f.wireName+"}") })
		if at >= 0 && leavesItsPlace(segments[i]) {
			return nil, value.AtKey(errors.New(`it is part of the path, so it cannot be empty, "." or "..", or have ".." between slashes`), fields[at].name)
		}
	}
	if fixedQuery != "" {
		query = slices.Insert(query, 0, fill.Replace(fixedQuery))
	}
	target := &url.URL{RawQuery: strings.Join(query, "&")}
	// What the document itself leaves unescaped would make Go drop all our escapes.
	for _, c := range []byte(strings.Join(segments, "/")) {
		if c <= ' ' || c > '~' || strings.IndexByte("\"<>\\^`{|}", c) >= 0 {
			target.RawPath += fmt.Sprintf("%%%02X", c)
		} else {
			target.RawPath += string(c)
		}
	}
	var err error
	target.Path, err = url.PathUnescape(target.RawPath)
	return target, err
}

// leavesItsPlace also thinks of the servers that undo escapes before they resolve dots.
func leavesItsPlace(segment string) bool {
	text, _ := url.PathUnescape(segment) // we escaped it
	steps := strings.FieldsFunc(text, func(r rune) bool { return r == '/' || r == '\\' })
	return len(steps) == 0 || text == "." || slices.ContainsFunc(steps, func(step string) bool { return step == ".." || strings.HasPrefix(step, "..;") })
}

func (t *Tool) body(fields []field) (data []byte, mediaType string, err error) {
	if len(fields) == 1 && fields[0].in == inBody {
		whole := fields[0]
		switch {
		case IsJSON(t.mediaType):
			data, err = value.AppendJSON(nil, whole.value)
			return data, t.mediaType, err
		case !hasFields(t.mediaType):
			data, err = whole.bytes(whole.value)
			return data, t.mediaType, err
		}
		fields = nil
		for _, f := range members(whole.value) {
			fields = append(fields, field{argument{name: whole.name, wireName: f.Key, style: "form", explode: true}, f.Value})
		}
	}
	switch {
	case isMultipart(t.mediaType):
		return multipartBody(essence(t.mediaType), fields)
	case IsJSON(t.mediaType):
		object := value.Dict{}
		for _, f := range fields {
			object = append(object, value.F(f.wireName, f.value))
		}
		data, err = value.AppendJSON(nil, object)
		return data, t.mediaType, err
	}
	var pairs []string
	for _, f := range fields {
		pairs = append(pairs, f.pairs(f.value)...)
	}
	return []byte(strings.Join(pairs, "&")), t.mediaType, nil
}

// bytes returns what a value of the argument stands for.
func (a argument) bytes(v value.Value) ([]byte, error) {
	if !a.binary {
		return []byte(asText(v)), nil
	}
	text := strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(scalar(v))
	data, err := base64.RawStdEncoding.DecodeString(text)
	if err != nil {
		return nil, value.AtKey(errors.New("want the bytes in base64"), a.name)
	}
	return data, nil
}

func multipartBody(mediaType string, fields []field) ([]byte, string, error) {
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	for _, f := range fields {
		values, isList := f.value.(value.List)
		switch {
		case !isList || IsJSON(f.mediaType):
			values = value.List{f.value}
		case !f.explode && !f.binary:
			values = value.List{value.String(f.inline(values, verbatim))}
		}
		for _, v := range values {
			data, err := f.bytes(v)
			if err != nil {
				return nil, "", err
			}
			part, _ := parts.CreatePart(f.partHeader(v, data)) // writing to a buffer cannot fail
			_, _ = part.Write(data)
		}
	}
	err := parts.Close()
	return body.Bytes(), mediaType + "; boundary=" + parts.Boundary(), err
}

func (a argument) partHeader(v value.Value, data []byte) textproto.MIMEHeader {
	quote := strings.NewReplacer(`"`, "%22", "\r", "%0D", "\n", "%0A", `\`, "%5C").Replace
	disposition, mediaType := `form-data; name="`+quote(a.wireName)+`"`, strings.TrimSpace(a.mediaType)
	if strings.Contains(mediaType, "*") || !httpguts.ValidHeaderFieldValue(mediaType) {
		mediaType = ""
	}
	if a.binary {
		// Many servers go by the ending of a file's name.
		mediaType = cmp.Or(mediaType, http.DetectContentType(data))
		disposition += `; filename="` + quote(a.wireName) + endingFor(mediaType) + `"`
	} else if v.Kind() == value.KindDict || v.Kind() == value.KindList {
		mediaType = cmp.Or(mediaType, jsonType)
	}
	header := textproto.MIMEHeader{"Content-Disposition": {disposition}}
	if mediaType != "" {
		header.Set("Content-Type", mediaType)
	}
	return header
}

// endingFor does without the system's table of types, which differs from one machine to the next.
func endingFor(mediaType string) string {
	_, subtype, _ := strings.Cut(essence(mediaType), "/")
	if ending := map[string]string{"plain": "txt", "jpeg": "jpg", "mpeg": "mp3", "wave": "wav"}[subtype]; ending != "" {
		return "." + ending
	}
	if subtype == "" || Identifier(subtype, "") != subtype {
		return ""
	}
	return "." + subtype
}
