package registry

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/content"
	"github.com/mcpscript/mcpscript/internal/script/schema"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

// Completions holds, by argument, a function of the prefix or a plain list of options.
type Completions value.Dict

// NewCompletions joins the `complete=` of a declaration with its enums.
func NewCompletions(given value.Dict, input *schema.Schema) (Completions, error) {
	var all value.Dict
	var names []string
	for _, p := range input.Properties() {
		if names = append(names, p.Name); p.Enum != nil {
			all.Set(p.Name, p.Enum)
		}
	}
	for _, f := range given {
		if !slices.Contains(names, f.Key) {
			return nil, fmt.Errorf("complete: there is no argument %q%s", f.Key, suggest.Hint(f.Key, names))
		}
		_, isList := value.Items(f.Value)
		if _, err := builtin.AsFunction(f.Value); err != nil && !isList {
			return nil, fmt.Errorf("complete.%s: %w", f.Key, builtin.Mismatch("a function or a list", f.Value))
		}
		all.Set(f.Key, f.Value)
	}
	return Completions(all), nil
}

// Run completes the request's argument.
func (cs Completions) Run(c *builtin.Call, e content.Encoder) (backend.Outcome, error) {
	argument, err := builtin.AsDict(value.JSON(c.Request.Arguments))
	if err != nil {
		return backend.Outcome{}, &ArgumentsError{err}
	}
	name, _ := argument.Get("name").(value.String)
	prefix, _ := argument.Get("value").(value.String)
	options, err := complete(c, value.Dict(cs).Get(string(name)), string(prefix))
	if err != nil {
		return backend.Outcome{}, err
	}
	shown := options[:min(len(options), limits.CompletionValues)]
	encoded, err := value.Format{MaxBytes: e.MaxBytes}.Append(nil, value.Dict{value.F("completion", value.Dict{
		value.F("values", value.Strings(shown)),
		value.F("total", value.Int(len(options))),
		value.F("hasMore", value.Bool(len(shown) < len(options))),
	})})
	return backend.Outcome{Result: encoded}, err
}

func complete(c *builtin.Call, source value.Value, prefix string) (options []string, err error) {
	if fn, ok := source.(builtin.Function); ok {
		if source, err = fn.Call(c, value.String(prefix)); err != nil {
			return nil, err
		}
		prefix = "" // the function has chosen
	}
	if source == nil || source.Kind() == value.KindNull {
		return nil, nil
	}
	items, err := builtin.AsList(source)
	if err != nil {
		return nil, inResult(err)
	}
	for _, item := range items {
		text, err := builtin.AsText(item)
		if err != nil {
			return nil, inResult(err)
		}
		if strings.HasPrefix(strings.ToLower(text), strings.ToLower(prefix)) {
			options = append(options, text)
		}
	}
	return options, nil
}
