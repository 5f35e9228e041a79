package openapi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/rawjson"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// Cut returns a reply in at most room bytes, and reports whether anything but
// white space was left out. JSON stays JSON: lists and strings lose their ends,
// while short members, such as the cursor of the next page, stay.
func Cut(reply string, room int) (kept string, lost bool) {
	if len(reply) <= room {
		return reply, false
	}
	compact, ok := compacted([]byte(reply))
	if !ok {
		return textfile.Prefix(reply, room), true
	}
	return string(cutJSON(compact, room)), len(compact) > room
}

// compacted leaves numbers and strings exactly as they are written.
func compacted(text []byte) ([]byte, bool) {
	var out bytes.Buffer
	err := cmp.Or(rawjson.Check(text), json.Compact(&out, text))
	return out.Bytes(), err == nil
}

// cutJSON returns compact JSON that is at most room bytes long, or nil if nothing fits.
func cutJSON(raw []byte, room int) []byte {
	switch {
	case len(raw) <= room:
		return raw
	case room < len(`"…"`):
		return nil
	case raw[0] == '[':
		return cutList(items(value.JSON(raw)), room)
	case raw[0] == '{':
		return cutObject(members(value.JSON(raw)), room)
	case raw[0] != '"':
		return nil
	}
	for text := textfile.Prefix(scalar(value.JSON(raw)), room); ; {
		quoted := rawjson.AppendString(nil, text+"…")
		if len(quoted) <= room {
			return quoted
		}
		const longestEscape = 6
		text = textfile.Prefix(text, max(0, len(text)-(len(quoted)-room)/longestEscape-1))
	}
}

// cutList keeps whole items, unless even the first is too long.
func cutList(list value.List, room int) []byte {
	out := []byte{'['}
	for i, item := range list {
		raw := item.(value.JSON)
		if i == 0 {
			out = append(out, cutJSON(raw, room-len("[]"))...)
		}
		if len(raw) > room-len("[]") || i > 0 && len(out)+len(raw)+len(",]") > room {
			break
		}
		if i > 0 {
			out = append(append(out, ','), raw...)
		}
	}
	return append(out, ']')
}

// cutObject serves the shortest members first, and shares the rest of the room among the others.
func cutObject(object value.Dict, room int) []byte {
	const usefulShare = 1000 // many members are better whole and fewer
	order := make([]int, len(object))
	for i := range order {
		order[i] = i
	}
	size := func(i int) int { return max(len(object[i].Value.(value.JSON)), usefulShare) }
	if len(object) <= room/usefulShare || slices.ContainsFunc(order, func(i int) bool { return size(i) > room/2 }) {
		slices.SortStableFunc(order, func(a, b int) int { return size(a) - size(b) })
	}
	kept := make([][]byte, len(object))
	room -= len("{}")
	for n, i := range order {
		key := append(rawjson.AppendString(nil, object[i].Key), ':')
		share := min(room, max(room/(len(order)-n), usefulShare)) - len(key) - len(",")
		if member := cutJSON(object[i].Value.(value.JSON), share); member != nil {
			kept[i] = append(key, member...)
			room -= len(kept[i]) + len(",")
		}
	}
	kept = slices.DeleteFunc(kept, func(member []byte) bool { return member == nil })
	return slices.Concat([]byte("{"), bytes.Join(kept, []byte(",")), []byte("}"))
}
