package secret

import (
	"encoding/base64"
	"slices"

	"github.com/mcpscript/mcpscript/internal/text/rawjson"
)

// MaskJSON masks the values of a message, a result or a schema, which stays one:
// the protocol's own keys, keywords and numbers are left alone.
func (s *Set) MaskJSON(text []byte) []byte { return s.maskJSON(text, false) }

// MaskData masks JSON that is all a script's, keys and numbers included.
func (s *Set) MaskData(text []byte) []byte { return s.maskJSON(text, true) }

func (s *Set) maskJSON(text []byte, isData bool) []byte {
	if s.Empty() || len(text) == 0 {
		return text
	}
	m := &jsonMasker{Set: s, in: rawjson.Scan(text), out: make([]byte, 0, len(text))}
	if m.value("", isData) != nil {
		return []byte(s.Mask(string(text)))
	}
	return m.out
}

type jsonMasker struct {
	*Set
	in  rawjson.Scanner
	out []byte
}

func (m *jsonMasker) value(key string, isData bool) error {
	isData = isData || slices.Contains([]string{"structuredContent", "_meta", "arguments", "default"}, key)
	switch m.in.Peek() {
	case '{':
		return m.container('{', '}', func() error {
			return m.in.Object(func(name []byte) error {
				key := string(name)
				if isData {
					key = m.Mask(key)
				}
				m.out = append(rawjson.AppendString(m.out, key), ':')
				return m.member(key, isData)
			})
		})
	case '[':
		return m.container('[', ']', func() error {
			return m.in.Array(func() error { return m.member(key, isData) })
		})
	case '"':
		text, err := m.in.String()
		m.out = rawjson.AppendString(m.out, m.text(key, text, isData))
		return err
	}
	literal, err := m.in.Skip()
	if err != nil {
		return err
	}
	if masked := m.Mask(string(literal)); isData && literal[0] <= '9' && masked != string(literal) {
		m.out = rawjson.AppendString(m.out, masked)
	} else {
		m.out = append(m.out, literal...)
	}
	return nil
}

func (m *jsonMasker) container(open, end byte, members func() error) error {
	m.out = append(m.out, open)
	err := members()
	if last := len(m.out) - 1; m.out[last] == ',' {
		m.out = m.out[:last]
	}
	m.out = append(m.out, end)
	return err
}

func (m *jsonMasker) member(key string, isData bool) error {
	err := m.value(key, isData)
	m.out = append(m.out, ',')
	return err
}

func (m *jsonMasker) text(key, text string, isData bool) string {
	switch {
	case isData:
	case key == "type" || key == "role" || key == "required":
		return text
	case key == "data" || key == "blob": // a client refuses these unless they are base64
		if data, err := base64.StdEncoding.DecodeString(text); err == nil {
			return base64.StdEncoding.EncodeToString([]byte(m.Mask(string(data))))
		}
	}
	return m.Mask(text)
}
