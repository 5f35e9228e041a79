package worker

import "testing"

// A stream of quick calls puts the worker on one thread, unless the machine is too busy for one.
func TestASpinAfterManyQuickCallsHoldsUpNoOther(t *testing.T) {
	s := serveTools(t)
	before := s.worker()
	for range 600 {
		s.expect("ping", "pong")
	}
	spinner := s.running("spin")
	s.expect("ping", "pong")
	spinner.Cancel()
	s.until("the spin to end", func() bool { return len(before.calls) == 0 })
	if s.worker() != before {
		t.Errorf("the worker was replaced:\n%s", s.log)
	}
}
