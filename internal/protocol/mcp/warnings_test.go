package mcp

import (
	"strings"
	"testing"
)

func TestOnlyTextThatHostsCutEarnsAWarning(t *testing.T) {
	kb := func(n int) string { return `"` + strings.Repeat("x", n*1000) + `"` }
	for _, c := range []struct {
		result string
		warns  bool
	}{
		{`{"content":[{"type":"text","text":` + kb(600) + `}]}`, true},
		{`{"content":[{"type":"text","text":` + kb(60) + `},{"type":"resource","resource":{"text":` + kb(60) + `}}]}`, true},
		{`{"structuredContent":{"a":` + kb(101) + `},"content":[]}`, true},
		{`{"structuredContent":{"a":` + kb(90) + `},"content":[{"type":"text","text":` + kb(90) + `}]}`, false},
		{`{"content":[{"type":"image","data":` + kb(600) + `}]}`, false},
	} {
		bubble(t, classic, func(t *testing.T, client *client) {
			client.call(1, "pay").succeed(c.result)
			client.next()
			if strings.Contains(client.stderr.String(), "past about 100 KB") != c.warns {
				t.Errorf("for %.80s, stderr has %q", c.result, client.stderr.String())
			}
		})
	}
}
