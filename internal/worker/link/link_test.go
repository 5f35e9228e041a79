package link

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcpscript/mcpscript/internal/backend"
)

func pipe(t *testing.T) (*os.File, *Writer) {
	read, write, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	w := NewWriter(write)
	t.Cleanup(func() {
		_ = read.Close()
		w.Finish()
		_ = write.Close()
	})
	return read, w
}

// sameJSON treats empty and nil slices alike, as the link does.
func sameJSON(t *rapid.T, got, want any) {
	t.Helper()
	plain := strings.NewReplacer(`:""`, `:null`, `:[]`, `:null`)
	g, _ := json.Marshal(got)
	w, _ := json.Marshal(want)
	if plain.Replace(string(g)) != plain.Replace(string(w)) {
		t.Fatalf("got %s, want %s", g, w)
	}
}

// The values are made by reflection, so a field that the link forgets fails here.
func TestEveryFieldCrosses(t *testing.T) {
	read, w := pipe(t)
	r := NewReader(read)
	rapid.Check(t, func(t *rapid.T) {
		id := rapid.Uint64().Draw(t, "id")
		cross := func(m Message) Frame {
			w.Send(m)
			f, err := r.Next()
			if err != nil || f.Call != id {
				t.Fatalf("got call %d, %v", f.Call, err)
			}
			return f
		}
		request := rapid.Make[backend.Request]().Draw(t, "request")
		sameJSON(t, cross(EncodeRequest(id, &request)).Request(), request)
		outcome := rapid.Make[backend.Outcome]().Draw(t, "outcome")
		if outcome.Failure != nil {
			outcome = backend.Outcome{Failure: outcome.Failure}
		}
		sameJSON(t, cross(EncodeOutcome(id, outcome)).Outcome(), outcome)
		progress := rapid.Make[backend.Progress]().Draw(t, "progress")
		sameJSON(t, cross(EncodeProgress(id, progress)).Progress(), progress)
		questions := rapid.SliceOf(rapid.Make[backend.Question]()).Draw(t, "questions")
		sameJSON(t, cross(EncodeQuestions(id, questions)).Questions(), questions)
		answers := rapid.SliceOf(rapid.Make[backend.Answer]()).Draw(t, "answers")
		sameJSON(t, cross(EncodeAnswers(id, answers)).Answers(), answers)
	})
}

func TestKeptFramesOfEverySizeArriveWholeAndInOrder(t *testing.T) {
	read, w := pipe(t)
	var sent [][]byte
	for _, edge := range []int{copySize, bufferSize, 3 << 20} {
		for size := edge - headerSize - 4; size < edge+4; size += 1 + edge>>18 {
			for _, result := range [][]byte{bytes.Repeat([]byte{byte(size)}, size), {1}} {
				w.Send(EncodeOutcome(0, backend.Outcome{Result: result}))
				sent = append(sent, result)
			}
		}
	}
	r := NewReader(read)
	var got [][]byte
	for range sent {
		f, err := r.Next()
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, f.Keep().Outcome().Result)
	}
	if !reflect.DeepEqual(got, sent) {
		t.Error("the frames changed on their way")
	}
}

func TestSentAndDeliveredFramesKeepEachSendersOrder(t *testing.T) {
	const senders, each = 4, 300
	read, w := pipe(t)
	result := func(n int) []byte { return bytes.Repeat([]byte{byte(n)}, 1+n*n*n%(2*bufferSize)) }
	for sender := range senders {
		go func() {
			for n := range each {
				if m := EncodeOutcome(uint64(sender), backend.Outcome{Result: result(n)}); (n+sender)%3 == 0 {
					w.Send(m)
				} else {
					w.Deliver(m)
				}
				runtime.Gosched()
			}
		}()
	}
	r := NewReader(read)
	var seen [senders]int
	for range senders * each {
		f, err := r.Next()
		if err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(f.Outcome().Result, result(seen[f.Call])) {
			t.Fatalf("frame %d of sender %d is not the one sent", seen[f.Call], f.Call)
		}
		seen[f.Call]++
	}
}

func TestFinishSaysWhatWasNeverRead(t *testing.T) {
	read, w := pipe(t)
	w.Send(Signal(Cancel, 1))
	if _, err := NewReader(read).Next(); err != nil {
		t.Fatal(err)
	}
	second := w.Send(EncodeOutcome(2, backend.Outcome{Result: make([]byte, 8<<20)}))
	third := w.Send(Signal(Cancel, 3))
	_ = read.Close()
	from := w.Finish()
	if from < second || from > third || runtime.GOOS == "linux" && from != second {
		t.Errorf("unread from %d; the messages start at %d and %d", from, second, third)
	}
}

func TestSchemasCrossAsWritten(t *testing.T) {
	const schema = `{"b":"<&>","a":12345678901234567890}`
	m, err := EncodeReport(Loaded, Report{Catalog: &backend.Catalog{Tools: []backend.Tool{{InputSchema: []byte(schema)}}}})
	if err != nil {
		t.Fatal(err)
	}
	report, err := Frame{body: append(m.head[headerSize:], m.tail...)}.Report()
	if err != nil || string(report.Catalog.Tools[0].InputSchema) != schema {
		t.Errorf("got %+v, %v", report.Catalog, err)
	}
}
