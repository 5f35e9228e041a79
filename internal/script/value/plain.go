package value

// The plain values.
type (
	// Null is None, nil and null.
	Null struct{}
	// Bool is a boolean.
	Bool bool
	// Int is an integer.
	Int int64
	// BigInt is the decimal digits of an integer that Int cannot hold.
	BigInt string
	// Float is a floating-point number.
	Float float64
	// String is text. It may hold bytes that are not UTF-8.
	String string
	// Bytes is binary data: bytes in Starlark, a string in Lua, base64 in JSON.
	Bytes string
	// Empty is an empty Lua table.
	Empty struct{}
	// List is a list.
	List []Value
	// Tuple is several results of one builtin: a tuple in Starlark, multiple
	// values in Lua.
	Tuple []Value
	// Dict is an object whose keys keep their order.
	Dict []Field
)

// A Field is one member of a Dict.
type Field struct {
	Key   string
	Value Value
}

// F makes a Field.
func F(key string, v Value) Field { return Field{key, v} }

// Strings makes a List of texts.
func Strings(texts []string) List {
	list := make(List, len(texts))
	for i, text := range texts {
		list[i] = String(text)
	}
	return list
}

// Get returns the value at key, or nil.
func (d Dict) Get(key string) Value {
	for _, f := range d {
		if f.Key == key {
			return f.Value
		}
	}
	return nil
}

// Set replaces the value at key, or adds it at the end.
func (d *Dict) Set(key string, v Value) {
	for i, f := range *d {
		if f.Key == key {
			(*d)[i].Value = v
			return
		}
	}
	*d = append(*d, Field{key, v})
}

// Keys returns the keys in order.
func (d Dict) Keys() []string {
	keys := make([]string, len(d))
	for i, f := range d {
		keys[i] = f.Key
	}
	return keys
}

func (Null) Kind() Kind   { return KindNull }
func (Bool) Kind() Kind   { return KindBool }
func (Int) Kind() Kind    { return KindInt }
func (BigInt) Kind() Kind { return KindInt }
func (Float) Kind() Kind  { return KindFloat }
func (String) Kind() Kind { return KindString }
func (Bytes) Kind() Kind  { return KindBytes }
func (Empty) Kind() Kind  { return KindEmpty }
func (List) Kind() Kind   { return KindList }
func (Tuple) Kind() Kind  { return KindList }
func (Dict) Kind() Kind   { return KindDict }

func (Null) Walk(s Sink) error     { return s.Null() }
func (b Bool) Walk(s Sink) error   { return s.Bool(bool(b)) }
func (n Int) Walk(s Sink) error    { return s.Int(int64(n)) }
func (n BigInt) Walk(s Sink) error { return s.BigInt(string(n)) }
func (f Float) Walk(s Sink) error  { return s.Float(float64(f)) }
func (t String) Walk(s Sink) error { return s.String(string(t)) }
func (b Bytes) Walk(s Sink) error  { return s.Bytes(string(b)) }
func (Empty) Walk(s Sink) error    { return s.Empty() }
func (t Tuple) Walk(s Sink) error  { return List(t).Walk(s) }

func (l List) Items() []Value  { return l }
func (t Tuple) Items() []Value { return t }

func (l List) Walk(s Sink) error {
	if err := s.BeginList(len(l)); err != nil {
		return err
	}
	for i, item := range l {
		if err := item.Walk(s); err != nil {
			return AtIndex(err, i)
		}
	}
	return s.EndList()
}

func (d Dict) Walk(s Sink) error {
	if err := s.BeginDict(len(d)); err != nil {
		return err
	}
	for _, f := range d {
		if err := s.Key(f.Key); err != nil {
			return err
		}
		if err := f.Value.Walk(s); err != nil {
			return AtKey(err, f.Key)
		}
	}
	return s.EndDict()
}
