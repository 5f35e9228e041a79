package builtin

// inlineBytes is the most input for which work is over too soon to be worth a goroutine.
const inlineBytes = 4 << 10

// Compute runs work that cannot be stopped, such as a library's parser, on about size
// bytes of input. If the call is stopped first, Compute returns its error at once and the
// work finishes in the background. So work must have no effects, and must not touch the
// interpreter's values, c, or anything that the caller reuses.
//
// The call keeps its turn meanwhile. Work that can look at the context should do
// that too, since what was given up still takes a core and memory.
func Compute[T any](c *Call, size int, work func() (T, error)) (T, error) {
	if size <= inlineBytes {
		return work()
	}
	var (
		result, none T
		err          error
		panicked     any
	)
	if err := c.Err(); err != nil {
		return none, err
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer func() { panicked = recover() }()
		result, err = work()
	}()
	select {
	case <-ended:
	case <-c.Done():
		c.warden().GaveUp(ended)
		return none, c.Err()
	}
	if panicked != nil {
		panic(panicked)
	}
	return result, err
}
