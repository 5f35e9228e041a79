package engine

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/mcpscript/mcpscript/engine/internal/script"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/content"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// A session answers the requests of a prompt.
type session struct {
	script.Session
	path string     // of the script, beside which libraries are looked for
	busy sync.Mutex // input that was interrupted may take a moment to stop
}

func (x *index) addSession(s *builtin.Script, main script.File, program script.Program) {
	if program.Session == nil {
		return
	}
	at := &session{Session: program.Session, path: main.Path}
	x.entries[key{method: backend.Evaluate}] = entry{script: s, run: at.answer}
	x.entries[key{method: backend.CompleteName}] = entry{script: s, run: at.answer}
}

func (s *session) answer(c *builtin.Call, _ content.Encoder) (outcome backend.Outcome, err error) {
	var input backend.Input
	if err := json.Unmarshal(c.Request.Arguments, &input); err != nil {
		return outcome, err
	}
	_ = c.Wait(func() error { s.busy.Lock(); return nil }) // a call that has been stopped fails below
	defer s.busy.Unlock()
	var reply backend.Evaluation
	if c.Request.Method == backend.CompleteName {
		reply.Names = s.complete(input.Text)
	} else if reply.Text, err = s.evaluate(c, input.Text); errors.Is(err, script.ErrUnfinished) {
		reply.Unfinished = true
	} else if err != nil {
		return failure(backend.Failed, err.Error()+deepTraceback(err)), nil
	}
	outcome.Result, err = json.Marshal(reply)
	return outcome, err
}

func (s *session) evaluate(c *builtin.Call, text string) (string, error) {
	shown, err := s.Evaluate(c, script.File{Name: "<input>", Path: s.path, Text: text})
	if shown = c.Script.Secrets.Mask(shown); len(shown) > limits.ReplValueBytes { // a cut would hide a secret from the mask
		shown = textfile.Prefix(shown, limits.ReplValueBytes) + "… (print it to see the rest)"
	}
	return shown, err
}

func (s *session) complete(start string) []string {
	path := strings.Split(start, ".")
	last := len(path) - 1
	names := slices.DeleteFunc(s.Names(path[:last]), func(name string) bool { return !strings.HasPrefix(name, path[last]) })
	slices.Sort(names)
	return slices.Compact(names)
}

func deepTraceback(err error) string {
	if inScript, ok := errors.AsType[*builtin.Error](err); ok && isDeep(inScript.Traceback) {
		return "\n" + strings.TrimRight(inScript.Traceback, "\n")
	}
	return ""
}
