package base64

import (
	"testing"

	. "github.com/mcpscript/mcpscript/bindings/internal/moduletest"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

func TestBase64(t *testing.T) {
	Call(t, Module(), "encode", value.Bytes("\xfb\xff")).IsText("+/8=")
	Call(t, Module(), "encode", value.Bytes("\xfb\xff"), Option("url", true)).IsText("-_8")
	Call(t, Module(), "decode", " aGVs\r\nbG8=\n").IsText("hello")
	if got := Call(t, Module(), "decode", "-_8").Value; got != value.Bytes("\xfb\xff") {
		t.Errorf("got %#v, want the bytes fb ff", got)
	}
	Call(t, Module(), "decode", "aGV*bG8=").Fails("byte 3")
	Call(t, Module(), "decode", "aGVsb").Fails("cut short")
}
