package jsonrpc

import "github.com/mcpscript/mcpscript/internal/text/rawjson"

// IsObject reports whether a checked JSON value is an object.
func IsObject(value []byte) bool { return len(value) > 0 && value[0] == '{' }

// String decodes a checked JSON value, and reports whether it is a string.
func String(value []byte) (string, bool) {
	if len(value) == 0 || value[0] != '"' {
		return "", false
	}
	s := rawjson.Scan(value)
	text, err := s.String()
	return text, err == nil
}

// Members calls visit for each member of a checked JSON value, if it is an
// object. A null member arrives as nil.
func Members(object []byte, visit func(name, value []byte)) {
	if !IsObject(object) {
		return
	}
	s := rawjson.Scan(object)
	_ = s.Object(func(name []byte) error { // already checked
		value, err := s.Skip()
		visit(name, notNull(value))
		return err
	})
}

// Member returns a member of a checked JSON object, or nil when it is absent or null.
func Member(object []byte, name string) (found []byte) {
	Members(object, func(key, value []byte) {
		if string(key) == name {
			found = value
		}
	})
	return found
}

// Every reports whether a checked JSON value is an array whose items all pass test.
func Every(array []byte, test func(item []byte) bool) bool {
	s, all := rawjson.Scan(array), true
	err := s.Array(func() error {
		item, err := s.Skip()
		all = all && test(item)
		return err
	})
	return err == nil && all
}

func notNull(value []byte) []byte {
	if string(value) == "null" {
		return nil
	}
	return value
}
