package strings

import (
	"strings"
	"testing"

	. "github.com/mcpscript/mcpscript/bindings/internal/moduletest"
)

func TestFunctions(t *testing.T) {
	for _, c := range []struct {
		name string
		args []any
		want string
	}{
		{"len", []any{"é😀"}, `2`},
		{"slice", []any{"aé😀z", 1, 3}, `"é😀"`},
		{"slice", []any{"aé😀z", -2}, `"😀z"`},
		{"slice", []any{"aé", -9, 9}, `"aé"`},
		{"slice", []any{"aé", 2, 1}, `""`},
		{"split", []any{" a  b\tc "}, `["a","b","c"]`},
		{"split", []any{" a  b c", Option("maxsplit", 1)}, `["a","b c"]`},
		{"split", []any{"a..b.", "."}, `["a","","b",""]`},
		{"split", []any{"a=b=c", "=", 1}, `["a","b=c"]`},
		{"split", []any{"é😀", ""}, `["é","😀"]`},
		{"lines", []any{"a\r\n\nb\rc\n"}, `["a","","b","c"]`},
		{"lines", []any{""}, `[]`},
		{"trim", []any{"\u00a0a \n"}, `"a"`},
		{"trim_left", []any{"//a/", "/"}, `"a/"`},
		{"trim_right", []any{" a "}, `" a"`},
		{"starts_with", []any{"a.b", "a."}, `true`},
		{"ends_with", []any{"a.b", "a"}, `false`},
		{"contains", []any{"ab", "."}, `false`},
		{"count", []any{"aaaa", "aa"}, `2`},
		{"replace", []any{"a.b.c", ".", "%1", 1}, `"a%1b.c"`},
		{"upper", []any{"é"}, `"É"`},
		{"lower", []any{"Ж"}, `"ж"`},
		{"diff", []any{"a\n", "a\n"}, `""`},
		{"diff", []any{"a\nb\n", "a\nc", "x\ny"}, `"--- x\\ny\n+++ new\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n\\ No newline at end of file\n"`},
	} {
		Call(t, Module(), c.name, c.args...).Is(c.want)
	}
}

func TestLimits(t *testing.T) {
	long := strings.Repeat("x", 3<<20)
	Call(t, Module(), "replace", long, "x", long).Fails("64 MiB")
	Call(t, Module(), "split", long, "x").Fails("pieces")
}

func TestNormalize(t *testing.T) {
	Call(t, Module(), "normalize", "cafe\u0301").IsText("caf\u00e9")
	Call(t, Module(), "normalize", "caf\u00e9", "NFD").IsText("cafe\u0301")
	Call(t, Module(), "normalize", "ﬁ²Ａ", Option("form", "nfkc")).IsText("fi2A")
	Call(t, Module(), "normalize", "a", "NFX").Fails("NFC, NFD")
}
