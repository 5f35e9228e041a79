package parity

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/big"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpscript/mcpscript/internal/cli/port/bridge"
)

type object = map[string]any

// A number is a JSON number in one spelling, so that 3.0 is 3.
type number string

// A jsonText is text that holds JSON, whose spacing and order of keys are free.
type jsonText struct{ JSON any }

// answer returns the answer to request i, in a form that both servers share.
func (r report) answer(i int) any {
	e := r.exchange(i)
	if e.Result == nil {
		return object{"error": r.plain(e.Error)}
	}
	result, _ := r.parse(string(e.Result)).(object)
	// These say how the answer travels, and differ with the SDK.
	for _, name := range []string{"resultType", "ttlMs", "cacheScope"} {
		delete(result, name)
	}
	if completion, ok := result["completion"].(object); ok {
		return completion["values"]
	}
	return result
}

func (r report) parse(text string) (v any) {
	decoder := json.NewDecoder(bytes.NewReader([]byte(text)))
	decoder.UseNumber()
	_ = decoder.Decode(&v) // the caller has checked it
	return r.plain(v)
}

func (r report) plain(v any) any {
	switch v := v.(type) {
	case string:
		if r.Dir == "" {
			return v
		}
		return strings.NewReplacer(r.Dir, "$TEST_DIR", filepath.ToSlash(r.Dir), "$TEST_DIR").Replace(v)
	case json.Number:
		if exact, ok := new(big.Rat).SetString(string(v)); ok && exact.IsInt() {
			return number(exact.Num().String())
		}
		f, _ := v.Float64()
		return number(fmt.Sprint(f))
	case []any:
		for i, item := range v {
			v[i] = r.plain(item)
		}
	case object:
		text, isText := v["text"].(string)
		for name, member := range v {
			v[name] = r.plain(member)
		}
		if isBlock := v["type"] == "text" || v["uri"] != nil; isBlock && isText && json.Valid([]byte(text)) {
			v["text"] = jsonText{r.parse(text)}
		}
	}
	return v
}

// compare notes how one call went. again returns what the script says a second time.
func (f *finding) compare(call string, script, ported any, again func() any) {
	diff := cmp.Diff(script, ported)
	switch {
	case diff == "":
	case failAlike(script, ported):
		f.notes = append(f.notes, fmt.Sprintf("%s\nboth fail, in mcpscript's words and in Go's (-script +Go):\n%s", call, diff))
	case agreeWhereSteady(script, again(), ported):
		f.notes = append(f.notes, fmt.Sprintf("%s\nnot compared, since two runs of the script differ here too (-script +Go):\n%s", call, diff))
	default:
		f.diffs = append(f.diffs, fmt.Sprintf("%s\n(-script +Go):\n%s", call, diff))
		return
	}
	f.agreed++
}

// ownWords matches the errors that a script's author did not word: a fault at a
// line of the script, and a missing resource.
var ownWords = regexp.MustCompile(`^(error -?\d+: )?[^\n]*\.(star|lua):\d+|^error -32002: `)

// failAlike reports whether both answers are errors whose words need not match.
func failAlike(script, ported any) bool {
	want, wantFailed := errorText(script)
	got, gotFailed := errorText(ported)
	if !wantFailed || !gotFailed || strings.Contains(got, bridge.ErrNotWritten.Error()) || strings.HasPrefix(got, "panic: ") {
		return false
	}
	wantCode, wantMessage, _ := strings.Cut(want, ": ")
	gotCode, gotMessage, _ := strings.Cut(got, ": ")
	onlyCodesDiffer := strings.HasPrefix(wantCode, "error ") && strings.HasPrefix(gotCode, "error ") && wantMessage == gotMessage
	return onlyCodesDiffer || ownWords.MatchString(want) || strings.Contains(got, bridge.RefusalPrefix)
}

func errorText(answer any) (text string, failed bool) {
	result, _ := answer.(object)
	if blocks, _ := result["content"].([]any); result["isError"] == true && len(blocks) > 0 {
		block, _ := blocks[0].(object)
		text, _ = block["text"].(string)
		return text, true
	}
	text, failed = result["error"].(string)
	return text, failed
}

// agreeWhereSteady compares ported with two runs of the script. Where those
// differ, as times and random ids do, any value of the same type will do.
func agreeWhereSteady(first, second, ported any) bool {
	if reflect.TypeOf(first) != reflect.TypeOf(second) || reflect.DeepEqual(first, second) {
		return reflect.DeepEqual(first, ported)
	}
	if reflect.TypeOf(first) != reflect.TypeOf(ported) {
		return false
	}
	switch first := first.(type) {
	case jsonText:
		return agreeWhereSteady(first.JSON, second.(jsonText).JSON, ported.(jsonText).JSON)
	case object:
		second, ported := second.(object), ported.(object)
		for name, member := range first {
			if got, ok := ported[name]; !ok || !agreeWhereSteady(member, second[name], got) {
				return false
			}
		}
		return len(first) == len(ported)
	case []any:
		second, ported := second.([]any), ported.([]any)
		if len(first) != len(second) || len(first) != len(ported) {
			return reflect.DeepEqual(first, ported)
		}
		for i := range first {
			if !agreeWhereSteady(first[i], second[i], ported[i]) {
				return false
			}
		}
	case string:
		return textAgreesWhereSteady(first, second.(string), ported.(string))
	}
	return true
}

// textAgreesWhereSteady frees only the words that vary, not the text around them.
func textAgreesWhereSteady(first, second, ported string) bool {
	a, b, c := strings.Fields(first), strings.Fields(second), strings.Fields(ported)
	if len(a) != len(b) || len(a) != len(c) {
		return first == ported
	}
	for i := range a {
		if a[i] == b[i] && a[i] != c[i] {
			return false
		}
	}
	return true
}
