package observe

import (
	"fmt"
	"time"

	"github.com/mcpscript/mcpscript/internal/text/rawjson"
)

func (c *watchedCall) logLine(how outcome, took time.Duration) []byte {
	textOrNull := func(text string) []byte {
		if text == "" {
			return []byte("null")
		}
		return rawjson.AppendString(nil, text)
	}
	var id string
	if c.caller != nil {
		id = c.caller.ID
	}
	return fmt.Appendf(nil, `{"time":"%s","caller":%s,"%s":%s,"duration_ms":%.3f,"outcome":"%s"}`+"\n",
		c.began.UTC().Format("2006-01-02T15:04:05.000Z"), textOrNull(id), c.kind, textOrNull(c.name), took.Seconds()*1000, how)
}
