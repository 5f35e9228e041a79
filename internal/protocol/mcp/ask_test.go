package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
)

const (
	form     = `{"message":"Who?","requestedSchema":{"type":"object","properties":{"name":{"type":"string"}},"required":["name"]}}`
	ada      = `{"action":"accept","content":{"name":"Ada"}}`
	declined = `{"action":"decline"}`
	noRoots  = `{"roots":[]}`
)

func person(key string) backend.Question {
	return backend.Question{Key: key, Method: backend.Elicit, Params: []byte(form)}
}

func roots(key string) backend.Question {
	return backend.Question{Key: key, Method: backend.ListRoots, Params: []byte("{}")}
}

func (r *run) ask(questions ...backend.Question) *run {
	r.Ask(questions)
	return r
}

// expectAnswers wants each answer to be that result, or an error that has those words.
func (c *client) expectAnswers(r *run, want ...string) {
	c.t.Helper()
	if synctest.Wait(); len(r.answers) == 0 {
		c.t.Fatal("the script got no answers")
	}
	got := <-r.answers
	if !slices.EqualFunc(got, want, func(a backend.Answer, w string) bool { return string(a.Result) == w || strings.Contains(a.Error, w) }) {
		c.t.Errorf("the script got %.200q, want %.200q", got, want)
	}
}

// expectRound returns the requestState of a result that asks for those keys.
func (c *client) expectRound(keys ...string) string {
	c.t.Helper()
	line := c.expectPart(`"resultType":"input_required"`)
	var m struct {
		Result struct {
			InputRequests map[string]any
			RequestState  string
		}
	}
	if json.Unmarshal([]byte(line), &m) != nil || !slices.Equal(slices.Sorted(maps.Keys(m.Result.InputRequests)), keys) {
		c.t.Errorf("got %s, want the keys %q", line, keys)
	}
	return m.Result.RequestState
}

func (c *client) retry(id int, tool, state, responses string, meta ...string) {
	c.request(id, "tools/call", fmt.Sprintf(`"name":%q,"requestState":%q,"inputResponses":{%s}`, tool, state, responses), meta...)
}

