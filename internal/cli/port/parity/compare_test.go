package parity

import (
	"encoding/json"
	"testing"
)

func TestWhatCountsAsTheSameAnswer(t *testing.T) {
	answer := func(dir, text string, isError bool) any {
		result, _ := json.Marshal(object{"content": []object{{"type": "text", "text": text}}, "isError": isError})
		return report{Dir: dir, Exchanges: []exchange{{Result: result}}}.answer(0)
	}
	for _, c := range []struct {
		script, again, ported string
		isError, same         bool
	}{
		{script: `{"a": 3.0, "b": [1]}`, ported: `{"b":[1],"a":3}`, same: true},
		{script: `9007199254740993`, ported: `9007199254740992`},
		{script: `"3"`, ported: `3`},
		{script: `[1,2]`, ported: `[2,1]`},
		{script: `{"a":null}`, ported: `{}`},
		{script: "wrote /tmp/one/a", ported: "wrote /tmp/two/a", same: true},
		{script: `{"id":"x","n":1}`, again: `{"id":"y","n":1}`, ported: `{"id":"z","n":1}`, same: true},
		{script: `{"id":"x","n":1}`, again: `{"id":"y","n":1}`, ported: `{"id":"z","n":2}`},
		{script: `{"id":"x"}`, again: `{"id":"y"}`, ported: `{"id":1}`},
		{script: `{"id":"x"}`, again: `{"id":"y"}`, ported: `{"id":""}`},
		{script: "made x1", again: "made x2", ported: "made x3", same: true},
		{script: "made x1", again: "made x2", ported: "lost x3"},
		{script: "too many", ported: "too few", isError: true},
		{script: "a.star:3: division by zero", ported: "b is zero", isError: true, same: true},
		{script: "a.star:3: division by zero", ported: "this handler is not written yet", isError: true},
		{script: "a: want an integer", ported: "invalid arguments: a: type", isError: true, same: true},
	} {
		if c.again == "" {
			c.again = c.script
		}
		var f finding
		f.compare("call", answer("/tmp/one", c.script, c.isError), answer("/tmp/two", c.ported, c.isError),
			func() any { return answer("/tmp/one", c.again, c.isError) })
		if (f.agreed == 1) != c.same || (len(f.diffs) == 0) != c.same {
			t.Errorf("%+v: got %+v", c, f)
		}
	}
}
