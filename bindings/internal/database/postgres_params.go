package database

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

type postgresParams struct {
	values  [][]byte
	types   []uint32
	formats []int16
}

func (cn *postgresConn) encodeParams(ctx context.Context, text string, given []value.Value) (postgresParams, error) {
	p := postgresParams{make([][]byte, len(given)), make([]uint32, len(given)), make([]int16, len(given))}
	for i, v := range given {
		p.types[i] = typeOf(v)
	}
	if slices.Contains(p.types, oidFloat8) && strings.ContainsAny(text, "(%") && cn.mode != Serial {
		if err := cn.fitFloats(ctx, text, p.types); err != nil {
			return p, err
		}
	}
	if slices.ContainsFunc(given, dependsOnType) {
		description, err := cn.pg.Prepare(ctx, "", text, p.types)
		if err != nil {
			return p, cn.explain(err)
		}
		copy(p.types, description.ParamOIDs)
		if len(given) == 1 && isList(given[0]) && takesNoList(p.types[0]) && !strings.Contains(text, "$1 ::") && !strings.Contains(text, "$1::") {
			return p, errUnspread("?::jsonb or ?::text[]")
		}
	}
	for i, v := range given {
		if p.types[i] == oidBytea {
			p.formats[i] = 1 // binary
		}
		var err error
		if p.values[i], err = encodeParam(v, p.types[i]); err != nil {
			return p, fmt.Errorf("parameter %d: %w", i+1, err)
		}
	}
	return p, nil
}

// fitFloats makes floats numeric, as 1.5 is in a text, if the statement calls a
// function that takes no double precision, such as round(x, 2).
func (cn *postgresConn) fitFloats(ctx context.Context, text string, types []uint32) error {
	const remembered = 256
	key := sha256.Sum256(fmt.Append(nil, types, text))
	asNumeric, known := cn.decimals[key]
	if !known {
		inside := cn.inTransaction() // which an error would spoil
		if inside {
			if err := cn.control(ctx, "SAVEPOINT floats"); err != nil {
				return err
			}
		}
		_, err := cn.pg.Prepare(ctx, "", text, types)
		if inside {
			if err := undo(ctx, cn, "ROLLBACK TO floats; RELEASE floats"); err != nil {
				return err
			}
		}
		e, refused := errors.AsType[*pgconn.PgError](err)
		if asNumeric = refused && e.Code == "42883"; err != nil && !asNumeric {
			return nil // the statement itself will say
		}
		if cn.decimals == nil || len(cn.decimals) == remembered {
			cn.decimals = map[[sha256.Size]byte]bool{}
		}
		cn.decimals[key] = asNumeric
	}
	for i, oid := range types {
		if asNumeric && oid == oidFloat8 {
			types[i] = oidNumeric
		}
	}
	return nil
}

func takesNoList(oid uint32) bool {
	_, scalar := scalarDecoder(oid)
	return scalar && oid != oidJSON && oid != oidJSONB
}

// typeOf is the type of v as a literal, or 0 for the one that its place calls for.
func typeOf(v value.Value) uint32 {
	switch v := v.(type) {
	case value.Bool:
		return oidBool
	case value.Int:
		if v == value.Int(int32(v)) {
			return oidInt4
		}
		return oidInt8
	case value.BigInt:
		return oidNumeric
	case value.Float:
		return oidFloat8
	case value.Bytes:
		return oidBytea
	}
	return 0
}

// dependsOnType reports whether v is written differently for different types: a
// list as an array or as JSON, and a string as text or as bytea.
func dependsOnType(v value.Value) bool {
	if s, ok := v.(value.String); ok {
		return strings.ContainsAny(string(s), "\\\x00") || !utf8.ValidString(string(s))
	}
	return isList(v)
}

// encodeParam returns nil for NULL.
func encodeParam(v value.Value, oid uint32) ([]byte, error) {
	switch v := v.(type) {
	case value.Null:
		return nil, nil
	case value.Float:
		return strconv.AppendFloat(nil, float64(v), 'g', -1, 64), nil
	case value.Bytes:
		return append([]byte{}, v...), nil
	case value.String:
		if oid != oidBytea && (strings.ContainsRune(string(v), 0) || !utf8.ValidString(string(v))) {
			return nil, errors.New("PostgreSQL's text cannot hold NUL, or bytes that are not UTF-8\nuse a bytea column")
		}
		return append([]byte{}, v...), nil
	case value.Empty:
		return encodeParam(value.List{}, oid)
	case value.List:
		if !slices.Contains([]uint32{oidJSON, oidJSONB, oidText, oidVarchar}, oid) {
			return appendArray(nil, v, oid)
		}
	}
	return value.AppendJSON(nil, v)
}

func appendArray(out []byte, items value.List, oid uint32) (_ []byte, err error) {
	out = append(out, '{')
	for i, item := range items {
		if i > 0 {
			out = append(out, ',')
		}
		if out, err = appendElement(out, item, oid); err != nil {
			return nil, err
		}
	}
	return append(out, '}'), nil
}

func appendElement(out []byte, item value.Value, oid uint32) (_ []byte, err error) {
	var text []byte
	inner, isList := item.(value.List)
	switch {
	case item.Kind() == value.KindNull:
		return append(out, "NULL"...), nil
	case oid == oidJSONArray || oid == oidJSONBArray:
		text, err = value.AppendJSON(nil, item)
	case isList:
		return appendArray(out, inner, oid)
	case oid == oidByteaArray || item.Kind() == value.KindBytes:
		text, err = encodeParam(item, oidBytea)
		text = hex.AppendEncode([]byte(`\x`), text)
	default:
		text, err = encodeParam(item, oidText)
	}
	out = append(out, '"')
	for _, b := range text {
		if b == '"' || b == '\\' {
			out = append(out, '\\')
		}
		out = append(out, b)
	}
	return append(out, '"'), err
}
