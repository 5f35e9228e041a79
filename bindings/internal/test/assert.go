package test

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

type equalArgs struct {
	Got  value.Value `arg:"got" doc:"what the server gave"`
	Want value.Value `arg:"want" doc:"what is right"`
}

type containsArgs struct {
	Whole value.Value `arg:"whole" type:"str | list | dict" doc:"a text, a list or a dict"`
	Part  value.Value `arg:"part" doc:"a piece of the text, an item of the list, or a key of the dict"`
}

type okArgs struct {
	Condition value.Value `arg:"condition" type:"bool" doc:"what must be true"`
	Message   string      `arg:"message" default:"\"the condition is not true\"" doc:"what to say if it is not"`
}

func assertFuncs() []*builtin.Func {
	return []*builtin.Func{
		builtin.Define("equal", "None", "Fails with a diff unless two values are the same as JSON, in any order of keys.", equal),
		builtin.Define("contains", "None", "Fails unless whole contains part.", contains),
		builtin.Define("ok", "None", "Fails unless condition is true. Any value but a boolean or None is an error.", ok),
	}
}

func plainPair(a, b value.Value) (value.Value, value.Value, error) {
	a, errA := value.Plain(a)
	b, errB := value.Plain(b)
	return a, b, errors.Join(errA, errB)
}

func equal(_ *builtin.Call, a equalArgs) (value.Value, error) {
	got, want, err := plainPair(a.Got, a.Want)
	if err != nil || value.Equal(got, want) {
		return nil, err
	}
	shortGot, shortWant := show(got, ""), show(want, "")
	if len(shortGot)+len(shortWant) <= 100 {
		return nil, fmt.Errorf("got %s, want %s", shortGot, shortWant)
	}
	longGot, longWant := show(inOrderOf(got, want), "  "), show(want, "  ")
	if got.Kind() == value.KindString && want.Kind() == value.KindString {
		longGot, longWant = string(got.(value.String)), string(want.(value.String))
	}
	diff := udiff.Unified("want", "got", longWant+"\n", longGot+"\n")
	return nil, fmt.Errorf("the values differ\n%.20000s", strings.TrimSuffix(diff, "\n"))
}

// inOrderOf sorts v's keys as model has them, so that a diff shows only real differences.
func inOrderOf(v, model value.Value) value.Value {
	switch v := v.(type) {
	case value.List:
		models, _ := model.(value.List)
		for i := range min(len(v), len(models)) {
			v[i] = inOrderOf(v[i], models[i])
		}
	case value.Dict:
		models, _ := model.(value.Dict)
		keys := models.Keys()
		slices.SortStableFunc(v, func(a, b value.Field) int { return slices.Index(keys, a.Key) - slices.Index(keys, b.Key) })
		for i, f := range v {
			v[i].Value = inOrderOf(f.Value, models.Get(f.Key))
		}
	}
	return v
}

func contains(_ *builtin.Call, a containsArgs) (value.Value, error) {
	whole, part, err := plainPair(a.Whole, a.Part)
	if err != nil {
		return nil, err
	}
	text, isText := part.(value.String)
	found := false
	switch whole := whole.(type) {
	case value.String:
		found = isText && strings.Contains(string(whole), string(text))
	case value.List:
		found = slices.ContainsFunc(whole, func(item value.Value) bool { return value.Equal(item, part) })
	case value.Dict:
		found = isText && whole.Get(string(text)) != nil
	}
	if !found {
		return nil, fmt.Errorf("%s is not in %.2000s", show(part, ""), show(whole, ""))
	}
	return nil, nil
}

// ok takes no other kinds, since the two languages disagree on whether 0 and "" are true.
func ok(_ *builtin.Call, a okArgs) (value.Value, error) {
	if kind := a.Condition.Kind(); kind != value.KindBool && kind != value.KindNull {
		return nil, fmt.Errorf("condition: %w\ncompare it with something", builtin.Mismatch("a boolean", a.Condition))
	}
	if condition, _ := value.Plain(a.Condition); condition != value.Bool(true) {
		return nil, errors.New(a.Message)
	}
	return nil, nil
}

func show(v value.Value, indent string) string {
	text, err := value.Format{Indent: indent}.Append(nil, v)
	if err != nil {
		return value.Describe(v)
	}
	return string(text)
}

func brief(text string) string { return fmt.Sprintf("%.500q", text) }
