package store

import (
	"math"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Stores on disk hold this text, so it changes only with formatVersion.
const sample = "{s1;z[ntfei-7;i18446744073709551616;d1.5;d-Inf;]s0;b2;\x00;s2;é{}}"

func TestTheEncodingIsStable(t *testing.T) {
	got, err := encode(value.Dict{
		value.F("z", value.List{
			value.Null{}, value.Bool(true), value.Bool(false), value.Empty{},
			value.Int(-7), value.BigInt("18446744073709551616"), value.Float(1.5), value.Float(math.Inf(-1)),
		}),
		value.F("", value.Bytes("\x00;")), value.F("é", value.Dict{}),
	})
	if err != nil || got != sample {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestDamageIsRefused(t *testing.T) {
	damaged := []string{sample + "n", "s-1;", "i1x;", "i99999999999999999999x;", "{i1;n}", "x1;a", strings.Repeat("[", 1<<20)}
	for n := range len(sample) {
		damaged = append(damaged, sample[:n])
	}
	for _, data := range damaged {
		if v, err := decode(data); err == nil {
			t.Errorf("%.80q was read as %v", data, v)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, data string) {
		v, err := decode(data)
		if err != nil {
			return
		}
		first, _ := encode(v)
		if v, err = decode(string(first)); err != nil {
			t.Fatalf("%q cannot be read back", first)
		}
		if second, _ := encode(v); second != first {
			t.Errorf("%q became %q", first, second)
		}
	})
}
