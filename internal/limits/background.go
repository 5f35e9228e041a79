package limits

import "time"

const (
	// Processes is how many programs of exec.start one served file has running. One more is an
	// error. The same number of ended ones stay available to exec.find.
	Processes = 64

	// ProcessUnreadBytes is how much unread output a program of exec.start keeps.
	// Past it the older half is dropped, and the next read says so.
	ProcessUnreadBytes = 2 << 20

	// ProcessStopWait is how long a program has to end after stop has asked it to.
	// Past it the program is killed.
	ProcessStopWait = 2 * time.Second

	// Timers is how many times one served file may call mcp.every and fs.watch. One
	// more is an error.
	Timers = 100

	// ShortestTimer is the shortest period of mcp.every. A shorter one is an error.
	ShortestTimer = 10 * time.Millisecond

	// WatchPeriod is how often fs.watch looks. A change is reported once a further
	// look finds no more, or after four.
	WatchPeriod = 500 * time.Millisecond

	// WatchEntriesPerPeriod is the largest number of files and folders that an idle fs.watch
	// looks at in each period. A larger folder is looked at less often.
	WatchEntriesPerPeriod = 1000

	// WatchEntries is the most files and folders that one fs.watch covers. More is
	// an error.
	WatchEntries = 20_000
)
