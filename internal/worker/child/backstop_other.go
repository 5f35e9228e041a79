//go:build !linux

package child

// setBackstop does nothing: macOS has no limit that suits Go's heap, and that
// of a Windows job would bind the worker's programs too.
func setBackstop(int64) {}
