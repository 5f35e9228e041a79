package rawjson

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpscript/mcpscript/internal/limits"
)

var seeds = []string{
	`"\n a long \"one\", with \\\\ in it \\\" and \t\r\n, then \u00e9 and \/ more \\"`,
	`{"a":[1,-2.5e+3,true,false,null],"b":{"c":"d"}}`, ` [ ] `, `{}`, `-0`, `0.1E9`, `01`, `1.`, `[1,]`, `{"a":1,}`,
	`"plain text that is longer than a word"`, `"\"\\\/\b\f\n\r\t\u00e9\ud83d\ude00"`, `"\ud83d"`, `"\ude00\ud83d\u0041"`,
	`"é€😀 and more text` + "\u2028" + `"`, "\"\xff\"", "\"a\x01\"", `"\x"`, `"\u12"`, "\x00", "",
}

// agree holds the scanner to the library that it replaces.
func agree(t *testing.T, data []byte) {
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > limits.NestingDepth {
		return
	}
	// AllowInvalidUTF8 admits lone surrogates, as we do; raw bad bytes we refuse.
	want := utf8.Valid(data) && jsontext.Value(data).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if err := Check(data); (err == nil) != want {
		t.Fatalf("Check(%q) = %v, but the library says valid=%v", data, err, want)
	}
	if s := Scan(data); want && s.Peek() == '"' {
		if body := bytes.TrimSpace(data)[1:]; StringLength(body) != len(body)-1 {
			t.Fatalf("StringLength(%q) = %d", body, StringLength(body))
		}
		unquoted, _ := jsontext.AppendUnquote(nil, bytes.TrimSpace(data)) // it reports lone surrogates, and replaces them
		if got, err := s.String(); err != nil || got != string(unquoted) {
			t.Fatalf("String(%q) = %q, %v; want %q", data, got, err, unquoted)
		}
	}
	end := 0
	for ; end < len(data) && data[end] != '"'; end++ {
		if data[end] == '\\' {
			end++
		}
	}
	if got := StringLength(data); got != min(end, len(data)) {
		t.Fatalf("StringLength(%q) = %d, want %d", data, got, end)
	}
	quoted, _ := jsontext.AppendQuote(nil, data) // it reports bad bytes, and replaces them
	wantQuoted := strings.NewReplacer("\u2028", `\u2028`, "\u2029", `\u2029`).Replace(string(quoted))
	if got := AppendBytes(nil, data); string(got) != wantQuoted {
		t.Fatalf("AppendBytes(%q) = %s, want %s", data, got, wantQuoted)
	}
	if got := AppendString(make([]byte, 1, 40), string(data))[1:]; string(got) != wantQuoted {
		t.Fatalf("AppendString(%q) = %s, want %s", data, got, wantQuoted)
	}
	compact := []byte(strings.Repeat(wantQuoted, 1+len(data)%8))
	if twice, _ := jsontext.AppendQuote(nil, compact); !bytes.Equal(AppendQuoted(nil, compact), twice) {
		t.Fatalf("AppendQuoted(%s) = %s, want %s", compact, AppendQuoted(nil, compact), twice)
	}
}

func FuzzAgainstLibrary(f *testing.F) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(agree)
}

func TestMutationsAgainstLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		data := []byte(seeds[random.IntN(len(seeds))])
		for range random.IntN(3) {
			other := seeds[random.IntN(len(seeds))]
			from := random.IntN(len(other) + 1)
			piece := other[from:min(len(other), from+random.IntN(12))]
			at := random.IntN(len(data) + 1)
			data = []byte(string(data[:at]) + piece + string(data[min(len(data), at+random.IntN(2)):]))
		}
		agree(t, data)
	}
}

func TestEveryByteAtEveryPlaceInAWord(t *testing.T) {
	for b := range 256 {
		for at := range 17 {
			agree(t, []byte(`"`+strings.Repeat("!", at)+string([]byte{byte(b)})+`#]n#]n#]n"`))
			for _, escaper := range []string{"", `\`} {
				agree(t, []byte(`"\n`+strings.Repeat("!", at)+escaper+string([]byte{byte(b)})+`#]n#]n#]n"`))
			}
		}
	}
}

// A long string is decoded while it is checked, and must read as a short one does.
func TestLongStringsReadLikeShortOnes(t *testing.T) {
	const line, decoded = `a \"line\"\n`, "a \"line\"\n"
	for _, seed := range seeds {
		for shift := range 9 {
			for _, after := range []string{"", strings.Repeat(" ", 100_000)} {
				end, pad := strings.TrimPrefix(seed, `"`)+after, strings.Repeat("!", shift)
				short, long := Scan([]byte(`"`+end)), Scan([]byte(`"`+strings.Repeat(line, 2000)+pad+end))
				short.metLongString = true
				want, wantErr := short.String()
				got, err := long.String()
				if !long.metLongString || (err == nil) != (wantErr == nil) || long.pos-short.pos != 2000*len(line)+shift ||
					err == nil && got != strings.Repeat(decoded, 2000)+pad+want {
					t.Fatalf("a long string that ends in %q, %d bytes on: %v, want %v", seed, shift, err, wantErr)
				}
			}
		}
	}
}

// Text that is mostly escapes outgrows its buffer in the middle of a word.
func TestDenseEscapesAgainstLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{`\"`, `\\`, `\n`, `\n`, `\u0001`, `\ud83d\ude00`, "a", "]", "é", "six by"}
	for range 5_000 {
		var body string
		for range random.IntN(80) {
			body += pieces[random.IntN(len(pieces))]
		}
		quoted := []byte(`"` + body + `"`)
		agree(t, quoted)
		text, _ := jsontext.AppendUnquote(nil, quoted)
		agree(t, text)
	}
}

func TestNestingLimit(t *testing.T) {
	nested := func(n int) []byte { return []byte(strings.Repeat("[", n) + strings.Repeat("]", n)) }
	if err := Check(nested(limits.NestingDepth)); err != nil {
		t.Error(err)
	}
	if err := Check(nested(limits.NestingDepth + 1)); err == nil || !strings.Contains(err.Error(), "nesting") {
		t.Errorf("got %v, want a nesting error", err)
	}
}

func BenchmarkStrings(b *testing.B) {
	for name, unit := range map[string]string{"prose": "a line of \"text\", 32 bytes ok\n", "json": `{"id":12,"name":"item 12","tags":["a","b"]},`, "cjk": "日本語のテキスト。"} {
		text := strings.Repeat(unit, 1<<20/len(unit))
		quoted, room := AppendString(nil, text), make([]byte, 0, 4<<20)
		for job, run := range map[string]func(){
			"check":  func() { _ = Check(quoted) },
			"decode": func() { s := Scan(quoted); _, _ = s.String() },
			"twice":  func() { _ = AppendQuoted(room, quoted) },
			"encode": func() { quoted = AppendString(quoted[:0], text) },
		} {
			b.Run(name+"/"+job, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					run()
				}
			})
		}
	}
}
