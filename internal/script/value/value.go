// Package value moves data between JSON, Go and the interpreters.
//
// A Value walks itself into a Sink. JSON and each interpreter have both, so a
// result goes from a script to bytes with no tree in between.
package value

// A Value is data in any representation.
//
// The types in this package are plain: Go code builds them and switches on
// them. An interpreter's own values are walked in place; Plain copies one out.
type Value interface {
	Kind() Kind
	// Walk describes the value to sink. It adds the path to an error with
	// AtIndex and AtKey, and uses a Trail if it could be cyclic.
	Walk(sink Sink) error
}

// A Sink receives one value. The size given to BeginList and BeginDict is a
// hint, and 0 when unknown.
type Sink interface {
	Null() error
	Bool(b bool) error
	Int(n int64) error
	// BigInt receives the decimal digits of an integer that int64 cannot hold.
	BigInt(digits string) error
	Float(f float64) error
	String(s string) error
	Bytes(b string) error
	// Empty receives an empty Lua table, which may stand for a list or a dict.
	Empty() error
	BeginList(size int) error
	EndList() error
	BeginDict(size int) error
	Key(key string) error
	EndDict() error
	Handle(h Handle) error
}

// A StrictSink is a Sink that must not get a number's text in place of a key
// that is a number. A walk that meets such a key fails with its error.
type StrictSink interface {
	Sink
	KeyIsNotString() error
}

// A Handle is a value that is not data: a function or a builtin's object.
type Handle interface {
	Value
	// TypeName reads well after "a": "function", "http.Response".
	TypeName() string
}

// A Record is a Handle that may stand for data when it is encoded.
type Record interface {
	Handle
	Data() (data Dict, ok bool)
}

// A Sequence is a list that hands out its items uncopied, so that they can go
// back to the interpreter that they came from.
type Sequence interface {
	Value
	Items() []Value
}

// Kind is the type of a Value.
type Kind uint8

// The kinds. KindInt covers Int and BigInt.
const (
	KindNull Kind = iota
	KindBool
	KindInt
	KindFloat
	KindString
	KindBytes
	KindEmpty
	KindList
	KindDict
	KindHandle
)

// Describe names v's type for an error message: "a string", "a function".
func Describe(v Value) string {
	if named, ok := v.(interface{ TypeName() string }); ok {
		return "a " + named.TypeName()
	}
	return [...]string{
		KindNull: "null", KindBool: "a boolean", KindInt: "an integer", KindFloat: "a number",
		KindString: "a string", KindBytes: "bytes", KindEmpty: "an empty table",
		KindList: "a list", KindDict: "a dict", KindHandle: "an object",
	}[v.Kind()]
}

// Items returns the items of a list without copying them. It reports false for
// any other kind.
func Items(v Value) ([]Value, bool) {
	if v.Kind() == KindEmpty {
		return nil, true
	}
	if s, ok := v.(Sequence); ok && v.Kind() == KindList {
		return s.Items(), true
	}
	return nil, false
}
