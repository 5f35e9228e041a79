package pytext

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"unsafe"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/text/rawjson"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// JSON returns the module json.
func JSON() *pyval.Module {
	const options = "*, indent=, separators=, sort_keys=, ensure_ascii=, default=, allow_nan="
	return pyval.NewModule("json", starlark.StringDict{"JSONDecodeError": pyerr.JSONDecodeError}, pyval.Defs{
		"loads(s)": func(a pyval.Args) starlark.Value { return loads(a, a.Data(0)) },
		"load(fp)": func(a pyval.Args) starlark.Value {
			switch data := a.Call(pyval.Must(pycore.GetAttr(a.Get(0), "read"))).(type) {
			case starlark.Bytes:
				return loads(a, string(data))
			default:
				return loads(a, pyval.Str(data))
			}
		},
		"dumps(obj, " + options + ")": func(a pyval.Args) starlark.Value { return dumps(a, 1) },
		"dump(obj, fp, " + options + ")": func(a pyval.Args) starlark.Value {
			a.Call(pyval.Must(pycore.GetAttr(a.Get(1), "write")), dumps(a, 2))
			return nil
		},
	})
}

func loads(a pyval.Args, text string) starlark.Value {
	if len(text) > limits.DecodeBytes {
		a.Raise(pyerr.OverflowError, "the text is longer than the limit of %d bytes", limits.DecodeBytes)
	}
	text = textfile.DecodeString(text)
	r := jsonReader{Scanner: rawjson.Scan(unsafe.Slice(unsafe.StringData(text), len(text))), thread: a.T} // it only reads
	v, err := r.value()
	if err == nil {
		err = r.End()
	}
	if bad, ok := errors.AsType[*rawjson.SyntaxError](err); ok {
		line, column := textfile.Position(text, min(bad.Offset, len(text)))
		e := pyerr.JSONDecodeError.New(starlark.String(fmt.Sprintf("%s: line %d column %d (char %d)", bad.Reason, line, column, bad.Offset)))
		e.Fields = starlark.StringDict{"msg": starlark.String(bad.Reason), "lineno": starlark.MakeInt(line), "colno": starlark.MakeInt(column), "pos": starlark.MakeInt(bad.Offset)}
		err = e
	}
	return pyval.Must(v, err)
}

// A jsonReader makes values straight from the text, in one pass.
type jsonReader struct {
	rawjson.Scanner
	thread *starlark.Thread
	pace   pyval.Pace
	keys   [64]starlark.Value // recent ones: rows repeat theirs, and making one allocates twice
}

func (r *jsonReader) value() (starlark.Value, error) {
	if err := r.pace.Step(r.thread); err != nil {
		return nil, err
	}
	switch r.Peek() {
	case '"':
		text, err := r.String()
		return starlark.String(text), err
	case '[':
		var items []starlark.Value
		err := r.Array(func() error {
			item, err := r.value()
			items = append(items, item)
			return err
		})
		return starlark.NewList(items), err
	case '{':
		d := new(starlark.Dict)
		return d, r.Object(func(name []byte) error {
			key := r.key(name)
			item, err := r.value()
			if err != nil {
				return err
			}
			return d.SetKey(key, item)
		})
	}
	token, err := r.Skip()
	switch {
	case err != nil:
		return nil, err
	case token[0] == 'n':
		return starlark.None, nil
	case token[0] == 't', token[0] == 'f':
		return starlark.Bool(token[0] == 't'), nil
	}
	return jsonNumber(token)
}

func (r *jsonReader) key(name []byte) starlark.Value {
	slot := len(name)
	if slot > 0 {
		slot += int(name[0]) + 7*int(name[len(name)-1])
	}
	recent := &r.keys[slot%len(r.keys)]
	if known, ok := (*recent).(starlark.String); !ok || string(known) != string(name) {
		*recent = starlark.String(name)
	}
	return *recent
}

func jsonNumber(token []byte) (starlark.Value, error) {
	if slices.ContainsFunc(token, func(c byte) bool { return c == '.' || c > '9' }) {
		f, _ := strconv.ParseFloat(string(token), 64) // one out of range is infinite
		return starlark.Float(f), nil
	} else if n, err := strconv.ParseInt(string(token), 10, 64); err == nil {
		return starlark.MakeInt64(n), nil
	} else if len(token) > limits.IntegerDigits {
		return nil, pyerr.ValueError.Errorf("an integer of more than %d digits", limits.IntegerDigits)
	}
	n, _ := new(big.Int).SetString(string(token), 10)
	return starlark.MakeBigInt(n), nil
}
