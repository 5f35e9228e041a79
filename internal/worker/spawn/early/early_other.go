//go:build !linux

package early

// Start does nothing on this system.
func Start() {}
