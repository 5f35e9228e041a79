package database

import (
	"context"
	"encoding/hex"
	"strconv"
	"strings"
	"time"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

// The fixed numbers of PostgreSQL's own types.
const (
	oidBool        = 16
	oidBytea       = 17
	oidName        = 19
	oidInt8        = 20
	oidInt2        = 21
	oidInt4        = 23
	oidText        = 25
	oidOID         = 26
	oidJSON        = 114
	oidJSONArray   = 199
	oidFloat4      = 700
	oidFloat8      = 701
	oidByteaArray  = 1001
	oidVarchar     = 1043
	oidTimestamp   = 1114
	oidTimestampTZ = 1184
	oidNumeric     = 1700
	oidJSONB       = 3802
	oidJSONBArray  = 3807
)

// A decoder converts a value from a server's text. What it cannot read stays text.
type decoder func(text string) value.Value

// decodeRows converts the strings in rows by the types of their columns.
func (cn *postgresConn) decodeRows(ctx context.Context, rows [][]value.Value, types []uint32) error {
	if len(rows) == 0 {
		return nil
	}
	for column, oid := range types {
		decode, err := cn.decoderFor(ctx, oid)
		if err != nil {
			return err
		}
		for _, row := range rows {
			if text, ok := row[column].(value.String); ok {
				row[column] = decode(string(text))
			}
		}
	}
	return nil
}

// An arrayType has the element 0 for a type that is not an array.
type arrayType struct {
	element   uint32
	delimiter byte
}

func (cn *postgresConn) decoderFor(ctx context.Context, oid uint32) (decoder, error) {
	if decode, common := scalarDecoder(oid); common {
		return decode, nil
	}
	array, known := cn.arrays[oid]
	if !known {
		const query = `SELECT coalesce(nullif(typbasetype, 0), oid), typdelim FROM pg_catalog.pg_type WHERE typarray = $1`
		found := cn.pg.ExecParams(ctx, query, [][]byte{strconv.AppendUint(nil, uint64(oid), 10)}, nil, nil, nil).Read()
		if found.Err != nil {
			return nil, cn.explain(found.Err)
		}
		for _, row := range found.Rows {
			element, _ := strconv.ParseUint(string(row[0]), 10, 32)
			array = arrayType{uint32(element), append(row[1], ',')[0]}
		}
		cn.arrays[oid] = array
	}
	decode, _ := scalarDecoder(array.element)
	if array.element == 0 {
		return decode, nil
	}
	return func(text string) value.Value {
		_, inside, _ := strings.Cut(text, "{") // after any bounds, such as [0:2]=
		list, _ := decodeArray(inside, array.delimiter, decode)
		return list
	}, nil
}

func scalarDecoder(oid uint32) (decode decoder, common bool) {
	switch oid {
	case oidBool:
		return func(text string) value.Value { return value.Bool(text == "t") }, true
	case oidInt2, oidInt4, oidInt8, oidOID:
		return func(text string) value.Value {
			n, err := strconv.ParseInt(text, 10, 64)
			return orText(value.Int(n), err, text)
		}, true
	case oidFloat4, oidFloat8:
		return func(text string) value.Value {
			f, err := strconv.ParseFloat(text, 64)
			return orText(value.Float(f), err, text)
		}, true
	case oidJSON, oidJSONB:
		return decodeJSON, true
	case oidBytea:
		return decodeBytea, true
	case oidTimestamp:
		return decodeTimestamp, true
	case oidTimestampTZ:
		return decodeInstant, true
	}
	common = oid == oidText || oid == oidVarchar || oid == oidName || oid == oidNumeric
	return func(text string) value.Value { return value.String(text) }, common
}

func orText(v value.Value, err error, text string) value.Value {
	if err != nil {
		return value.String(text)
	}
	return v
}

func decodeJSON(text string) value.Value {
	v, err := value.Plain(value.JSON(text))
	return orText(v, err, text)
}

func decodeTimestamp(text string) value.Value {
	t, err := time.Parse(time.DateTime, text)
	return orText(value.String(t.Format("2006-01-02T15:04:05.999999")), err, text)
}

func decodeInstant(text string) value.Value {
	for _, zone := range []string{"-07", "-07:00", "-07:00:00"} {
		if t, err := time.Parse(time.DateTime+zone, text); err == nil {
			return value.String(t.UTC().Format(time.RFC3339Nano))
		}
	}
	return value.String(text) // infinity, or before the year 1
}

func decodeBytea(text string) value.Value {
	if digits, ok := strings.CutPrefix(text, `\x`); ok {
		data, err := hex.DecodeString(digits)
		return orText(value.Bytes(data), err, text)
	}
	// With bytea_output=escape, it has Go's escapes.
	data, err := strconv.Unquote(`"` + strings.ReplaceAll(text, `"`, `\"`) + `"`)
	return orText(value.Bytes(data), err, text)
}

// decodeArray reads from after an opening brace to its closing one.
func decodeArray(text string, delimiter byte, decode decoder) (list value.List, rest string) {
	list = value.List{}
	for text != "" {
		switch text[0] {
		case '}':
			return list, text[1:]
		case delimiter:
			text = text[1:]
		case '{':
			var inner value.List
			inner, text = decodeArray(text[1:], delimiter, decode)
			list = append(list, inner)
		case '"':
			var element string
			element, text = unquoteElement(text)
			list = append(list, decode(element))
		default:
			end := span(text, func(b byte) bool { return b != delimiter && b != '}' })
			if text[:end] == "NULL" {
				list = append(list, value.Null{})
			} else {
				list = append(list, decode(text[:end]))
			}
			text = text[end:]
		}
	}
	return list, ""
}

func unquoteElement(text string) (element, rest string) {
	var out strings.Builder
	for i := 1; i < len(text); i++ {
		if text[i] == '"' {
			return out.String(), text[i+1:]
		}
		if text[i] == '\\' && i+1 < len(text) {
			i++
		}
		out.WriteByte(text[i])
	}
	return out.String(), ""
}
