package engine

import (
	"context"
	"io"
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

func (e *Engine) maskClient(client backend.Client) backend.Client {
	if e.secrets.Empty() {
		return client
	}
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

// maskCatalog leaves the names of tools and prompts, by which they are called.
func (e *Engine) maskCatalog(c *backend.Catalog) {
	if e.secrets.Empty() {
		return
	}
	mask := func(texts ...*string) {
		for _, text := range texts {
			*text = e.secrets.Mask(*text)
		}
	}
	mask(&c.Name, &c.Version, &c.Instructions)
	each(&c.Tools, func(t *backend.Tool) {
		mask(&t.Title, &t.Description)
		t.InputSchema, t.OutputSchema = e.secrets.MaskJSON(t.InputSchema), e.secrets.MaskJSON(t.OutputSchema)
	})
	each(&c.Resources, func(r *backend.Resource) { mask(&r.URI, &r.Name, &r.Title, &r.Description) })
	each(&c.Prompts, func(p *backend.Prompt) {
		mask(&p.Title, &p.Description)
		each(&p.Arguments, func(a *backend.PromptArgument) { mask(&a.Description) })
	})
	each(&c.Settings, func(s *backend.Setting) { mask(&s.Description, &s.Default) })
	each(&c.Scripts, func(s *backend.Script) {
		for _, list := range []*[]string{&s.Warnings, &s.Grants.Net, &s.Grants.Read, &s.Grants.Write, &s.Grants.Run} {
			each(list, func(text *string) { mask(text) })
		}
	})
}

// each edits a copy of a list, which others may share.
func each[T any](list *[]T, edit func(*T)) {
	*list = slices.Clone(*list)
	for i := range *list {
		edit(&(*list)[i])
	}
}
