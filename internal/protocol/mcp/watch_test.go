package mcp

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
)

func TestChangesWithAHandshake(t *testing.T) {
	bubble(t, "", func(_ *testing.T, c *client) {
		c.changed("tools")
		c.expectNothing()
		c.open(classic, "{}")
		for _, list := range []string{"tools", "prompts", "resources"} {
			c.changed(list)
			c.expect(`"method":"notifications/` + list + `/list_changed","params":{}`)
		}
		c.request(1, "resources/subscribe", `"uri":"note://a"`)
		c.expect(`"id":1,"result":{}`)
		c.changed("note://b")
		c.changed("note://a")
		c.expect(`"method":"notifications/resources/updated","params":{"uri":"note://a"}`)
		c.request(2, "resources/unsubscribe", `"uri":"note://a"`)
		c.expect(`"id":2,"result":{}`)
		c.changed("note://a")
	})
}

func TestAChangeReachesEverySpellingOfItsURI(t *testing.T) {
	bubble(t, "", func(_ *testing.T, c *client) {
		c.open(classic, "{}")
		c.request(1, "resources/subscribe", `"uri":"note://caf%C3%A9%20noir"`)
		c.expect(`"id":1,"result":{}`)
		for _, uri := range []string{"note://café noir", "note://caf%c3%a9%20noir"} {
			c.changed(uri)
			c.expect(`"method":"notifications/resources/updated","params":{"uri":"note://caf%C3%A9%20noir"}`)
		}
	})
}

func TestListen(t *testing.T) {
	tag := func(id int) string { return fmt.Sprintf(`"_meta":{%q:%d}`, metaSubscription, id) }
	const acknowledged = `"method":"notifications/subscriptions/acknowledged","params":{"notifications":`
	bubble(t, modern, func(_ *testing.T, c *client) {
		catalog := *c.Catalog()
		catalog.Prompts = nil
		c.catalog.Store(&catalog)
		c.request(1, "subscriptions/listen", `"notifications":{"toolsListChanged":true,"promptsListChanged":true,"resourcesListChanged":false}`)
		c.expect(acknowledged + `{"toolsListChanged":true},` + tag(1) + `}`)
		c.request(2, "subscriptions/listen", `"notifications":{"resourceSubscriptions":["note://a"]}`)
		c.expect(acknowledged + `{"resourceSubscriptions":["note://a"]},` + tag(2) + `}`)
		for _, what := range []string{"prompts", "resources", "note://b", "tools"} {
			c.changed(what)
		}
		c.expect(`"method":"notifications/tools/list_changed","params":{` + tag(1) + `}`)
		c.cancel(1)
		c.changed("tools")

		// A call that is still running at EOF is heard, and then the stream ends.
		r := c.call(3, "pay")
		_ = c.in.Close()
		synctest.Wait()
		c.changed("note://a")
		r.succeed(noBlocks)
		c.took(time.Now(), 0)
		c.expect(`"method":"notifications/resources/updated","params":{"uri":"note://a",` + tag(2) + `}`)
		c.expectPart(`"id":3`)
		c.expectPart(`"id":2,"result":{"resultType":"complete"`, metaSubscription+`":2}`)
	})
}

func TestSubscriptionsAreBounded(t *testing.T) {
	filter := func(letter string) string {
		return `"notifications":{"resourceSubscriptions":["` + strings.Repeat(letter, limits.SubscriptionBytes/2) + `"]}`
	}
	bubble(t, modern, func(_ *testing.T, c *client) {
		for _, bad := range []string{``, `"notifications":{"resourceSubscriptions":[1]}`} {
			c.request(1, "subscriptions/listen", bad)
			c.expectError(1, -32602)
		}
		c.request(1, "subscriptions/listen", filter("a"))
		c.expectPart("acknowledged")
		c.request(2, "subscriptions/listen", filter("b"))
		c.expectError(2, -32602, "KiB of URIs")
		c.cancel(1)
		c.request(0, "subscriptions/listen", filter("b"))
		for id := 1; id <= limits.Listeners; id++ {
			c.expectPart("acknowledged")
			c.request(id, "subscriptions/listen", `"notifications":{}`)
		}
		c.expectError(limits.Listeners, -32602, "subscriptions open")
	})
}

func TestClosedSessionIsForgotten(t *testing.T) {
	server := NewServer(newBackend(), Options{})
	session := server.NewSession("")
	_, err := session.Exchange(t.Context(), []byte(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":""}}`), nil)
	before := len(server.watching)
	if session.Close(); err != nil || before != 1 || len(server.watching) != 0 {
		t.Errorf("%d sessions, then %d: %v", before, len(server.watching), err)
	}
}
