package secret

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/limits"
)

func setOf(value string) *Set {
	s := &Set{}
	s.Add("KEY", value)
	return s
}

func spellings(value string) []string {
	inJSON := func(text string) string {
		quoted, _ := json.Marshal(text)
		return string(quoted[1 : len(quoted)-1])
	}
	asPHP := strings.ReplaceAll(inJSON(value), "/", `\/`)
	return []string{
		value, url.QueryEscape(value), url.PathEscape(value), html.EscapeString(value),
		inJSON(value), asPHP, inJSON(asPHP), strings.Trim(strconv.QuoteToASCII(value), `"`), url.QueryEscape(url.QueryEscape(value)),
		strings.ReplaceAll(value, `"`, `""`), strings.ReplaceAll(value, `'`, `''`), strings.ReplaceAll(value, `'`, `'\''`),
		strings.ReplaceAll(value, "é", `\xe9`),
		base64.StdEncoding.EncodeToString([]byte(value)), base64.RawURLEncoding.EncodeToString([]byte(value)),
	}
}

func randomSecret(r *rand.Rand) string {
	alphabet := []rune(`abcXYZ019-_+/=&?<>"' é€%\`)
	middle := make([]rune, 6+r.IntN(20))
	for i := range middle {
		middle[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(alphabet[r.IntN(16)]) + string(middle) + "k"
}

func TestEverySpellingIsMaskedWhereverAStreamIsCut(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		value := randomSecret(r)
		s := setOf(value)
		for _, spelt := range spellings(value) {
			text := "(" + spelt + ")\n"
			for cut := range len(text) + 1 {
				settled := s.Settled(text[:cut])
				if got := s.Mask(text[:settled]) + s.Mask(text[settled:]); got != "([KEY])\n" {
					t.Fatalf("%q as %q, cut at %d: got %q", value, spelt, cut, got)
				}
			}
			if settled := s.Settled(text); settled != len(text) {
				t.Fatalf("only %d bytes of %q are settled", settled, text)
			}
		}
	}
}

func TestASecretInsideLongerBase64(t *testing.T) {
	const value = "correct-horse-battery"
	for _, user := range []string{"a:", "ab:", "abc:"} {
		got := setOf(value).Mask(base64.StdEncoding.EncodeToString([]byte(user + value + "!")))
		if !strings.Contains(got, "[KEY]") || len(got) > len("YWJjOm[KEY]kh==") {
			t.Errorf("after %q: %s", user, got)
		}
	}
}

func TestPieces(t *testing.T) {
	for _, c := range []struct{ value, text, want string }{
		{"postgres://me:hunter%402024@db/x", "password hunter@2024 refused", "password [KEY] refused"},
		{"-----BEGIN KEY-----\nfirstline1\nsecondline\n-----END KEY-----\n", "got secondline.", "got [KEY]."},
		{"0123456789abcdef", `got "0123456789" and 012345678... and 0123456789 and "01234"`, `got "[KEY]" and [KEY]... and 0123456789 and "01234"`},
		{`{"private_key":"firstline1\nsecondline","project":"my-project"}`, "my-project firstline1\nsecondline", "my-project [KEY]\n[KEY]"},
		{"abc", "abc", "abc"},
	} {
		if got := setOf(c.value).MaskMessage(c.text); got != c.want {
			t.Errorf("%q in %q: got %q, want %q", c.value, c.text, got, c.want)
		}
	}
}

func TestMaskedJSONStaysAValidResult(t *testing.T) {
	blob := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	for _, c := range []struct{ value, text, want string }{
		{"text", `{"content":[{"type":"text","text":"a text"}]}`, `{"content":[{"type":"text","text":"a [KEY]"}]}`},
		{"12345", `{"size":12345,"structuredContent":{"12345":[12345,1,true,{}]}}`, `{"size":12345,"structuredContent":{"[KEY]":["[KEY]",1,true,{}]}}`},
		{"s3cret", `{"blob":"` + blob("\xff s3cret") + `"}`, `{"blob":"` + blob("\xff [KEY]") + `"}`},
		{`a"b\c`, `{"text":"{\"k\":\"a\\\"b\\\\c\"}"}`, `{"text":"{\"k\":\"[KEY]\"}"}`},
		{"s3cret", `{"broken": s3cret`, `{"broken": [KEY]`},
	} {
		if got := string(setOf(c.value).MaskJSON([]byte(c.text))); got != c.want {
			t.Errorf("%q in %s:\n got %s\nwant %s", c.value, c.text, got, c.want)
		}
	}
}

func TestRenewedTokensNeverPushOutASetting(t *testing.T) {
	s := setOf("the-setting")
	for i := range limits.RenewedSecrets + 1 {
		s.AddRenewed("TOKEN", fmt.Sprintf("token-%03d", i))
	}
	if got := s.Mask("the-setting token-000 token-001"); got != "[KEY] token-000 [TOKEN]" {
		t.Errorf("got %s", got)
	}
}

func BenchmarkMask(b *testing.B) {
	s, text := setOf("sk-live-0123456789abcdefghijklmn"), strings.Repeat("The quick brown fox jumps over the lazy dog, and sleeps. ", 2000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		s.Mask(text)
	}
}
