package pyerr

import (
	"errors"
	"io/fs"
	"strconv"
	"strings"
	"syscall"

	"go.starlark.net/starlark"
)

// Of returns the exception that CPython would raise where err arose. It does not
// know cancellations and limits: the caller lets those pass first.
func Of(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	message := err.Error()
	if key, ok := missingKey(message); ok {
		return &Error{Class: KeyError, Args: starlark.Tuple{key}, Cause: err}
	}
	return classOf(err, message).Wrap(err)
}

func missingKey(message string) (starlark.Value, bool) {
	rest, ok := strings.CutPrefix(message, "key ")
	end := strings.LastIndex(rest, " not in ")
	if !ok || end < 0 {
		return nil, false
	}
	if text, err := strconv.Unquote(rest[:end]); err == nil {
		return starlark.String(text), true
	}
	if n, err := strconv.Atoi(rest[:end]); err == nil {
		return starlark.MakeInt(n), true
	}
	return starlark.String(rest[:end]), true
}

func classOf(err error, message string) *Class {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return FileNotFoundError
	case errors.Is(err, fs.ErrExist):
		return FileExistsError
	case errors.Is(err, fs.ErrPermission):
		return PermissionError
	case errors.Is(err, syscall.EISDIR):
		return IsADirectoryError
	case errors.Is(err, syscall.ENOTDIR):
		return NotADirectoryError
	}
	cause, _, _ := strings.Cut(message, "\n")
	cause = withoutQuoted(cause)
	for _, rule := range rules {
		for _, symptom := range rule.symptoms {
			if strings.Contains(cause, symptom) {
				return rule.class
			}
		}
	}
	return RuntimeError
}

// withoutQuoted drops the strings that a message quotes, so that data cannot choose the class.
func withoutQuoted(message string) string {
	before, rest, found := strings.Cut(message, `"`)
	if !found {
		return message
	}
	if quoted, err := strconv.QuotedPrefix(`"` + rest); err == nil {
		rest = rest[len(quoted)-1:]
	}
	return before + withoutQuoted(rest)
}

// The interpreter's errors are only text. The first rule that fits decides.
var rules = [...]struct {
	class    *Class
	symptoms []string
}{
	{TypeError, []string{": unknown option "}},
	{ValueError, []string{"invalid literal", "invalid float literal", "empty string"}},
	{ZeroDivisionError, []string{"division by zero", "modulo by zero"}},
	{AttributeError, []string{" field or method", " has no member ", "can't assign to ."}},
	{UnboundLocalError, []string{"local variable "}},
	{NameError, []string{"referenced before assignment"}},
	{KeyError, []string{"missing key", "empty dict", "empty set", "key not found", "format: keyword "}},
	{OverflowError, []string{"too large", "infinity to integer"}},
	{ValueError, []string{
		"values to unpack", "not found", "not in list", "empty sequence", "empty separator", "NaN to integer",
		"step argument must not be zero", "not a valid slice step", "negative shift count", "chr: Unicode", "base must be",
		"has length", "json.decode: ", "yaml.decode: ", "toml.decode: ", "csv.decode: ", "base64.decode: ", "time.parse: ",
		"xlsx.decode: ", "xlsx.sheets: ", "xml.decode: ", "xml.select: ", "gzip.decode: ", "jwt.verify: ",
	}},
	{IndexError, []string{"out of range"}},
	{RuntimeError, []string{"during iteration"}},
	{TypeError, []string{
		"unknown binary op", "unknown unary op", "not implemented", "unhashable", "not iterable", ", want ", ": want ",
		"non-function", "argument", "unhandled index", "does not support", "has no len", "invalid slice", "frozen",
		"requires ", "cannot convert", "in sequence assignment", "cannot add", "string encodes", "non-string",
	}},
	{IsADirectoryError, []string{"is a folder"}},
	{FileNotFoundError, []string{"no such file", "does not exist"}},
	{PermissionError, []string{"not allowed", "not granted", "permission denied"}},
	{TimeoutError, []string{"timed out", "timeout"}},
	{ConnectionError, []string{"connection refused", "connection reset", "no such host"}},
	{OSError, []string{"fs.", "http.", "exec."}},
}
