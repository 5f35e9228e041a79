// Command floor is the physical limit of a Go stdio server: it copies each request back
// inside a result, and parses nothing but the position of the id.
package main

import (
	"bufio"
	"bytes"
	"os"
)

func main() {
	in, out := bufio.NewReaderSize(os.Stdin, 32<<20), bufio.NewWriterSize(os.Stdout, 1<<16)
	for {
		line, err := in.ReadSlice('\n')
		if err != nil {
			return
		}
		_, rest, ok := bytes.Cut(line[:min(len(line), 40)], []byte(`"id":`))
		if ok {
			id, _, _ := bytes.Cut(rest, []byte(","))
			_, _ = out.WriteString(`{"jsonrpc":"2.0","id":`)
			_, _ = out.Write(id)
			_, _ = out.WriteString(`,"result":`)
			_, _ = out.Write(line[:len(line)-1])
			_, _ = out.WriteString("}\n")
		}
		if in.Buffered() == 0 {
			_ = out.Flush()
		}
	}
}
