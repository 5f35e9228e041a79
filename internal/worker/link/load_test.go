package link

import (
	"bytes"
	"reflect"
	"slices"
	"testing"

	"github.com/mcpscript/mcpscript/internal/backend"
)

func TestASnapshotsFilesOutlastTheirFrame(t *testing.T) {
	for _, size := range []int{10, 3 * bufferSize} {
		sent := &backend.Snapshot{Served: []string{"a"}, Files: map[string][]byte{
			"a": []byte("one\ntwo"), "empty": {}, "binary": bytes.Repeat([]byte{0xff, '\n'}, size),
		}}
		first, err := EncodeReport(Loaded, Report{Snapshot: sent})
		if err != nil {
			t.Fatal(err)
		}
		filler := begin(Log, 0, 0).end(make([]byte, bufferSize))
		r := NewReader(bytes.NewReader(slices.Concat(first.head, first.tail, filler.head, filler.tail)))
		frame, _ := r.Next()
		got, err := frame.Report()
		if _, next := r.Next(); err != nil || next != nil || !reflect.DeepEqual(got.Snapshot, sent) {
			t.Errorf("with %d bytes, the snapshot changed on its way: %v, %v", size, err, next)
		}
	}
}
