package stdio

import (
	"errors"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

const tooLong = "(too long)"

func readAll(t *testing.T, in io.Reader, limit int) []string {
	t.Helper()
	var owned [][]byte
	for r := NewReader(in, limit); ; {
		line, err := r.Next()
		if errors.Is(err, ErrTooLong) {
			line = []byte(tooLong)
		} else if err != nil {
			break
		}
		owned = append(owned, line)
	}
	// Converting only now shows that later reads left earlier lines alone.
	var lines []string
	for _, line := range owned {
		lines = append(lines, string(line))
	}
	return lines
}

// model is the plain statement of what a Reader does.
func model(input string, limit int) (lines []string) {
	for line := range strings.SplitSeq(input, "\n") {
		line = strings.TrimSuffix(strings.TrimPrefix(line, byteOrderMark), "\r")
		if len(line) > limit {
			lines = append(lines, tooLong)
		} else if strings.Trim(line, " \t\r") != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

type choppedReader struct {
	in   io.Reader
	rng  *rand.Rand
	most int
}

func (c choppedReader) Read(p []byte) (int, error) {
	return c.in.Read(p[:min(len(p), 1+c.rng.IntN(c.most))])
}

func TestFraming(t *testing.T) {
	for name, c := range map[string]struct {
		input string
		want  []string
	}{
		"CRLF":              {"a\r\nb\r\n", []string{"a", "b"}},
		"blank lines":       {"\n\r\n \t\na\n\n", []string{"a"}},
		"byte order mark":   {byteOrderMark + "a\n", []string{"a"}},
		"no last newline":   {"a\nb", []string{"a", "b"}},
		"split character":   {"é😀\n", []string{"é😀"}},
		"at the limit":      {byteOrderMark + "12345678\r\n", []string{"12345678"}},
		"past the limit":    {"123456789\nnext\n", []string{tooLong, "next"}},
		"far past, and EOF": {"a\n" + strings.Repeat("x", 100), []string{"a", tooLong}},
		"nothing":           {"", nil},
	} {
		for _, wrap := range []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.DataErrReader, iotest.HalfReader} {
			if got := readAll(t, wrap(strings.NewReader(c.input)), 8); !slices.Equal(got, c.want) {
				t.Errorf("%s: got %q, want %q", name, got, c.want)
			}
		}
	}
}

func TestLongLinesMatchTheModel(t *testing.T) {
	const limit = keptSize + readSize
	rng := rand.New(rand.NewPCG(1, 2))
	sizes := []int{0, 1, 100, readSize - 1, readSize, 3 * readSize, keptSize, limit, limit + 1, limit + 3*readSize}
	for round := range 6 {
		var input strings.Builder
		for i := range 8 {
			input.WriteString(strings.Repeat(string(rune('a'+i)), sizes[rng.IntN(len(sizes))]) + "\n")
		}
		in := choppedReader{strings.NewReader(input.String()), rng, 1 << (14 + 2*round)}
		if !slices.Equal(readAll(t, in, limit), model(input.String(), limit)) {
			t.Errorf("round %d differs from the model", round)
		}
	}
}

func TestRandomInputMatchesTheModel(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"\n", "\r", "\r\n", " ", "a", "é", "{}", "0123456789", byteOrderMark}
	for range 1000 {
		var input strings.Builder
		for range rng.IntN(30) {
			input.WriteString(pieces[rng.IntN(len(pieces))])
		}
		checkAgainstModel(t, input.String(), rng.Uint64())
	}
}

func FuzzReader(f *testing.F) {
	f.Add(byteOrderMark+"a\r\n\n0123456789abcdef\nb", uint64(1))
	f.Fuzz(checkAgainstModel)
}

func checkAgainstModel(t *testing.T, input string, seed uint64) {
	in := choppedReader{strings.NewReader(input), rand.New(rand.NewPCG(seed, 0)), 7}
	if got, want := readAll(t, in, 12), model(input, 12); !slices.Equal(got, want) {
		t.Fatalf("%q: got %q, want %q", input, got, want)
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

func TestOverlongLineIsDiscardedAsItArrives(t *testing.T) {
	const length, limit = 256 << 20, 1 << 20
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got := readAll(t, io.MultiReader(io.LimitReader(endless{}, length), strings.NewReader("\nnext")), limit)
	runtime.ReadMemStats(&after)
	if !slices.Equal(got, []string{tooLong, "next"}) {
		t.Errorf("got %.20q", got)
	}
	if used := after.TotalAlloc - before.TotalAlloc; used > 4*limit {
		t.Errorf("allocated %d bytes for a limit of %d", used, limit)
	}
}
