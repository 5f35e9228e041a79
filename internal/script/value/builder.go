package value

import "slices"

// Plain copies v into the plain types of this package, with Handles left as
// they are. The copy may be used without the interpreter's turn.
func Plain(v Value) (Value, error) {
	switch v.(type) {
	case Null, Bool, Int, BigInt, Float, String, Bytes, Empty:
		return v, nil
	}
	var b builder
	b.open = b.firstLevels[:0]
	if err := v.Walk(&b); err != nil {
		return nil, err
	}
	return b.result, nil
}

// builder is the Sink behind Plain.
type builder struct {
	result      Value
	open        []container
	firstLevels [2]container
}

type container struct {
	list List
	dict Dict
	key  string
}

func (b *builder) add(v Value) error {
	if len(b.open) == 0 {
		b.result = v
	} else if top := &b.open[len(b.open)-1]; top.dict != nil {
		top.dict = append(top.dict, Field{top.key, v})
	} else {
		top.list = append(top.list, v)
	}
	return nil
}

func (b *builder) pop() container {
	top := b.open[len(b.open)-1]
	b.open = b.open[:len(b.open)-1]
	return top
}

func (b *builder) Null() error           { return b.add(Null{}) }
func (b *builder) Bool(v bool) error     { return b.add(Bool(v)) }
func (b *builder) Int(v int64) error     { return b.add(Int(v)) }
func (b *builder) BigInt(v string) error { return b.add(BigInt(v)) }
func (b *builder) Float(v float64) error { return b.add(Float(v)) }
func (b *builder) String(v string) error { return b.add(String(v)) }
func (b *builder) Bytes(v string) error  { return b.add(Bytes(v)) }
func (b *builder) Empty() error          { return b.add(Empty{}) }
func (b *builder) Handle(h Handle) error { return b.add(h) }
func (b *builder) EndList() error        { return b.add(b.pop().list) }
func (b *builder) EndDict() error        { return b.add(lastKeyWins(b.pop().dict)) }

func (b *builder) BeginList(size int) error {
	b.open = append(b.open, container{list: make(List, 0, size)})
	return nil
}

func (b *builder) BeginDict(size int) error {
	b.open = append(b.open, container{dict: make(Dict, 0, size)})
	return nil
}

func (b *builder) Key(key string) error {
	b.open[len(b.open)-1].key = key
	return nil
}

// lastKeyWins merges repeated keys, as JSON's readers do, so that the value
// that is checked is the value that is used.
func lastKeyWins(d Dict) Dict {
	const scanned = 16
	var index map[string]int
	if len(d) > scanned {
		index = make(map[string]int, len(d))
	}
	out := d[:0]
	for _, f := range d {
		at, seen := index[f.Key]
		if index == nil {
			at = slices.IndexFunc(out, func(g Field) bool { return g.Key == f.Key })
			seen = at >= 0
		} else if !seen {
			index[f.Key] = len(out)
		}
		if seen {
			out[at] = f
		} else {
			out = append(out, f)
		}
	}
	return out
}
