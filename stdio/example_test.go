package stdio_test

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/mcpscript/mcpscript/stdio"
)

// A line that is too long costs only itself.
func ExampleReader() {
	lines := stdio.NewReader(strings.NewReader("one\n"+strings.Repeat("x", 100)+"\ntwo\n"), 10)
	for {
		line, err := lines.Next()
		switch {
		case errors.Is(err, io.EOF):
			return
		case err != nil:
			fmt.Println(err)
		default:
			fmt.Println(string(line))
		}
	}
	// Output:
	// one
	// line too long
	// two
}

func ExampleWriter() {
	var out strings.Builder
	w := stdio.NewWriter(&out, nil)
	w.Send([]byte(`{"id":1}`))
	w.Send([]byte(`{"id":2}`))
	w.Close()
	<-w.Done()
	fmt.Print(out.String())
	// Output:
	// {"id":1}
	// {"id":2}
}
