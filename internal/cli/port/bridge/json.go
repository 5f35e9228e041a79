package bridge

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// decode is json.Unmarshal, but a number in an `any` is an exact json.Number.
func decode(data []byte, v any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(v)
}

// encode is json.Marshal, but leaves <, > and & readable.
func encode(v any) (json.RawMessage, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSpace(text.Bytes()), err
}

// Fields does the work of struct tags, for names that a tag cannot hold.
type Fields []Field

// A Field is one member of a JSON object.
type Field struct {
	Name     string
	Pointer  any
	Optional bool // left out when it is null
}

// Decode fills the fields from a JSON object.
func (fields Fields) Decode(data []byte) error {
	var members map[string]json.RawMessage
	if err := json.Unmarshal(data, &members); err != nil {
		return err
	}
	for _, f := range fields {
		if member, ok := members[f.Name]; ok {
			if err := decode(member, f.Pointer); err != nil {
				return fmt.Errorf("%s: %w", f.Name, err)
			}
		}
	}
	return nil
}

// Encode returns the fields as a JSON object.
func (fields Fields) Encode() ([]byte, error) {
	var members [][]byte
	for _, f := range fields {
		member, err := encode(f.Pointer)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.Name, err)
		}
		if name, _ := encode(f.Name); !f.Optional || string(member) != "null" {
			members = append(members, fmt.Appendf(nil, "%s:%s", name, member))
		}
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}

// FromJSON returns the value that a declaration writes as JSON. It panics if that does not fit T.
func FromJSON[T any](text string) (value T) {
	if err := decode([]byte(text), &value); err != nil {
		panic(err)
	}
	return value
}
