package client

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/mcpscript/mcpscript/internal/text/rawjson"
)

// The error codes that the client sends or looks for.
const (
	codeUnknownMethod = -32601
	codeInternal      = -32603
)

// An Object is a JSON object whose members stay as they were written.
type Object map[string]json.RawMessage

// ObjectOf returns the members of a checked JSON object that are not null. For
// any other value it returns none.
func ObjectOf(raw []byte) Object {
	o, s := Object{}, rawjson.Scan(raw)
	_ = s.Object(func(name []byte) error { // what is not an object has no members
		member, err := s.Skip()
		if err == nil && string(member) != "null" {
			o[string(name)] = member
		}
		return err
	})
	return o
}

// Text returns a member that is a string, or else "".
func (o Object) Text(name string) string {
	s := rawjson.Scan(o[name])
	text, _ := s.String() // any other value is no text
	return text
}

// Object returns a member that is an object, or else an empty one.
func (o Object) Object(name string) Object { return ObjectOf(o[name]) }

// Items returns the items of a member that is an array.
func (o Object) Items(name string) (items []json.RawMessage) {
	s := rawjson.Scan(o[name])
	_ = s.Array(func() error { // what is not an array has no items
		item, err := s.Skip()
		items = append(items, item)
		return err
	})
	return items
}

// Encode returns v as compact JSON. Any raw parts of it must have been checked.
func Encode(v any) json.RawMessage {
	var text bytes.Buffer
	out := json.NewEncoder(&text)
	out.SetEscapeHTML(false)
	_ = out.Encode(v) // only plain data and checked JSON come here
	return bytes.TrimSuffix(text.Bytes(), []byte("\n"))
}

// A message is any JSON-RPC message, in either direction.
type message struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *Error          `json:"error,omitempty"`
}

// An Error is the error of a server's response.
type Error struct {
	Code    int             `json:"code"`
	Message string          `json:"message"`
	Data    json.RawMessage `json:"data,omitempty"`
}

func (e *Error) Error() string { return fmt.Sprintf("error %d: %s", e.Code, e.Message) }

func errorOf(failure Object) *Error {
	code, _ := strconv.Atoi(string(failure["code"])) // the message matters more
	return &Error{Code: code, Message: failure.Text("message"), Data: failure["data"]}
}

// parse reads one message or a batch, and reports whether it is that. No raw
// part of the messages holds a line break.
func parse(data []byte) (messages []*message, ok bool) {
	if rawjson.Check(data) != nil {
		return nil, false
	}
	if data = bytes.TrimSpace(data); bytes.ContainsAny(data, "\r\n") {
		data = Encode(json.RawMessage(data))
	}
	members := []json.RawMessage{data}
	if data[0] == '[' {
		members = Object{"batch": data}.Items("batch")
	}
	for _, member := range members {
		o := ObjectOf(member)
		if o.Text("jsonrpc") != "2.0" {
			return nil, false
		}
		m := &message{ID: o["id"], Method: o.Text("method"), Params: o["params"], Result: o["result"]}
		if o["error"] != nil {
			m.Error = errorOf(o.Object("error"))
		}
		messages = append(messages, m)
	}
	return messages, true
}
