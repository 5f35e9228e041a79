package builtin

import (
	"errors"
	"slices"
	"strconv"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A Refusal is the error of a question that the client did not answer.
type Refusal struct {
	Key, Reason string
}

func (r *Refusal) Error() string { return r.Reason }

var errAskedUnderLock = errors.New("a question cannot be asked inside a transaction or an update: " +
	"other calls would wait for as long as it went unanswered\nask first, and use the answer in fn")

// questions gathers what the branches of a call ask. A round goes out when no
// branch is running, so questions asked in parallel travel together.
type questions struct {
	running int
	waiting []*question
	count   int
	used    map[string]bool
}

type question struct {
	backend.Question
	from   *Call
	answer chan backend.Answer
}

// Ask puts a question to the client and waits for its result. key may be "".
func (c *Call) Ask(key, method string, params value.Value) (value.JSON, error) {
	if c.muted > 0 {
		return nil, errAskedUnderLock
	}
	encoded, err := value.AppendJSON(nil, params)
	if err != nil {
		return nil, err
	}
	q := &question{backend.Question{Key: key, Method: method, Params: encoded}, c, make(chan backend.Answer, 1)}
	var result value.JSON
	err = c.Wait(func() error {
		c.shared.mu.Lock()
		c.shared.questions.waiting = append(c.shared.questions.waiting, q)
		c.shared.mu.Unlock()
		c.idle()
		select {
		case answer := <-q.answer:
			if answer.Error != "" {
				return &Refusal{q.Key, answer.Error}
			}
			result = answer.Result
		case <-c.Done():
			c.shared.withdraw(q)
		}
		return nil
	})
	return result, err
}

// fork notes that one running branch becomes n.
func (s *shared) fork(n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.questions.running += n - 1
}

// withdraw takes back the question of a branch that was stopped.
func (s *shared) withdraw(q *question) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.Index(s.questions.waiting, q); i >= 0 {
		s.questions.waiting = slices.Delete(s.questions.waiting, i, i+1)
		s.questions.running++
	}
}

// idle notes that a branch has stopped running. The last one sends the round.
func (c *Call) idle() {
	round := c.shared.nextRound()
	if len(round) == 0 {
		return
	}
	asked := make([]backend.Question, len(round))
	for i, q := range round {
		asked[i] = q.Question
	}
	answers, err := c.Client.Ask(c.shared.ctx, asked)
	for i, q := range round {
		if err != nil {
			q.answer <- backend.Answer{Error: err.Error()}
		} else {
			q.answer <- answers[i]
		}
	}
}

func (s *shared) nextRound() []*question {
	s.mu.Lock()
	defer s.mu.Unlock()
	qs := &s.questions
	qs.running--
	// A stopped branch is about to withdraw its question and run on.
	if qs.running > 0 || slices.ContainsFunc(qs.waiting, func(q *question) bool { return q.from.Err() != nil }) {
		return nil
	}
	round := qs.waiting
	qs.waiting, qs.running = nil, len(round)
	// Keys must not depend on timing: the call may be run again with its answers.
	slices.SortFunc(round, func(a, b *question) int { return slices.Compare(a.from.branch, b.from.branch) })
	for _, q := range round {
		q.Key = qs.uniqueKey(q.Key)
	}
	return round
}

func (qs *questions) uniqueKey(wanted string) string {
	if qs.count++; wanted == "" {
		wanted = strconv.Itoa(qs.count)
	}
	key := wanted
	for n := 2; qs.used[key]; n++ {
		key = wanted + "-" + strconv.Itoa(n)
	}
	if qs.used == nil {
		qs.used = map[string]bool{}
	}
	qs.used[key] = true
	return key
}
