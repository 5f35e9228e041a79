package console

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"unicode"

	"golang.org/x/term"
)

// ErrInterrupted is the error of a line that Ctrl-C has ended.
var ErrInterrupted = errors.New("interrupted")

// An Editor reads lines from the terminal, with editing, a history and completion.
type Editor struct {
	terminal *term.Terminal
	keys     *keys
	reading  atomic.Bool
	cooked   *term.State
}

// NewEditor returns an Editor that reads stdin through in. complete returns the
// names that the last part of a dotted name can become.
func NewEditor(in io.Reader, complete func(start string) []string) (*Editor, error) {
	cooked, err := term.GetState(int(os.Stdin.Fd()))
	if err != nil {
		return nil, err
	}
	e := &Editor{keys: &keys{in: in}, cooked: cooked}
	e.terminal = term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{e.keys, os.Stdout}, "")
	e.terminal.AutoCompleteCallback = func(line string, at int, key rune) (string, int, bool) {
		if key != '\t' {
			return "", 0, false
		}
		added := e.completion(line[:at], complete)
		return line[:at] + added + line[at:], at + len(added), true
	}
	return e, nil
}

// completion returns what Tab adds to the text before the cursor.
func (e *Editor) completion(before string, complete func(string) []string) string {
	inName := func(r rune) bool { return r == '_' || r == '.' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	start := before[len(strings.TrimRightFunc(before, inName)):]
	if start == "" {
		return "    "
	}
	names := complete(start)
	if len(names) == 0 {
		return ""
	}
	common := []rune(names[0])
	for _, name := range names {
		for !strings.HasPrefix(name, string(common)) {
			common = common[:len(common)-1]
		}
	}
	added := strings.TrimPrefix(string(common), start[strings.LastIndex(start, ".")+1:])
	if added == "" && len(names) > 1 {
		_, _ = io.WriteString(e, OneLine(strings.Join(names, " "))+"\n") // the next read fails too
	}
	return added
}

// ReadLine returns io.EOF for Ctrl-D. Between its calls the terminal is as usual.
func (e *Editor) ReadLine(prompt string) (string, error) {
	if _, err := term.MakeRaw(int(os.Stdin.Fd())); err != nil {
		return "", err
	}
	defer e.Restore()
	e.reading.Store(true)
	e.terminal.SetPrompt(prompt)
	_ = e.terminal.SetSize(Width(os.Stdout), 0) // the read fails too
	line, err := e.terminal.ReadLine()
	if e.keys.interrupted {
		e.keys.interrupted = false
		return "", ErrInterrupted
	}
	return line, err
}

// Restore leaves the terminal as it was, even while ReadLine waits.
func (e *Editor) Restore() {
	e.reading.Store(false)
	_ = term.Restore(int(os.Stdin.Fd()), e.cooked) // there is no other way to try
}

// Write puts whole lines above the one that is being typed.
func (e *Editor) Write(lines []byte) (int, error) {
	if e.reading.Load() {
		return e.terminal.Write(lines)
	}
	return os.Stderr.Write(lines)
}

// keys has Ctrl-C give up the line, where package term would end the input.
type keys struct {
	in          io.Reader
	interrupted bool
}

func (k *keys) Read(p []byte) (int, error) {
	const ctrlC, eraseLine = "\x03", "\x05\x15\r"
	n, err := oneByte{k.in}.Read(p)
	if bytes.Equal(p[:n], []byte(ctrlC)) {
		k.interrupted, n = true, copy(p, eraseLine)
	}
	return n, err
}
