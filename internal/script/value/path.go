package value

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// A pathError is an error inside a value, with the way to it.
type pathError struct {
	steps []string // innermost first
	err   error
}

func (e *pathError) Unwrap() error { return e.err }

func (e *pathError) Error() string {
	const shown = 12
	steps := slices.Clone(e.steps[max(0, len(e.steps)-shown):])
	slices.Reverse(steps)
	path := strings.TrimPrefix(strings.Join(steps, ""), ".")
	if len(e.steps) > shown {
		path += "…"
	}
	return path + ": " + e.err.Error()
}

func at(err error, step string) error {
	if e, ok := err.(*pathError); ok {
		e.steps = append(e.steps, step)
		return e
	}
	return &pathError{[]string{step}, err}
}

// AtIndex says that err is about item i of a list, counted as the source counts.
func AtIndex(err error, i int) error { return at(err, "["+strconv.Itoa(i)+"]") }

// AtKey says that err is about the member key of a dict. On the outermost error
// it names the whole value: AtKey(err, "result") reads "result.rows[3]: ...".
func AtKey(err error, key string) error {
	const shown = 60
	odd := func(r rune) bool { return r != '_' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if key == "" || len(key) > shown || strings.ContainsFunc(key, odd) {
		return at(err, fmt.Sprintf("[%.*q]", shown, key))
	}
	return at(err, "."+key)
}

// A Trail holds the containers that a walk is inside, to refuse cycles and
// deep nesting. Its zero value is ready.
type Trail struct {
	open []any
}

// Enter notes that the walk goes into container, which is a pointer, or nil for
// one that cannot hold itself. Leave must follow unless the walk fails.
func (t *Trail) Enter(container any) error {
	if container != nil && slices.Contains(t.open, container) {
		return errors.New("a cycle: this value contains itself")
	}
	if len(t.open) == limits.NestingDepth {
		return fmt.Errorf("nested deeper than %d levels", limits.NestingDepth)
	}
	t.open = append(t.open, container)
	return nil
}

// Leave undoes the last Enter.
func (t *Trail) Leave() { t.open = t.open[:len(t.open)-1] }
