package codes

import (
	"regexp"
	"testing"

	. "github.com/mcpscript/mcpscript/bindings/internal/moduletest"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

func TestBase64(t *testing.T) {
	Call(t, Base64Module(), "encode", value.Bytes("\xfb\xff")).IsText("+/8=")
	Call(t, Base64Module(), "encode", value.Bytes("\xfb\xff"), Option("url", true)).IsText("-_8")
	Call(t, Base64Module(), "decode", " aGVs\r\nbG8=\n").IsText("hello")
	if got := Call(t, Base64Module(), "decode", "-_8").Value; got != value.Bytes("\xfb\xff") {
		t.Errorf("got %#v, want the bytes fb ff", got)
	}
	Call(t, Base64Module(), "decode", "aGV*bG8=").Fails("byte 3")
	Call(t, Base64Module(), "decode", "aGVsb").Fails("cut short")
}

func TestCrypto(t *testing.T) {
	Call(t, CryptoModule(), "sha256", "abc").IsText("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad")
	Call(t, CryptoModule(), "sha256", "abc", true).Is(`"ungWv48Bz+pBQUDeXa4iI7ADYaOWF3qctBD/YfIAFa0="`)
	const message = "what do ya want for nothing?" // from RFC 4231 and RFC 2202
	Call(t, CryptoModule(), "hmac", "Jefe", message).IsText("5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843")
	Call(t, CryptoModule(), "hmac", "Jefe", message, "sha1").IsText("effcdf6ae5eb2fa2d27416d5f184df9c259a7c79")
	Call(t, CryptoModule(), "hmac", "Jefe", message, "md4").Fails("md4")

	a, b := Call(t, CryptoModule(), "uuid").Text(), Call(t, CryptoModule(), "uuid").Text()
	if a == b || !regexp.MustCompile(`^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$`).MatchString(a) {
		t.Errorf("got the UUIDs %s and %s", a, b)
	}
}
