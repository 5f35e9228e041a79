package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

// libraryCheck checks a whole schema with the library. It never fetches a $ref.
type libraryCheck struct {
	resolved *jsonschema.Resolved
}

func compileLibrary(encoded []byte) (*libraryCheck, error) {
	var doc jsonschema.Schema
	if err := json.Unmarshal(encoded, &doc); err != nil {
		return nil, fmt.Errorf("not a JSON Schema: %w", err)
	}
	// The library has two dialects, and knows each by one spelling.
	if strings.Contains(doc.Schema, "/draft-0") {
		doc.Schema = "http://json-schema.org/draft-07/schema#"
	} else {
		doc.Schema = ""
	}
	resolved, err := doc.Resolve(nil)
	if err != nil {
		return nil, fmt.Errorf("not a usable JSON Schema: %w", err)
	}
	return &libraryCheck{resolved}, nil
}

func (l *libraryCheck) check(v value.Value) error {
	err := l.resolved.Validate(generic(v))
	if err == nil {
		return nil
	}
	// The library's messages quote whole values, which may be huge.
	message := strings.NewReplacer("validating root: ", "", "validating /properties/", "", "validating ", "").Replace(err.Error())
	return errors.New(strings.TrimSpace(fmt.Sprintf("%.600s", message)))
}

// generic converts a plain value to the types that the library reads.
func generic(v value.Value) any {
	switch v := v.(type) {
	case value.Bool:
		return bool(v)
	case value.Int:
		return int64(v)
	case value.BigInt:
		f, _ := strconv.ParseFloat(string(v), 64) // the nearest float will do for a check
		return f
	case value.Float:
		return float64(v)
	case value.String:
		return string(v)
	case value.Bytes:
		return string(v)
	case value.Empty:
		return []any{}
	case value.List:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = generic(item)
		}
		return items
	case value.Dict:
		members := make(map[string]any, len(v))
		for _, f := range v {
			members[f.Key] = generic(f.Value)
		}
		return members
	}
	return nil
}
