package limits

import "time"

// BusyFileWait is how long a change to a file is tried again on Windows, while
// another program holds the file open. Past it the change is an error.
const BusyFileWait = 2 * time.Second

// FileLineBytes is the longest line that `fs.lines` reads. A longer one is an error.
const FileLineBytes = 16 << 20