func TestQuestionsAsServerRequests(t *testing.T) {
	bubble(t, classic, func(_ *testing.T, c *client) {
		r := c.call(1, "pay").ask(person("a"), roots("b"))
		c.expect(`"id":1,"method":"elicitation/create","params":` + form)
		c.expect(`"id":2,"method":"roots/list","params":{}`)
		c.send(`{"jsonrpc":"2.0","id":2,"result":` + noRoots + `}`)
		c.send(`{"jsonrpc":"2.0","id":1,"result":` + ada + `}`)
		c.expectAnswers(r, ada, noRoots)

		for i, outcome := range [][2]string{
			{`"error":{"code":-1,"message":"busy"}`, "the client refused: busy"},
			{`"result":{"action":"accept","content":{"name":[]}}`, "malformed"},
			{`"result":null`, "malformed"},
			{`"result":` + declined, declined},
		} {
			r.ask(person(fmt.Sprint(i)))
			c.next()
			c.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,%s}`, 3+i, outcome[0]))
			c.expectAnswers(r, outcome[1])
		}

		r.ask(person("last"))
		c.next()
		_ = c.in.Close()
		c.expectAnswers(r, "went away")
	})
}

func TestQuestionIsWithdrawnWhenItsCallEnds(t *testing.T) {
	bubble(t, classic, func(t *testing.T, c *client) {
		timedOut := c.call(8, "pay").ask(person("a"))
		c.next()
		timedOut.fail(backend.Failed, "timed out")
		c.expectPart("notifications/cancelled", `"requestId":1`)
		c.expectPart(`"id":8`, "timed out")
		c.call(9, "pay").ask(person("a"))
		c.next()
		c.cancel(9)
		c.expectPart("notifications/cancelled", `"requestId":2`)
		c.send(`{"jsonrpc":"2.0","id":1,"result":` + ada + `}`)
		if synctest.Wait(); len(timedOut.answers) > 0 {
			t.Error("a late answer was passed on")
		}
	})
}

func TestQuestionThatTheClientCannotAnswer(t *testing.T) {
	list := backend.Question{Key: "a", Method: backend.Elicit, Params: []byte(`{"requestedSchema":{"properties":{"x":{"type":"array"}}}}`)}
	for _, want := range []struct {
		revision, capabilities string
		question               backend.Question
		caught, uncaught       string
	}{
		{classic, `{}`, roots("a"), "lacks the roots capability", `"isError":true`},
		{classic, `{"elicitation":{"url":{}}}`, person("a"), "lacks the elicitation", `"isError":true`},
		{"2025-03-26", canAsk, person("a"), "lacks the elicitation", `"isError":true`},
		{"2025-06-18", canAsk, list, "cannot ask for a list", `"isError":true`},
		{modern, `{"roots":{}}`, backend.Question{Key: "a", Method: backend.Sample}, "lacks the sampling", `-32021,"message":"no","data":{"requiredCapabilities":{"sampling":{}}}`},
	} {
		bubble(t, "", func(_ *testing.T, c *client) {
			r := c.open(want.revision, want.capabilities).call(1, "pay").ask(want.question)
			c.expectAnswers(r, want.caught)
			r.Done(backend.Outcome{Failure: &backend.Failure{Kind: backend.Refused, Message: "no", Question: "a"}})
			c.expectPart(want.uncaught)
		})
	}
}

func TestRoundsContinueOneCall(t *testing.T) {
	bubble(t, modern, func(t *testing.T, c *client) {
		r := c.call(1, "pay", `"progressToken":1`).ask(person("a"), roots("b"))
		state := c.expectRound("a", "b")
		if !r.parked.Load() {
			t.Error("the clock runs on")
		}
		c.retry(2, "pay", state, `"a":{"action":"accept","content":{}},"b":`+noRoots+`,"extra":1`)
		c.retry(3, "pay", c.expectRound("a"), `"a":`+ada)
		c.expectAnswers(r, ada, noRoots)
		r.ask(person("c"))
		c.retry(4, "pay", c.expectRound("c"), `"c":`+declined, `"progressToken":4`)
		c.expectAnswers(r, declined)
		r.Progress(backend.Progress{Done: 1})
		c.expectPart(`"progressToken":4`)
		r.succeed(noBlocks)
		c.expectPart(`"id":4`, `"resultType":"complete"`)

		c.retry(5, "pay", state, `"a":`+ada)
		if c.expectPart(`"isError":true`, "not run again"); len(c.runs) > 0 {
			t.Error("the tool ran twice")
		}
	})
}

func TestAnswersOnTheFirstCallEvenBeforeStartReturns(t *testing.T) {
	bubble(t, modern, func(_ *testing.T, c *client) {
		c.instant = func(r *run) {
			r.answers = make(chan []backend.Answer, 1)
			c.runs <- r.ask(person("a"))
		}
		c.request(1, "tools/call", `"name":"instant","inputResponses":{"a":`+ada+`}`)
		r := <-c.runs
		c.expectAnswers(r, ada)
		if c.cancel(1); !r.cancelled.Load() {
			c.t.Error("not cancelled")
		}
	})
}

func TestRequestStateIsSealedAndBound(t *testing.T) {
	bubble(t, modern, func(t *testing.T, c *client) {
		const original = `"name":"look","arguments":{"a":9007199254740993,"b":"é"}`
		again := func(method, members, state string) {
			c.request(2, method, fmt.Sprintf(`%s,"inputResponses":{"a":%s},"requestState":%q`, members, ada, state))
		}
		c.request(1, "tools/call", original)
		r := (<-c.runs).ask(person("a"))
		state := c.expectRound("a")
		altered := []string{"", state + "A", state + "\n", state[:len(state)-1], strings.TrimPrefix(state, stateFormat)}
		for i := range state {
			altered = append(altered, state[:i]+string(state[i]^1)+state[i+1:])
		}
		for _, other := range altered {
			again("tools/call", original, other)
			c.expectError(2, -32602, "altered")
		}
		for _, other := range [][2]string{
			{"prompts/get", original},
			{"tools/call", strings.Replace(original, "look", "pay", 1)},
			{"tools/call", strings.Replace(original, "993", "992", 1)},
			{"tools/call", `"name":"look"`},
		} {
			again(other[0], other[1], state)
			c.expectError(2, -32602, "another request")
		}
		again("tools/call", `"name":"look","arguments":{ "b":"\u00e9", "a":9007199254740993 }`, state)
		c.expectAnswers(r, ada)

		r.ask(person("b"))
		state = c.expectRound("b")
		time.Sleep(limits.RequestStateLife)
		again("tools/call", original, state)
		if c.expectError(2, -32602, "expired"); !r.cancelled.Load() {
			t.Error("the parked call outlived its state")
		}
	})
}

func TestAnotherReplicaRunsOnlyWhatIsSafeToRepeat(t *testing.T) {
	t.Setenv("MCPSCRIPT_STATE_KEY", "shared by the replicas")
	bubble(t, modern, func(t *testing.T, c *client) {
		secondState := func(tool, first string) string {
			r := c.call(1, tool).ask(person("a"))
			c.retry(2, tool, c.expectRound("a"), `"a":`+first)
			c.expectAnswers(r, first)
			r.ask(person("b"))
			return c.expectRound("b")
		}
		replica := connect(t, Options{}).listen().open(modern, canAsk)
		replica.retry(1, "look", secondState("look", ada), `"a":`+declined+`,"b":`+declined)
		r := <-replica.runs
		replica.expectAnswers(r.ask(person("a")), ada)
		replica.expectAnswers(r.ask(person("b")), declined)

		replica.retry(2, "pay", secondState("pay", ada), `"b":`+ada)
		replica.expectPart(`"isError":true`, "not read_only or idempotent")
		long := strings.Replace(ada, "Ada", strings.Repeat("a", limits.CarriedAnswerBytes), 1)
		replica.retry(3, "look", secondState("look", long), `"b":`+ada)
		replica.expectPart(`"isError":true`, "too large")

		stranger := connect(t, Options{StateKey: "another"}).listen().open(modern, canAsk)
		stranger.retry(1, "look", secondState("look", ada), `"b":`+ada)
		stranger.expectError(1, -32602, "MCPSCRIPT_STATE_KEY")
	})
}

func TestCallLostWhileParkedIsRunAgain(t *testing.T) {
	bubble(t, modern, func(_ *testing.T, c *client) {
		r := c.call(1, "look").ask(person("a"))
		state := c.expectRound("a")
		r.fail(backend.Failed, "the worker crashed")
		c.retry(2, "look", state, `"a":`+ada)
		c.expectAnswers((<-c.runs).ask(person("a")), ada)
	})
}

func TestAnAnswerIsNotGivenToAnotherQuestion(t *testing.T) {
	reworded := func(key string) backend.Question {
		q := person(key)
		q.Params = bytes.Replace(q.Params, []byte(`"message":"`), []byte(`"message":"Once more: `), 1)
		return q
	}
	for _, changed := range []string{"a", "b"} {
		bubble(t, modern, func(_ *testing.T, c *client) {
			r := c.call(1, "look").ask(person("a"))
			c.retry(2, "look", c.expectRound("a"), `"a":`+ada)
			c.expectAnswers(r, ada)
			r.ask(person("b"))
			state := c.expectRound("b")
			r.fail(backend.Failed, "the worker crashed")
			c.retry(3, "look", state, `"b":`+ada)
			if r = <-c.runs; changed == "b" {
				c.expectAnswers(r.ask(person("a")), ada)
			}
			r.ask(reworded(changed))
			c.retry(4, "look", c.expectRound(changed), `"`+changed+`":`+declined)
			c.expectAnswers(r, declined)
		})
	}
}

func TestOldestParkedCallMakesRoom(t *testing.T) {
	bubble(t, modern, func(t *testing.T, c *client) {
		var runs []*run
		for id := range limits.ParkedCalls + 1 {
			runs = append(runs, c.call(id, "pay").ask(roots("a")))
			c.expectRound("a")
		}
		for i, r := range runs {
			if r.cancelled.Load() != (i == 0) {
				t.Errorf("call %d: cancelled is %v", i, r.cancelled.Load())
			}
		}
	})
}
