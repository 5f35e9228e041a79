package compile

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// spareItems is the room that {} starts with. Given none, the VM would make
// room for 32 items and 32 fields at the first store.
const spareItems = 4

// recordRegisters is how many registers may be in use with a record's values.
// A larger or deeper table is filled one field at a time.
const recordRegisters = 64

// asRecord turns a constructor with only distinct names for keys into one call,
// whose tables share their list of keys.
func (g *generator) asRecord(c *constructor) (*operation, bool) {
	if len(c.fields) == 0 || g.free+len(c.fields) > recordRegisters {
		return nil, false
	}
	var keys []lua.LValue
	operands := []expression{nil}
	for _, f := range c.fields {
		key := lua.LValue(lua.LString(stringOf(f.key)))
		if key == lua.LString("") || slices.Contains(keys, key) {
			return nil, false
		}
		keys, operands = append(keys, key), append(operands, f.value)
	}
	operands[0] = &constant{&lua.LUserData{Value: keys}}
	return &operation{Record, operands, c.fields[len(c.fields)-1].line}, true
}

func (g *generator) constructor(c *constructor) {
	if record, ok := g.asRecord(c); ok {
		g.operate(record, 1)
		return
	}
	items := 0
	for _, f := range c.fields {
		items += flag(f.key == nil)
	}
	fields, table := max(1, len(c.fields)-items), g.reserve(1)
	if len(c.fields) == 0 {
		items = spareItems
	}
	g.emit(lua.OP_NEWTABLE, table, min(items, maxOperand), min(fields, maxOperand))

	batch := 1
	for i, f := range c.fields {
		switch {
		case f.key != nil:
			g.keyedField(table, f, items == 0)
		case i == len(c.fields)-1 && isMultiple(f.value):
			g.pushMultiple(f.value, all)
			g.storeItems(table, 0, batch)
		case g.push(f.value)-table == lua.FieldsPerFlush:
			g.storeItems(table, lua.FieldsPerFlush, batch)
			batch++
		}
	}
	if waiting := g.free - table - 1; waiting > 0 {
		g.storeItems(table, waiting, batch)
	}
}

func (g *generator) keyedField(table int, f field, guarded bool) {
	free, s := g.free, slot{table: table}
	s.key, s.named = g.key(f.key)
	value := g.operand(f.value)
	g.line = f.line
	if guarded { // list items go straight to the array, which must then be the whole of it
		g.guardStore(s, f.key)
	}
	g.setField(s, value)
	g.free = free
}

// storeItems moves the values above the table into it; a count of 0 takes all.
func (g *generator) storeItems(table, count, batch int) {
	if batch <= maxOperand {
		g.emit(lua.OP_SETLIST, table, count, batch)
	} else {
		g.emit(lua.OP_SETLIST, table, count, 0)
		g.word(uint32(batch))
	}
	g.free = table + 1
}
