package mcp

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
)

const (
	reportsRoots = `{"roots":{"listChanged":true}}`
	rootsChanged = `{"jsonrpc":"2.0","method":"notifications/roots/list_changed"}`
	oneRoot      = `{"roots":[{"uri":"file:///a"}]}`
)

func (c *client) answerRoots(id int, result string) {
	c.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"result":%s}`, id, result))
	synctest.Wait()
}

func TestRootsAreAskedForOnceAndAgainWhenTheyChange(t *testing.T) {
	bubble(t, "", func(_ *testing.T, c *client) {
		r := c.open(classic, reportsRoots).call(1, "pay").ask(roots("a"))
		c.expectPart("roots/list")
		c.answerRoots(1, oneRoot)
		c.expectAnswers(r, oneRoot)
		time.Sleep(2 * limits.RootsTimeout)
		c.expectAnswers(c.call(2, "pay").ask(roots("a")), oneRoot)

		// An answer that a change has overtaken serves only the call that asked.
		c.send(rootsChanged)
		r = c.call(3, "pay").ask(roots("a"))
		c.expectPart("roots/list")
		c.send(rootsChanged)
		c.answerRoots(2, oneRoot)
		c.expectAnswers(r, oneRoot)
		r.ask(roots("b"))
		c.expectPart("roots/list")
		c.answerRoots(3, noRoots)
		c.expectAnswers(r, noRoots)
	})
}

func TestAClientThatNeverListsItsRootsIsWaitedForOnce(t *testing.T) {
	bubble(t, "", func(t *testing.T, c *client) {
		r := c.open(classic, reportsRoots).call(1, "pay").ask(roots("a"))
		c.expectPart("roots/list")
		time.Sleep(limits.RootsTimeout)
		c.expectAnswers(r, "did not list its roots")
		r.succeed(noBlocks)
		c.expectPart(`"id":1,"result"`)
		c.expectAnswers(c.call(2, "pay").ask(roots("a")), "did not list its roots")
		if got := strings.Count(c.stderr.String(), "did not list its roots"); got != 1 {
			t.Errorf("%d warnings", got)
		}
		c.answerRoots(1, oneRoot)
		c.expectAnswers(c.call(3, "pay").ask(roots("a")), oneRoot)
	})
}

func TestACancelledCallSaysNothingOfTheClientsRoots(t *testing.T) {
	bubble(t, "", func(_ *testing.T, c *client) {
		c.open(classic, reportsRoots).call(1, "pay").ask(roots("a"))
		c.expectPart("roots/list")
		c.cancel(1)
		c.expectPart("notifications/cancelled")
		time.Sleep(limits.RootsTimeout)
		c.call(2, "pay").ask(roots("a"))
		c.expectPart("roots/list")
	})
}
