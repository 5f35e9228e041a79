package uripattern

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/yosida95/uritemplate/v3"

	"github.com/mcpscript/mcpscript/internal/limits"
)

func TestAPatternReadsWhatTheLibraryReads(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	matches := 0
	for range 500 {
		template, names := "x:", "abcdef"
		for range 1 + random.IntN(3) {
			template += "{" + pick("", "", "+", "#", ".", "/", ";", "?", "&") + names[:1] + pick("", "", "*")
			if random.IntN(3) == 0 {
				template += "," + names[1:2] + pick("", "*")
			}
			template, names = template+"}"+pick("", "/", "-", ".md"), names[2:]
		}
		theirs, ours := uritemplate.MustNew(template), compilePattern(template)
		for range 25 {
			values := uritemplate.Values{}
			for _, name := range theirs.Varnames() {
				switch word := func() string { return pick("p", "q.r", "", "s t", "u/v", "é", "a=1", "w-") }; random.IntN(4) {
				case 0, 1:
					values.Set(name, uritemplate.String(word()))
				case 2:
					values.Set(name, uritemplate.List(word(), word(), word()))
				}
			}
			uri, _ := theirs.Expand(values)
			uri += pick("", "", "", ",", "/z", "%", "&a=")
			matched, got, want := theirs.Match(uri), ours.match(uri), map[string][]string{}
			for name, v := range matched {
				want[name] = v.V
			}
			// The library lets the last byte of a URI go unmatched.
			if short := uri[:len(uri)-1]; got == nil && matched != nil && ours.match(short) != nil {
				continue
			}
			if (got == nil) != (matched == nil) || fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
				t.Fatalf("%s against %s: got %q, want %q", uri, template, got, want)
			}
			if got != nil {
				matches++
			}
		}
	}
	if matches < 5000 {
		t.Errorf("only %d URIs matched", matches)
	}
}

func TestAPrefixVariableIsFound(t *testing.T) {
	if got := fmt.Sprint(compilePattern("x:{a:2}{b:1000}{/c:9999}").match("x:pqr/s")); got != "map[a:[pq] b:[r] c:[s]]" {
		t.Error(got)
	}
}

func TestTheLongestURIIsMatched(t *testing.T) {
	const items = limits.URIBytes / 2
	if got := compilePattern("x:{/a*}{?b,c,d}").match("x:" + strings.Repeat("/p", items)); len(got["a"]) != items {
		t.Errorf("got %d items", len(got["a"]))
	}
}
