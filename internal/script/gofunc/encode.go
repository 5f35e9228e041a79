package gofunc

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// maxExact is the largest integer up to which a float64 holds them all.
const maxExact = 1 << 53

// An encoder copies one Go value out as a plain value.
type encoder struct {
	dynamic shapes // of what interfaces held
}

func (e *encoder) encode(s *shape, v reflect.Value, depth int) (value.Value, error) {
	if depth > 2*limits.NestingDepth { // a level may be a pointer and a struct
		return nil, fmt.Errorf("nested deeper than %d levels, or it contains itself", limits.NestingDepth)
	}
	switch s.kind {
	case boolean:
		return value.Bool(v.Bool()), nil
	case integer:
		return encodeInteger(v), nil
	case number:
		return encodeNumber(v), nil
	case text:
		return value.String(v.String()), nil
	case data:
		return value.Bytes(v.Bytes()), nil
	case list:
		return e.list(s, v, depth+1)
	case dict:
		return e.dict(s, v, depth+1)
	case record:
		return e.record(s, v, depth+1)
	case pointer, anything:
		return e.indirect(s, v, depth+1)
	}
	addressed := reflect.New(v.Type()) // its method may have a pointer receiver
	addressed.Elem().Set(v)
	encoded, err := json.Marshal(addressed.Interface())
	if err != nil {
		return nil, err
	}
	return value.Plain(value.JSON(encoded))
}

func encodeInteger(v reflect.Value) value.Value {
	switch {
	case v.CanInt():
		return value.Int(v.Int())
	case v.Uint() <= math.MaxInt64:
		return value.Int(v.Uint())
	}
	return value.BigInt(strconv.FormatUint(v.Uint(), 10))
}

func encodeNumber(v reflect.Value) value.Value {
	f := v.Float()
	if v.Kind() == reflect.Float32 { // 0.1 stays 0.1
		f, _ = strconv.ParseFloat(strconv.FormatFloat(f, 'g', -1, 32), 64)
	}
	return value.Float(f)
}

func (e *encoder) indirect(s *shape, v reflect.Value, depth int) (value.Value, error) {
	if v.IsNil() {
		return value.Null{}, nil
	}
	if s.kind == pointer {
		return e.encode(s.elem, v.Elem(), depth)
	}
	if f, ok := v.Interface().(float64); ok && f == math.Trunc(f) && math.Abs(f) <= maxExact {
		return value.Int(f), nil // decoded JSON holds its integers as float64
	}
	if e.dynamic == nil {
		e.dynamic = shapes{}
	}
	held, err := e.dynamic.of(v.Elem().Type())
	if err != nil {
		return nil, err
	}
	return e.encode(held, v.Elem(), depth)
}

func (e *encoder) list(s *shape, v reflect.Value, depth int) (_ value.Value, err error) {
	items := make(value.List, v.Len())
	for i := range items {
		if items[i], err = e.encode(s.elem, v.Index(i), depth); err != nil {
			return nil, value.AtIndex(err, i)
		}
	}
	return items, nil
}

func (e *encoder) dict(s *shape, v reflect.Value, depth int) (value.Value, error) {
	members := make(value.Dict, 0, v.Len())
	for key, item := range v.Seq2() {
		encoded, err := e.encode(s.elem, item, depth)
		if err != nil {
			return nil, value.AtKey(err, key.String())
		}
		members = append(members, value.F(key.String(), encoded))
	}
	slices.SortFunc(members, func(a, b value.Field) int { return strings.Compare(a.Key, b.Key) })
	return members, nil
}

func (e *encoder) record(s *shape, v reflect.Value, depth int) (value.Value, error) {
	members := make(value.Dict, 0, len(s.fields))
	for _, f := range s.fields {
		member := v.FieldByIndex(f.index)
		if f.leftOut(member) {
			continue
		}
		encoded, err := e.encode(f.shape, member, depth)
		if err != nil {
			return nil, value.AtKey(err, f.name)
		}
		members = append(members, value.F(f.name, encoded))
	}
	return members, nil
}

// leftOut follows encoding/json, but for a nil pointer: its schema has no null.
func (f field) leftOut(v reflect.Value) bool {
	switch k := v.Kind(); {
	case k == reflect.Pointer, f.omitZero && v.IsZero():
		return v.IsZero()
	case !f.omitEmpty || k == reflect.Struct:
		return false
	case k == reflect.Slice, k == reflect.Map, k == reflect.Array:
		return v.Len() == 0
	}
	return v.IsZero()
}
