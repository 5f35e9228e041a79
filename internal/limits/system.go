package limits

import "time"

const (
	// SymlinkHops is how many symbolic links one path may pass through. More is
	// an error.
	SymlinkHops = 40

	// PathBytes is the longest path that a script may name. A longer one is an error.
	PathBytes = 4096

	// FileReadBytes is the most that one call of fs reads from a file. More is an
	// error; head=, tail= and offset= read a part of a larger file.
	FileReadBytes = 64 << 20

	// FolderEntries is the most names that fs.list or fs.glob returns. More is an error.
	FolderEntries = 200_000

	// GlobAlternatives is the most {a,b} groups in one glob pattern. More is an
	// error, because each group multiplies the time that a match takes.
	GlobAlternatives = 8

	// ProgramOutputBytes is the most that exec.run keeps of a program's stdout, and
	// of its stderr. Past it the program is ended and the call is an error.
	ProgramOutputBytes = 32 << 20

	// ProgramPipeWait is how long exec.run waits for more output after the program
	// has ended, when something that it started still holds its pipes. Past it
	// the result has the output so far.
	ProgramPipeWait = 250 * time.Millisecond

	// HTTPBodyBytes is the largest response body that http reads, after
	// decompression, and the largest json= that it sends. A larger one is an error.
	HTTPBodyBytes = 32 << 20

	// HTTPHeaderBytes is the largest response header that http reads. A larger one
	// is an error.
	HTTPHeaderBytes = 1 << 20

	// HTTPRedirects is how many redirects http follows. One more is an error.
	HTTPRedirects = 10

	// HTTPIdleConnections is how many connections http keeps open for one served
	// file. Further ones close after use.
	HTTPIdleConnections = 64

	// HTTPIdleTime is how long http keeps an unused connection. Then it is closed.
	HTTPIdleTime = 90 * time.Second

	// ConnectWait is how long a script waits for a host to accept a connection,
	// and again for its TLS handshake. Past it the request is an error.
	ConnectWait = 30 * time.Second
)
