package console

import (
	"testing"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

func TestALabelSaysWhatToType(t *testing.T) {
	field := value.F("why", value.Dict{
		value.F("title", value.String("The reason")), value.F("enum", value.List{value.String("old"), value.String("bad")}),
	})
	for required, want := range map[bool]string{
		true:  `why (The reason; one of "old", "bad")`,
		false: `why (The reason; one of "old", "bad"; Enter skips it)`,
	} {
		if got := label(field, required); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
