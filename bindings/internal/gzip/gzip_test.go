package gzip

import (
	"strings"
	"testing"

	. "github.com/mcpscript/mcpscript/bindings/internal/moduletest"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

func TestDecode(t *testing.T) {
	packed := Call(t, Module(), "encode", "hi!").Value.(value.Bytes)
	Call(t, Module(), "decode", packed).Is(`"aGkh"`)
	Call(t, Module(), "decode", packed+packed+"\x00\x00\x00").Is(`"aGkhaGkh"`)
	Call(t, Module(), "decode", Call(t, Module(), "encode", "").Value).Is(`""`)
	Call(t, Module(), "decode", packed[:len(packed)-5]).Fails("cut short")
	Call(t, Module(), "decode", packed[:len(packed)-8]+"12345678").Fails("damaged")
	Call(t, Module(), "decode", "hello").Fails("not gzip data")
	Call(t, Module(), "decode", "PK\x03\x04").Fails("a zip archive")
}

func TestExpansionIsLimited(t *testing.T) {
	const piece = 1 << 20
	packed := Call(t, Module(), "encode", strings.Repeat("a", piece)).Value.(value.Bytes)
	Call(t, Module(), "decode", strings.Repeat(string(packed), limits.UnpackedBytes/piece+1)).Fails("limit of 128 MiB", "fs.lines")
}
