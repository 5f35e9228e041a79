package crypto

import (
	"regexp"
	"testing"

	. "github.com/mcpscript/mcpscript/bindings/internal/moduletest"
)

func TestCrypto(t *testing.T) {
	Call(t, Module(), "sha256", "abc").IsText("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad")
	Call(t, Module(), "sha256", "abc", true).Is(`"ungWv48Bz+pBQUDeXa4iI7ADYaOWF3qctBD/YfIAFa0="`)
	const message = "what do ya want for nothing?" // from RFC 4231 and RFC 2202
	Call(t, Module(), "hmac", "Jefe", message).IsText("5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843")
	Call(t, Module(), "hmac", "Jefe", message, "sha1").IsText("effcdf6ae5eb2fa2d27416d5f184df9c259a7c79")
	Call(t, Module(), "hmac", "Jefe", message, "md4").Fails("md4")

	a, b := Call(t, Module(), "uuid").Text(), Call(t, Module(), "uuid").Text()
	if a == b || !regexp.MustCompile(`^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$`).MatchString(a) {
		t.Errorf("got the UUIDs %s and %s", a, b)
	}
}
