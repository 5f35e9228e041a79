package limits

import "time"

const (
	// TaskTime is how long a task may take, waits for answers included, unless its
	// tool has a `timeout=`. Past it the task is stopped, and its result is an error.
	TaskTime = 24 * time.Hour

	// TaskResultLife is how long a task is kept after the latest time at which it
	// could end. Past it the task is not found.
	TaskResultLife = 24 * time.Hour

	// RunningTasks is the number of tasks that one server runs at once. A further
	// one is refused.
	RunningTasks = 4096

	// RunningTaskBytes is the size of the requests of all running tasks. An identified caller
	// may use one share of it, as of the limits on HTTP. Past it a new task is refused.
	RunningTaskBytes = 128 << 20

	// CallerTasks is the number of tasks, running or ended, that one caller has.
	// Past it the oldest whose outcome has been read is forgotten. If there is
	// none, a new task is refused.
	CallerTasks = 1000

	// CallerTaskBytes is the size of one caller's tasks and their results. Past it
	// the oldest whose outcome has been read is forgotten. If there is none, a new
	// task is refused, and a new result is replaced by an error.
	CallerTaskBytes = 64 << 20

	// MemoryTaskBytes is the size of all callers' tasks when there is no `--task-store`. Past
	// it the same happens as when one caller's tasks are too large.
	MemoryTaskBytes = 256 << 20

	// TaskStatusBytes is the longest status message of a task. A longer one is cut.
	TaskStatusBytes = 1 << 10

	// TaskQuestionBytes is the size of one round of a task's questions, and of
	// their answers. Larger ones are refused.
	TaskQuestionBytes = 4 << 20

	// TaskLease is how long a server may go without reaching the task store. Past
	// it other servers take it for dead, and its tasks end as failed.
	TaskLease = 15 * time.Second

	// TaskStoreWait is how long one use of the task store may take. Past it the
	// request fails, and a running task tries again.
	TaskStoreWait = 10 * time.Second
)
