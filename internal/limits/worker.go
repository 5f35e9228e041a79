package limits

import "time"

const (
	// CallTimeout is how long a call may run, unless its tool has a `timeout=`,
	// and how long the scripts may take to load. Past it the call or the load
	// fails. Flag: --timeout.
	CallTimeout = 60 * time.Second

	// WorkerMemoryBytes is the most memory that all workers may hold together.
	// Past it the one that has grown most is replaced and its calls fail. Decoded
	// arguments may take half of it. Flag: --max-memory.
	WorkerMemoryBytes = 1 << 30

	// WorkerStackBytes is the largest stack of one call, or a quarter of the
	// memory limit if that is less. Past it the worker is replaced and its calls
	// fail with a recursion error.
	WorkerStackBytes = 256 << 20

	// StopWait is how much CPU time a call that was cancelled or timed out may take to stop.
	// Past it a new worker takes the new calls.
	StopWait = time.Second

	// FrozenWait is how long a worker may take to confirm that it has heard of a
	// cancellation or a timeout. Past it a new worker takes the new calls.
	FrozenWait = 30 * time.Second

	// GivenUpWait is how much CPU time work that cannot be interrupted, such as a parser's,
	// may take after its call has stopped. Past it a new worker takes the new calls.
	GivenUpWait = 30 * time.Second

	// GivenUpWork is how many such uninterruptible jobs may outlive their calls at once. Past
	// it a new worker takes the new calls.
	GivenUpWork = 8

	// StuckWorkers is how many replaced workers may hold a call that will not stop,
	// while their other calls finish. Past it the next one stays in service until
	// there is room, or until it has no other call.
	StuckWorkers = 4

	// RestartDelay is the longest pause before a worker that keeps dying is
	// started again. Calls wait meanwhile.
	RestartDelay = time.Second

	// RestartWait is how long a call may wait for a worker before its timeout
	// starts to run. A call that times out while waiting fails without having run.
	RestartWait = 1500 * time.Millisecond

	// OldWorkers is how many replaced workers may still be finishing calls. Past it
	// a reload waits until one has ended.
	OldWorkers = 32

	// ReportBytes is the longest error, log or progress message that a script
	// can send to the client. A longer one is cut.
	ReportBytes = 1 << 20

	// ReportWindowBytes is how much progress and log text a call sends between two checks of
	// whether its client keeps up. If it does not, the call waits.
	ReportWindowBytes = 128 << 10

	// QuotedValueBytes is the longest string that is read as the number, list or
	// dict that a parameter wants. A longer one is a wrong argument.
	QuotedValueBytes = 1 << 20

	// StderrQueueBytes is how much text may wait for the host to read stderr.
	// Past it lines are dropped, and a later line says how many.
	StderrQueueBytes = 4 << 20

	// StderrFlushWait is how long the server waits at exit for the host to read
	// the rest of stderr. Past it the rest is dropped.
	StderrFlushWait = 500 * time.Millisecond
)
