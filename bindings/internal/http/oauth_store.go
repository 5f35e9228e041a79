package http

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A keptToken is the latest refresh token, in a script's store.
type keptToken struct {
	store *builtin.Object
	key   string
	// unsaved is set while the store has an older token than memory, after a failed write.
	unsaved bool
}

// newKeptToken puts the first token in the key, so that configuring another starts afresh.
func newKeptToken(given value.Value, tokenURL, clientID, first string) (*keptToken, error) {
	store, ok := given.(*builtin.Object)
	if !ok || store.Type.Name != "store.Store" {
		return nil, builtin.Mismatch("the result of store.open", given)
	}
	return &keptToken{store: store, key: fmt.Sprintf("oauth:%x", sha256.Sum256([]byte(tokenURL+"\n"+clientID+"\n"+first)))}, nil
}

// replace calls use with the latest token, and keeps the one that it returns. The
// store is locked meanwhile, so that two processes never spend the same token.
func (k *keptToken) replace(ctx context.Context, script *builtin.Script, inMemory string, use func(string) (string, error)) error {
	c, err := builtin.Begin(ctx, script, &backend.Request{Name: "http.oauth"}, nil)
	if err != nil {
		return err
	}
	defer c.End()
	step := goFunction(func(c *builtin.Call, stored value.Value) (value.Value, error) {
		token, err := builtin.AsString(stored)
		if err != nil || k.unsaved {
			token = inMemory
		}
		err = c.Wait(func() (err error) {
			token, err = use(token)
			return err
		})
		k.unsaved = k.unsaved || err == nil
		return value.String(token), err
	})
	methods := k.store.Type.Methods
	update := methods[slices.IndexFunc(methods, func(f *builtin.Func) bool { return f.Name == "update" })]
	_, err = update.Invoke(c, "store", k.store.Receiver, builtin.Args{Positional: []value.Value{value.String(k.key), step}})
	k.unsaved = k.unsaved && err != nil
	return err
}

// A goFunction stands where a builtin takes a script's function of one argument.
type goFunction func(c *builtin.Call, argument value.Value) (value.Value, error)

func (goFunction) Kind() value.Kind             { return value.KindHandle }
func (f goFunction) Walk(s value.Sink) error    { return s.Handle(f) }
func (goFunction) TypeName() string             { return "function" }
func (goFunction) Signature() builtin.Signature { return builtin.Signature{} }

func (f goFunction) Call(c *builtin.Call, args ...value.Value) (value.Value, error) {
	return f(c, args[0])
}

func (f goFunction) CallNamed(c *builtin.Call, args value.Dict) (value.Value, error) {
	return f(c, args[0].Value)
}
