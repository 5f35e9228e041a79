package jsonrpc

import (
	"bytes"
	"fmt"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/text/rawjson"
)

// A Message is one parsed line. Its byte slices are checked JSON, and point into Raw.
type Message struct {
	Raw    []byte
	ID     []byte // as sent; nil in a notification
	Method string // empty in a response
	Params []byte // nil when absent or null

	// Batch holds the members of a batch, which has nothing else but Raw.
	Batch []*Message
	// Invalid is the answer to something that is not a JSON-RPC message.
	Invalid *Error
	// From is what the transport tells the Handler about the sender.
	From any

	result, failure []byte

	// The first members of Params, found in the same pass.
	members [4]struct{ name, value []byte }
	count   int
}

// Refused returns a message that stands for input which could not be read, and
// is answered with that error and a null id.
func Refused(code int, why string) *Message {
	return &Message{Invalid: &Error{Code: code, Message: why}}
}

// IsRequest reports whether m is one valid request.
func (m *Message) IsRequest() bool { return m.Invalid == nil && m.Method != "" && m.ID != nil }

// Param returns a member of Params, or nil when it is absent or null.
func (m *Message) Param(name string) []byte {
	if m.count > len(m.members) {
		return Member(m.Params, name)
	}
	for i := m.count - 1; i >= 0; i-- {
		if string(m.members[i].name) == name {
			return notNull(m.members[i].value)
		}
	}
	return nil
}

// Parse reads a message or a batch in one pass, and keeps raw. What is wrong
// with it is in the result's Invalid.
func Parse(raw []byte) *Message {
	m := &Message{Raw: raw}
	s := rawjson.Scan(raw)
	var err error
	if s.Peek() == '[' {
		err = m.parseBatch(&s)
	} else {
		err = m.parseOne(&s)
	}
	if err == nil {
		err = s.End()
	}
	if err != nil {
		*m = Message{Raw: raw, Invalid: &Error{Code: CodeParse, Message: "not JSON: " + err.Error()}}
	}
	return m
}

func (m *Message) parseBatch(s *rawjson.Scanner) error {
	count := 0
	err := s.Array(func() error {
		if count++; count > limits.BatchMessages {
			_, err := s.Skip()
			return err
		}
		member, start := &Message{Raw: m.Raw}, s.Offset()
		m.Batch = append(m.Batch, member)
		err := member.parseOne(s)
		member.Raw = m.Raw[start:s.Offset()]
		return err
	})
	if count == 0 || count > limits.BatchMessages {
		m.Batch = nil
		m.refuse(fmt.Sprintf("a batch holds from 1 to %d messages, not %d", limits.BatchMessages, count))
	}
	return err
}

// parseOne reads from s, which scans m.Raw.
func (m *Message) parseOne(s *rawjson.Scanner) error {
	if s.Peek() != '{' {
		m.refuse("a message must be a JSON object")
		_, err := s.Skip()
		return err
	}
	var version, method []byte
	err := s.Object(func(key []byte) (err error) {
		switch string(key) {
		case "jsonrpc":
			version, err = s.Skip()
		case "id":
			m.ID, err = s.Skip()
		case "method":
			method, err = s.Skip()
		case "params":
			err = m.parseParams(s)
		case "result":
			m.result, err = s.Skip()
		case "error":
			m.failure, err = s.Skip()
		default:
			_, err = s.Skip()
		}
		return err
	})
	if err == nil {
		m.classify(version, method)
	}
	return err
}

func (m *Message) parseParams(s *rawjson.Scanner) error {
	m.count = 0
	if s.Peek() != '{' {
		value, err := s.Skip()
		m.Params = notNull(value)
		return err
	}
	start := s.Offset()
	err := s.Object(func(name []byte) error {
		value, err := s.Skip()
		if m.count < len(m.members) {
			m.members[m.count].name, m.members[m.count].value = name, value
		}
		m.count++
		return err
	})
	m.Params = m.Raw[start:s.Offset()]
	return err
}

func (m *Message) classify(version, method []byte) {
	if m.Method = "tools/call"; string(method) != `"tools/call"` { // the commonest needs no copy
		m.Method, _ = String(method)
	}
	switch {
	case method == nil && (m.result != nil || m.failure != nil):
		// Never answer a response, however odd: two peers could do so for ever.
		m.failure = notNull(m.failure)
	case m.ID != nil && !IsID(m.ID):
		m.refuse(`"id" must be a string or a number`)
	case !isVersion(version):
		m.refuse(`"jsonrpc" must be "2.0"`)
	case m.Method == "":
		m.refuse(`"method" must be a string that names a method`)
	}
}

func (m *Message) refuse(why string) {
	m.Invalid = &Error{Code: CodeInvalidRequest, Message: why}
	if !IsID(m.ID) {
		m.ID = nil
	}
}

func isVersion(value []byte) bool {
	if string(value) == `"2.0"` {
		return true
	}
	text, _ := String(value)
	return text == "2.0"
}

// IsID reports whether a checked JSON value is a string or a number.
func IsID(value []byte) bool {
	return len(value) > 0 && (value[0] == '"' || value[0] == '-' || value[0]-'0' <= 9)
}

// idKey is the same for two spellings of one string, and differs for "7" and 7.
func idKey(id []byte) string {
	if bytes.IndexByte(id, '\\') < 0 {
		return string(id)
	}
	text, _ := String(id)
	return `"` + text + `"`
}
