package limits

import "time"

// TestStopWait is how long a server under test has to exit once its stdin is
// closed. Past it the server is killed.
const TestStopWait = 2 * time.Second

// TestStderrBytes is how much of a server's stderr a failed test shows. Earlier
// lines are dropped.
const TestStderrBytes = 16 << 10

// TestRounds is how often a server under test may ask for input in one request.
// Past it the test fails.
const TestRounds = 100

// TestNotes is how many progress reports or logs a test keeps of one call, and
// how many HTTP requests in all. Later ones are dropped.
const TestNotes = 10_000
