package value

import (
	"errors"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestJSONEncodesBackTheSame(t *testing.T) {
	for _, text := range []string{
		`{"z":1,"a":[],"m":{},"n":null,"t":true}`,
		`[9007199254740993,-9223372036854775808,123456789012345678901234567890]`,
		`[1.0,0.5,1e+21,1e-07,-2.25]`,
		`"é\n\"\u2028"`,
	} {
		plain, err := Plain(JSON(text))
		if err != nil {
			t.Fatal(err)
		}
		for _, v := range []Value{JSON(text), plain} {
			if got, err := AppendJSON(nil, v); err != nil || string(got) != text {
				t.Errorf("%T: got %s, %v; want %s", v, got, err, text)
			}
		}
	}
}

func TestShortDecimalsAreWrittenAsStrconvWrites(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		f := float64(random.Int64N(1e16)>>random.IntN(50)+1) / math.Pow10(random.IntN(5))
		for _, f := range []float64{f, -f, math.Nextafter(f, 0)} {
			want := strconv.FormatFloat(f, 'f', -1, 64)
			if !strings.Contains(want, ".") {
				want += ".0"
			}
			if got, err := AppendJSON(nil, Float(f)); err != nil || string(got) != want {
				t.Fatalf("got %s, %v; want %s", got, err, want)
			}
		}
	}
}

func TestRepeatedKeyKeepsTheLastValue(t *testing.T) {
	for _, filler := range []int{0, 40} {
		text := `{"a":1,"b":2` + strings.Repeat(`,"c":0`, filler) + `,"a":3}`
		plain, _ := Plain(JSON(text))
		if d := plain.(Dict); d.Get("a") != Int(3) || d[0].Key != "a" || len(d) != 2+min(filler, 1) {
			t.Errorf("%s gave %v", text, d)
		}
	}
}

func TestIndent(t *testing.T) {
	got, _ := Format{Indent: "  "}.Append(nil, JSON(`{"a":[1,{}],"b":[]}`))
	if want := "{\n  \"a\": [\n    1,\n    {}\n  ],\n  \"b\": []\n}"; string(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestErrorsGiveThePath(t *testing.T) {
	_, err := AppendJSON(nil, Dict{F("rows", List{Null{}, Dict{F("a b", Float(math.NaN()))}})})
	if got, want := AtKey(err, "result").Error(), `result.rows[1]["a b"]: NaN cannot be written as JSON`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if _, err := Plain(JSON(`{"n":1e999}`)); err == nil || err.Error() != "n: the number 1e999 is out of range" {
		t.Errorf("got %v", err)
	}
}

func TestRepeatedPartsStopAtTheSizeLimit(t *testing.T) {
	var v Value = List{}
	for range 100 {
		v = List{v, v}
	}
	if _, err := (Format{MaxBytes: 1 << 16}).Append(nil, v); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestTrailTellsCyclesFromSharing(t *testing.T) {
	var trail Trail
	part := new(int)
	for range 2 {
		if err := trail.Enter(part); err != nil {
			t.Fatal(err)
		}
		if err := trail.Enter(part); err == nil {
			t.Fatal("no error for a cycle")
		}
		trail.Leave()
	}
}
