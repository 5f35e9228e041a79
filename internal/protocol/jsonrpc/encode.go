package jsonrpc

import (
	"fmt"
	"strconv"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/text/rawjson"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// The error codes of JSON-RPC 2.0.
const (
	CodeParse          = -32700
	CodeInvalidRequest = -32600
	CodeUnknownMethod  = -32601
	CodeInvalidParams  = -32602
	CodeInternal       = -32603
)

// An Error is the error of a response.
type Error struct {
	Code    int
	Message string
	Data    []byte // compact JSON, or nil
}

func (e *Error) Error() string { return fmt.Sprintf("%s (code %d)", e.Message, e.Code) }

// InvalidParams returns an error with CodeInvalidParams.
func InvalidParams(format string, args ...any) *Error {
	return &Error{Code: CodeInvalidParams, Message: fmt.Sprintf(format, args...)}
}

// Exception returns an internal error that also has its cause in data.exception.
func Exception(cause string) *Error {
	data := rawjson.AppendString([]byte(`{"exception":`), clip(cause))
	return &Error{Code: CodeInternal, Message: cause, Data: append(data, '}')}
}

// Answer returns the response that carries e. A nil id becomes null.
func (e *Error) Answer(id []byte) []byte {
	if id == nil {
		id = []byte("null")
	}
	b := fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":`, id, e.Code)
	b = rawjson.AppendString(b, clip(e.Message))
	if e.Data != nil {
		b = append(append(b, `,"data":`...), e.Data...)
	}
	return append(b, "}}"...)
}

// clip keeps an error far inside the line limit, whatever a script put in it.
func clip(text string) string {
	if len(text) > limits.ProtocolErrorBytes {
		return textfile.Prefix(text, limits.ProtocolErrorBytes) + "…"
	}
	return text
}

func parseError(value []byte) *Error {
	code, _ := strconv.Atoi(string(Member(value, "code")))
	message, _ := String(Member(value, "message"))
	return &Error{Code: code, Message: message}
}

func notification(method string, params []byte) []byte { return outgoing("", method, params) }

func outgoing(idMember, method string, params []byte) []byte {
	b := rawjson.AppendString([]byte(`{"jsonrpc":"2.0",`+idMember+`"method":`), method)
	if len(params) > 0 {
		b = append(append(b, `,"params":`...), params...)
	}
	return append(b, '}')
}
