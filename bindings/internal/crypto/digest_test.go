package crypto

import (
	"testing"

	. "github.com/mcpscript/mcpscript/bindings/internal/moduletest"
)

func TestDigestsOfTheStandardsExample(t *testing.T) {
	Call(t, Module(), "md5", "abc").IsText("900150983cd24fb0d6963f7d28e17f72")
	Call(t, Module(), "sha1", "abc").IsText("a9993e364706816aba3e25717850c26c9cd0d89d")
	Call(t, Module(), "sha512", "abc").IsText("ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f")
}
