package scripttest

import (
	"encoding/json"
	"fmt"
	"sync"

	"github.com/mcpscript/mcpscript/internal/backend"
)

// answers are what a test has prepared for the server's questions.
type answers struct {
	mu     sync.Mutex
	queued map[string][]json.RawMessage
}

type preparedAnswer struct {
	Method string
	Result json.RawMessage
}

func (a *answers) add(p preparedAnswer) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.queued == nil {
		a.queued = map[string][]json.RawMessage{}
	}
	a.queued[p.Method] = append(a.queued[p.Method], p.Result)
	return nil
}

func (a *answers) next(method string) (json.RawMessage, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	queue := a.queued[method]
	switch {
	case method == backend.ListRoots && len(queue) == 0:
		return json.RawMessage(`{"roots":[]}`), nil
	case method == backend.ListRoots:
		return queue[len(queue)-1], nil
	case len(queue) == 0:
		return nil, fmt.Errorf("the test has no answer for %s; queue one with test.on_elicit or test.on_sample", method)
	}
	a.queued[method] = queue[1:]
	return queue[0], nil
}
