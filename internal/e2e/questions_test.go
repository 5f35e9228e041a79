package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// withTwoQuestions runs a test on a tool that asks two questions at once.
func withTwoQuestions(t *testing.T, test func(t *testing.T, s *testkit.Session)) {
	inBothLanguages(t, `
def both():
    answers = parallel(lambda key: mcp.elicit(key, {"type": "object"}, key = key), ["a", "b"])
    return answers[0]["action"] + " " + answers[1]["action"]

mcp.tool(both, timeout = 3)`, `
local function both()
  local answers = parallel(function(key) return mcp.elicit(key, {type = "object"}, {key = key}) end, {"a", "b"})
  return answers[1].action .. " " .. answers[2].action
end

mcp.tool(both, {timeout = 3})`, func(t *testing.T, path string) { test(t, testkit.Serve(t, path)) })
}

func TestParallelQuestionsShareARoundAndStopTheClock(t *testing.T) {
	withTwoQuestions(t, func(t *testing.T, s *testkit.Session) {
		const call = `{"name":"both",%s"_meta":{` + statelessMeta + `}}`
		var round struct {
			InputRequests map[string]any
			RequestState  string
		}
		if m := s.Request("tools/call", fmt.Sprintf(call, "")); json.Unmarshal(m.Result, &round) != nil || len(round.InputRequests) != 2 {
			t.Fatalf("got %s", m.Line)
		}
		time.Sleep(4 * time.Second)
		answers := fmt.Sprintf(`"requestState":%q,"inputResponses":{"a":{"action":"accept"},"b":{"action":"decline"}},`, round.RequestState)
		if result := s.Result(s.Begin("tools/call", fmt.Sprintf(call, answers))); result.Text != "accept decline" {
			t.Errorf("got %s", result.JSON)
		}
	})
}

func TestQuestionsThatNobodyAnswersAreWithdrawn(t *testing.T) {
	withTwoQuestions(t, func(t *testing.T, s *testkit.Session) {
		s.Request("initialize", `{"protocolVersion":"2025-11-25","capabilities":{"elicitation":{}}}`)
		result := s.Call("both", "")
		var methods []string
		for _, m := range s.Others {
			methods = append(methods, m.Method)
		}
		const want = "elicitation/create elicitation/create notifications/cancelled notifications/cancelled"
		if !result.IsError || !strings.Contains(result.Text, "timed out") || strings.Join(methods, " ") != want {
			t.Errorf("got %s after %v", result.JSON, methods)
		}
	})
}
