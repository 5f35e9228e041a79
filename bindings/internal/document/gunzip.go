package document

import (
	"bufio"
	"compress/gzip"
	"io"
)

// Gunzip returns the members of gzip data, unpacked. Zeros may pad the last, as
// they do after tar has written to a pipe or a log's space was set aside.
func Gunzip(packed *bufio.Reader) (io.Reader, error) {
	g := &gunzipper{packed: packed}
	return g, g.nextMember()
}

type gunzipper struct {
	packed *bufio.Reader
	member gzip.Reader
	err    error
}

func (g *gunzipper) Read(p []byte) (n int, _ error) {
	for n == 0 && g.err == nil && len(p) > 0 {
		if n, g.err = g.member.Read(p); g.err == io.EOF {
			g.err = g.nextMember()
		}
	}
	if n > 0 {
		return n, nil
	}
	return 0, g.err
}

func (g *gunzipper) nextMember() error {
	for {
		next, err := g.packed.Peek(1)
		if err != nil {
			return err
		}
		if next[0] != 0 {
			break
		}
		_, _ = g.packed.Discard(1) // it has been peeked at
	}
	err := g.member.Reset(g.packed)
	g.member.Multistream(false)
	return err
}
