package limits

// TestStderrBytes is how much of a server's stderr a failed test shows. Earlier
// lines are dropped.
const TestStderrBytes = 16 << 10

// TestNotes is how many progress reports or logs a test keeps of one call, and
// how many HTTP requests in all. Later ones are dropped.
const TestNotes = 10_000
