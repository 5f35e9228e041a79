package elsewhere

import (
	"cmp"
	"fmt"
	"mime"
	nethttp "net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/mcpscript/mcpscript/bindings/internal/http"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/content"
	"github.com/mcpscript/mcpscript/internal/script/openapi"
	"github.com/mcpscript/mcpscript/internal/script/registry"
	"github.com/mcpscript/mcpscript/internal/script/schema"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// An operation answers the calls of one tool of mcp.openapi.
type operation struct {
	*openapi.Tool
	label  string // its method and path
	client *http.Client
	server string // if it is not at the client's base

	// Most operations are never called, so a schema is compiled at first use.
	compile    sync.Once
	input      *schema.Schema
	compileErr error
}

func (o *operation) run(c *builtin.Call, e content.Encoder) (backend.Outcome, error) {
	o.compile.Do(func() { o.input, o.compileErr = schema.Compile(o.Rules()) })
	if o.compileErr != nil {
		return backend.Outcome{}, fmt.Errorf("the schema of %s: %w", o.label, o.compileErr)
	}
	var result content.Result
	err := c.Wait(func() (err error) {
		result, err = o.exchange(c)
		return err
	})
	if err != nil {
		return backend.Outcome{}, err
	}
	encoded, err := e.Tool(result)
	return backend.Outcome{Result: encoded}, err
}

func (o *operation) exchange(c *builtin.Call) (result content.Result, err error) {
	arguments, err := o.input.Arguments(value.JSON(c.Request.Arguments))
	if err != nil {
		return result, &registry.ArgumentsError{Err: err}
	}
	ctx, cancel, err := o.client.WithTimeout(c)
	if err != nil {
		return result, err
	}
	defer cancel()
	req, err := o.Request(ctx, arguments)
	if err != nil {
		return result, &registry.ArgumentsError{Err: err}
	}
	if err := o.address(req); err != nil {
		return result, err
	}
	resp, err := o.client.Do(c, req)
	if err != nil {
		return result, err
	}
	defer func() { _ = resp.Body.Close() }()
	body, err := http.ReadBody(resp)
	if err != nil {
		return result, fmt.Errorf("%s answered %s, but its body was lost: %w", o.label, status(resp), err)
	}
	return o.result(c, resp, body), nil
}

// address sends req to the operation's own server, if it has one, and keeps the
// client's headers and query out of the model's reach.
func (o *operation) address(req *nethttp.Request) (err error) {
	supplied := suppliedBy(o.client)
	for name := range req.URL.Query() { // an object's members are names that the model chooses
		if supplied("query", name) {
			return &registry.ArgumentsError{Err: fmt.Errorf("the query parameter %q is set by the server", name)}
		}
	}
	if o.client.Header("Accept") != "" {
		req.Header.Del("Accept")
	}
	if o.server != "" {
		address := o.server + req.URL.String()
		if req.URL, err = url.Parse(address); err != nil || !openapi.IsURL(address) {
			return fmt.Errorf("the document gives %s the server %q, which is not a full URL", o.label, o.server)
		}
	}
	own, asked := o.client.Header("Cookie"), req.Header.Get("Cookie")
	if own != "" && asked != "" && (o.server == "" || o.client.Owns(req.URL)) {
		req.Header.Set("Cookie", own+"; "+asked)
	}
	return nil
}

func status(resp *nethttp.Response) string {
	return strings.TrimSpace(fmt.Sprint(resp.StatusCode, " ", nethttp.StatusText(resp.StatusCode)))
}

// result has the reply in its first block, and any notes in a second.
func (o *operation) result(c *builtin.Call, resp *nethttp.Response, body string) content.Result {
	failed := resp.StatusCode/100 != 2
	reply, notes := o.block(c, resp, body)
	blocks := []content.Block{reply}
	if heading := o.label + " answered " + status(resp); failed && reply.Type == content.Text {
		blocks[0].Data = strings.TrimSpace(heading + "\n" + reply.Data)
	} else if failed {
		blocks = []content.Block{textBlock(heading), reply}
	} else if body == "" {
		blocks[0] = textBlock(status(resp))
	}
	if location := resp.Header.Get("Location"); location != "" && body == "" {
		notes = append(notes, "Location: "+location)
	}
	if wait := resp.Header.Get("Retry-After"); wait != "" && failed {
		notes = append(notes, "Retry-After: "+wait)
	}
	if next := o.nextPage(resp); next != "" {
		notes = append(notes, "There is another page. Its arguments: "+next)
	}
	if resp.StatusCode == nethttp.StatusUnauthorized && !o.client.Owns(resp.Request.URL) {
		notes = append(notes, "No credentials were sent, since "+resp.Request.URL.Host+" is not the client's host. The script needs a second mcp.openapi, with a client for it.")
	}
	if notes != nil {
		blocks = append(blocks, textBlock(strings.Join(notes, "\n")))
	}
	return content.Result{Blocks: blocks, IsError: failed}
}

func textBlock(text string) content.Block { return content.Block{Type: content.Text, Data: text} }

func (o *operation) block(c *builtin.Call, resp *nethttp.Response, body string) (_ content.Block, notes []string) {
	sniffed := nethttp.DetectContentType([]byte(body[:min(len(body), 512)]))
	mediaType, _, _ := mime.ParseMediaType(cmp.Or(resp.Header.Get("Content-Type"), sniffed)) // a broken one is no type
	kind, _, _ := strings.Cut(mediaType, "/")
	isMedia := (kind == content.Image || kind == content.Audio) && !openapi.IsText(mediaType)
	if body == "" || openapi.IsText(mediaType) || strings.HasPrefix(sniffed, "text/") && !isMedia {
		// Masking comes first, since the cut could split a secret.
		whole := c.Script.Secrets.Mask(http.Text(resp, body))
		kept, lost := openapi.Cut(whole, limits.OpenAPIReplyBytes)
		if lost {
			notes = append(notes, fmt.Sprintf("The reply was cut from %d to %d bytes. Ask for less at a time, as with a smaller page or a filter.", len(whole), len(kept)))
		}
		return textBlock(kept), notes
	}
	mediaType = cmp.Or(mediaType, sniffed)
	if len(body) > limits.OpenAPIBinaryBytes {
		return textBlock(fmt.Sprintf("The reply is %d bytes of %s, and is left out: the limit is %d.", len(body), mediaType, limits.OpenAPIBinaryBytes)), nil
	}
	if !isMedia {
		kind = content.Embed
	}
	return content.Block{Type: kind, Data: body, Binary: true, MIMEType: mediaType, URI: openapi.Shown(resp.Request.URL.String())}, nil
}

// nextPage returns the query of the link to the next page, without what the client adds.
func (o *operation) nextPage(resp *nethttp.Response) string {
	next, err := url.Parse(http.NextLink(resp.Header))
	if err != nil {
		return ""
	}
	query, supplied := next.Query(), suppliedBy(o.client)
	for name := range query {
		if supplied("query", name) {
			query.Del(name)
		}
	}
	readable, _ := url.QueryUnescape(strings.ReplaceAll(query.Encode(), "&", ", ")) // we escaped it
	return readable
}
