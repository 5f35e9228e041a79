package database

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

// bindMySQL turns ?3 and $3 into ?, and returns a value for each ? in turn.
func bindMySQL(tokens []string, params []value.Value) (text string, args []driver.NamedValue, err error) {
	var out strings.Builder
	highest := 0
	for _, token := range tokens {
		n, err := strconv.Atoi(token[1:])
		if token == "?" {
			n = highest + 1
		} else if err != nil || token[0] != '?' && (token[0] != '$' || len(params) == 0) { // $1 may also be a name
			out.WriteString(token)
			continue
		}
		if highest = max(highest, n); n < 1 || n > len(params) {
			continue
		}
		place, arg, err := mysqlParam(params[n-1])
		if err != nil {
			return "", nil, fmt.Errorf("parameter %d: %w", n, err)
		}
		out.WriteString(" " + place + " ") // apart from any word beside it
		args = append(args, driver.NamedValue{Ordinal: len(args) + 1, Value: arg})
	}
	if highest != len(params) {
		return "", nil, errParamCount(highest, params, "")
	}
	return out.String(), args, nil
}

// mysqlParam returns a placeholder with its value. The driver sends bytes as if they were text.
func mysqlParam(param value.Value) (place string, arg driver.Value, err error) {
	const binary, decimalDigits = "CAST(? AS BINARY)", 65
	switch v := param.(type) {
	case value.Null:
		return "?", nil, nil
	case value.Bool:
		return "?", bool(v), nil
	case value.Int:
		return "?", int64(v), nil
	case value.BigInt:
		if n, err := strconv.ParseUint(string(v), 10, 64); err == nil {
			return "?", n, nil
		}
		if len(strings.TrimPrefix(string(v), "-")) > decimalDigits {
			return "", nil, fmt.Errorf("MySQL's numbers have up to %d digits\npass a longer one as a string", decimalDigits)
		}
		return fmt.Sprintf("CAST(? AS DECIMAL(%d))", decimalDigits), string(v), nil
	case value.Float:
		if math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) {
			return "", nil, errors.New("MySQL has no NaN and no infinity")
		}
		return "?", float64(v), nil
	case value.String:
		if !utf8.ValidString(string(v)) { // Lua has no other type for binary data
			return binary, string(v), nil
		}
		return "?", string(v), nil
	case value.Bytes:
		return binary, string(v), nil
	}
	text, err := value.AppendJSON(nil, param)
	return "?", string(text), err
}

func readRows(rows driver.Rows, result *Result) error {
	result.Columns = rows.Columns()
	decoders := make([]decoder, len(result.Columns))
	for i := range decoders {
		decoders[i] = mysqlDecoder(rows.(driver.RowsColumnTypeDatabaseTypeName).ColumnTypeDatabaseTypeName(i))
	}
	given := make([]driver.Value, len(decoders))
	for len(given) > 0 {
		if err := rows.Next(given); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		row := make([]value.Value, len(given))
		for i, v := range given {
			raw, _ := v.([]byte)
			if err := result.grow(len(raw)); err != nil {
				return err
			}
			row[i] = mysqlValue(v, decoders[i])
		}
		result.Rows = append(result.Rows, row)
	}
	return nil
}

func mysqlValue(v driver.Value, decode decoder) value.Value {
	switch v := v.(type) {
	case int64:
		return value.Int(v)
	case uint64:
		return unsigned(v)
	case float64:
		return value.Float(v)
	case float32: // by its shortest digits, so that 0.1 stays 0.1
		f, _ := strconv.ParseFloat(strconv.FormatFloat(float64(v), 'g', -1, 32), 64)
		return value.Float(f)
	case []byte:
		return decode(string(v))
	}
	return value.Null{}
}

func unsigned(n uint64) value.Value {
	if n > math.MaxInt64 {
		return value.BigInt(strconv.FormatUint(n, 10))
	}
	return value.Int(n)
}

// mysqlDecoder is for the values that the driver leaves as bytes.
func mysqlDecoder(typeName string) decoder {
	switch typeName {
	case "UNSIGNED BIGINT":
		return func(text string) value.Value { return value.BigInt(text) }
	case "BINARY", "VARBINARY", "TINYBLOB", "BLOB", "MEDIUMBLOB", "LONGBLOB", "GEOMETRY", "VECTOR":
		return func(text string) value.Value { return value.Bytes(text) }
	case "BIT":
		return decodeBits
	case "JSON":
		return decodeJSON
	case "DATETIME", "TIMESTAMP":
		return decodeTimestamp
	}
	return func(text string) value.Value { return value.String(text) }
}

func decodeBits(text string) value.Value {
	var n uint64
	for i := range len(text) {
		n = n<<8 | uint64(text[i])
	}
	return unsigned(n)
}
