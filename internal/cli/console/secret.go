package console

import (
	"context"
	"io"
	"os"

	"golang.org/x/term"
)

// Line asks for one line. It reports false at the end of input, or when ctx ends.
func (p Prompter) Line(ctx context.Context, prompt string) (string, bool) { return p.line(ctx, prompt) }

// Secret is Line without an echo, from the terminal on stdin.
func (p Prompter) Secret(ctx context.Context, prompt string) (string, bool) {
	stdin := int(os.Stdin.Fd())
	before, err := term.MakeRaw(stdin) // before the prompt, so that no quick paste is echoed
	if err != nil {
		return "", false
	}
	defer func() { _ = term.Restore(stdin, before) }() // there is no other way to try
	typed := make(chan string, 1)
	go func() {
		defer close(typed)
		screen := struct {
			io.Reader
			io.Writer
		}{oneByte{p.In}, p.Out}
		if text, err := term.NewTerminal(screen, "").ReadPassword(Printable(prompt)); err == nil {
			typed <- text
		}
	}()
	select {
	case text, ok := <-typed:
		return text, ok
	case <-ctx.Done():
		return "", false
	}
}

// oneByte keeps a reader from taking the answer to the next question.
type oneByte struct{ io.Reader }

func (r oneByte) Read(p []byte) (int, error) { return r.Reader.Read(p[:min(1, len(p))]) }
