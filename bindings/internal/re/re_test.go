package re

import (
	"strconv"
	"strings"
	"testing"

	. "github.com/mcpscript/mcpscript/bindings/internal/moduletest"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/text/regex"
)

// The wanted values are what Python gives.
func TestFindall(t *testing.T) {
	for _, c := range []struct{ pattern, text, want string }{
		{`\d+`, "a1 b22", `["1","22"]`},
		{`(\w)\d`, "a1 b2", `["a","b"]`},
		{`(\w)(\d)?`, "a1 b", `[["a","1"],["b",""]]`},
		{`\w+`, "Zoë café 東京", `["Zoë","café","東京"]`},
		{`(?a)\w+`, "Zoë", `["Zo"]`},
		{`[^\W\d]+`, "é1_x", `["é","_x"]`},
		{`[\w.-]+`, "é.b-c d", `["é.b-c","d"]`},
		{`[\s\S]+`, "a\nb", `["a\nb"]`},
		{`\S+`, "a\u00a0b", `["a","b"]`},
		{`\d+$`, "1\n22\n", `["22"]`},
		{`(a$)|(b)`, "ba\n", `[["","b"],["a",""]]`},
		{`(?m)\d+$`, "1\n22\n", `["1","22"]`},
		{`\d\Z`, "1\n", `[]`},
		{`[]$]`, "]$", `["]","$"]`},
		{`ab{,2}`, "abbb", `["abb"]`},
		{`\u00e9(?#accent)`, "é", `["é"]`},
		{"(?ix) a \\  b # note\n [ ]", "A B ", `["A B "]`},
	} {
		Call(t, Module(), "findall", c.pattern, c.text).Is(c.want)
	}
	Call(t, Module(), "findall", "^a.", "A\na\n", regex.IgnoreCase+regex.Multiline+regex.DotAll).Is(`["A\n","a\n"]`)
}

func TestAnchoring(t *testing.T) {
	Call(t, Module(), "search", "b|c", "abc").Is(`{"text":"b"}`)
	Call(t, Module(), "match", "b|c", "abc").Is(`null`)
	Call(t, Module(), "fullmatch", "a|ab", "ab").Is(`{"text":"ab"}`)
	Call(t, Module(), "match", "a)(b", "ab").Fails("unexpected )")
}

func TestSubAndSplit(t *testing.T) {
	Call(t, Module(), "sub", `(?P<k>\w)=(\d)`, `\2\g<k>\g<0>\n$1\.`, "a=1 b=2", Option("count", 1)).IsText("1aa=1\n$1\\. b=2")
	Call(t, Module(), "sub", `\.txt$`, ".md", "a.txt\n").IsText("a.md\n")
	Call(t, Module(), "sub", `a`, `\2`, "").Fails("no group 2")
	Call(t, Module(), "sub", `a`, `C:\Users`, "a").Fails(`unknown escape \U`)
	Call(t, Module(), "sub", ``, strings.Repeat("x", 1<<20), strings.Repeat("y", 100)).Fails("limit of 64 MiB")
	Call(t, Module(), "split", `\s*,\s*`, "a , b,c", 1).Is(`["a","b,c"]`)
	Call(t, Module(), "split", `(-)|\+`, "a-b+").Is(`["a","-","b",null,""]`)
	Call(t, Module(), "split", ``, "ab").Is(`["","a","b",""]`)
}

func TestErrors(t *testing.T) {
	for pattern, want := range map[string]string{
		`a(?=b)`: "lookahead", `(?<!a)b`: "lookbehind", `(a)\1`: "backreferences", `(?P<a>.)(?P=a)`: "backreferences",
		`(\w`: "missing closing ) in the pattern `(\\w`", `a\`: "backslash", strings.Repeat("a", 1<<16): "limit",
	} {
		Call(t, Module(), "search", pattern, "").Fails(want)
	}
	Call(t, Module(), "search", "a", "a", 1).Fails("flags")
}

func TestCacheIsBounded(t *testing.T) {
	for i := range 3 * limits.PatternCache {
		Call(t, Module(), "search", strconv.Itoa(i), "").Is("null")
	}
	if len(cache.patterns) > limits.PatternCache {
		t.Errorf("%d patterns are kept", len(cache.patterns))
	}
}

func FuzzPatterns(f *testing.F) {
	f.Add("a.b-[c] #\n$", `(a$|\W)*[^\S]`)
	f.Fuzz(func(t *testing.T, text, pattern string) {
		if text = strings.ToValidUTF8(text, ""); len(text) > 1000 {
			return
		}
		escaped := Call(t, Module(), "escape", text).Text()
		Call(t, Module(), "sub", `\A`+escaped+`\Z`, "x", text, Option("flags", regex.Verbose)).IsText("x")
		if same := Call(t, Module(), "sub", pattern, `\g<0>`, text); same.Err == nil {
			same.IsText(text)
		}
	})
}
