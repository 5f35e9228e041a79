package backend

// TaskMode is whether a tool's calls run as tasks, which outlive their requests.
type TaskMode string

// The modes. But for TaskRequired, a client that has no tasks gets an ordinary call.
const (
	NoTask         TaskMode = ""
	TaskOptional   TaskMode = "optional"
	TaskRequired   TaskMode = "required"
	TaskOnProgress TaskMode = "on_progress" // a call becomes a task at its first report
)
