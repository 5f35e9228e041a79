// Package early starts the first worker of `mcpscript serve` while the server's
// other packages are still being initialised, so that the two processes start
// side by side. A worker that nobody takes exits when the server does.
//
// Go initialises a package only after those that it imports, so this one must
// import next to nothing. A test holds it to that.
package early

// Argument is the whole command line of a worker.
const Argument = "__worker"

// ProcSelf is the running program on Linux, whatever has become of its file.
const ProcSelf = "/proc/self/exe"
