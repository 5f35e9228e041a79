package limits

import "time"

// BusyFileWait is how long a change to a file is tried again on Windows, while
// another program holds the file open. Past it the change is an error.
const BusyFileWait = 2 * time.Second
