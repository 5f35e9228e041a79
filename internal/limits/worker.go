package limits

import "time"

const (
	// CallTimeout is how long a call may run, unless its tool has a `timeout=`,
	// and how long the scripts may take to load. Past it the call or the load
	// fails. Flag: --timeout.
	CallTimeout = 60 * time.Second

	// WorkerMemoryBytes is the most memory that the scripts may hold together.
	// Past it the worker is replaced and its calls fail. Flag: --max-memory.
	WorkerMemoryBytes = 1 << 30

	// WorkerStackBytes is the largest stack of one call, or a quarter of the
	// memory limit if that is less. Past it the worker is replaced and its calls
	// fail with a recursion error.
	WorkerStackBytes = 256 << 20

	// StopWait is how long a call that was cancelled or timed out may take to
	// stop. Past it the worker is replaced.
	StopWait = 500 * time.Millisecond

	// RetireWait is how long the other calls of a worker may go on once one
	// would not stop. Past it they fail.
	RetireWait = time.Second

	// RestartDelay is the longest pause before a worker that keeps dying is
	// started again. Calls wait meanwhile.
	RestartDelay = time.Second

	// RestartWait is how long a call may wait for a worker before its timeout
	// starts to run. A call that times out while waiting fails without having run.
	RestartWait = 1500 * time.Millisecond

	// OldWorkers is how many earlier versions of the scripts may still be
	// finishing calls after reloads. Past it the calls of the oldest fail.
	OldWorkers = 32

	// ReportBytes is the longest error, log or progress message that a script
	// can send to the client. A longer one is cut.
	ReportBytes = 1 << 20

	// StderrQueueBytes is how much text may wait for the host to read stderr.
	// Past it lines are dropped, and a later line says how many.
	StderrQueueBytes = 4 << 20

	// StderrFlushWait is how long the server waits at exit for the host to read
	// the rest of stderr. Past it the rest is dropped.
	StderrFlushWait = 500 * time.Millisecond
)
