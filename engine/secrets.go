package engine

import (
	"context"
	"io"
	"reflect"
	"slices"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/text/secret"
)

// Everything that leaves the engine passes through this file: stderr, what a
// call tells its client, its outcome, the catalog and the errors of a load.

type maskedWriter struct {
	to      io.Writer
	secrets *secret.Set
}

func (w maskedWriter) Write(p []byte) (int, error) {
	if w.secrets.Empty() {
		return w.to.Write(p)
	}
	_, err := io.WriteString(w.to, w.secrets.MaskMessage(string(p)))
	return len(p), err
}

type maskedClient struct {
	backend.Client
	secrets *secret.Set
}

// maskClient wraps even while there is no secret, since the call may fetch a token.
func (e *Engine) maskClient(client backend.Client) backend.Client {
	return maskedClient{client, e.secrets}
}

func (c maskedClient) Progress(p backend.Progress) {
	p.Message = c.secrets.MaskMessage(p.Message)
	c.Client.Progress(p)
}

func (c maskedClient) Log(level backend.Level, message string) {
	c.Client.Log(level, c.secrets.MaskMessage(message))
}

func (c maskedClient) Changed(what string) { c.Client.Changed(maskChange(c.secrets, what)) }

func maskChange(secrets *secret.Set, what string) string {
	if backend.IsList(what) {
		return what
	}
	return secrets.Mask(what)
}

func (c maskedClient) Ask(ctx context.Context, questions []backend.Question) ([]backend.Answer, error) {
	questions = slices.Clone(questions)
	for i, q := range questions {
		if q.Method != backend.TestServe { // how a test hands a secret to its server
			questions[i].Params = c.secrets.MaskJSON(q.Params)
		}
	}
	return c.Client.Ask(ctx, questions)
}

func (e *Engine) maskOutcome(o *backend.Outcome) {
	o.Result, o.Meta = e.secrets.MaskJSON(o.Result), e.secrets.MaskData(o.Meta)
	if o.Failure != nil {
		o.Failure.Message = e.secrets.MaskMessage(o.Failure.Message)
	}
}

func (e *Engine) maskProblem(p *backend.Problem) {
	for _, text := range []*string{&p.Message, &p.Source, &p.Traceback} {
		*text = e.secrets.MaskMessage(*text)
	}
}

func (e *Engine) maskCatalog(c *backend.Catalog) {
	if !e.secrets.Empty() {
		maskAll(e.secrets, reflect.ValueOf(c).Elem())
	}
}

// maskAll goes by reflection, so that a new field of the catalog cannot be
// forgotten. It edits copies of lists, which others may share.
func maskAll(secrets *secret.Set, v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(secrets.Mask(v.String()))
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Uint8 {
			v.SetBytes(secrets.MaskJSON(v.Bytes()))
			return
		}
		v.Set(reflect.AppendSlice(v.Slice3(0, 0, 0), v))
		for i := range v.Len() {
			maskAll(secrets, v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.Name == "Meta" {
				v.Field(i).SetBytes(secrets.MaskData(v.Field(i).Bytes()))
			} else if field.IsExported() && !isKey(v.Type(), field.Name) {
				maskAll(secrets, v.Field(i))
			}
		}
	}
}

// isKey reports whether something is looked up by this field, which must then stay as it is.
func isKey(in reflect.Type, field string) bool {
	if field == "Name" {
		return in != reflect.TypeFor[backend.Catalog]() && in != reflect.TypeFor[backend.Resource]()
	}
	return slices.Contains([]string{"File", "Path", "Env", "Variables", "Scopes"}, field)
}
