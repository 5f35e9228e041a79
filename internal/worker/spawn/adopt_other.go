//go:build !linux

package spawn

// adopt returns nil: only on Linux is a worker started early.
func adopt() *Process { return nil }
