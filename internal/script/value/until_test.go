package value

import (
	"context"
	"errors"
	"testing"
)

func TestAWalkEndsWithItsContext(t *testing.T) {
	for name, leaf := range map[string]Value{"null": Null{}, "int": Int(1), "text": String("x"), "list": List{}, "dict": Dict{}} {
		endless := leaf
		for range 60 {
			endless = List{endless, endless}
		}
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := (Format{MaxBytes: 1 << 20}).Append(nil, Until(ctx, endless)); !errors.Is(err, context.Canceled) {
			t.Errorf("encoding %s: got %v", name, err)
		}
		if _, err := Plain(Until(ctx, endless)); !errors.Is(err, context.Canceled) {
			t.Errorf("copying %s: got %v", name, err)
		}
	}
}

func TestUntilChangesNothingElse(t *testing.T) {
	const text = `{"a":[1,2.5,"x",null,true,{},99999999999999999999]}`
	if got, err := AppendJSON(nil, Until(t.Context(), JSON(text))); err != nil || string(got) != text {
		t.Errorf("got %s, %v", got, err)
	}
}
