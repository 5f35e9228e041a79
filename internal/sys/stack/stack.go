// Package stack grows a goroutine's stack ahead of need.
//
// Go grows a stack by copying it, and looks each frame up in the binary's tables
// to do so. At start-up none of those are mapped yet, so growing a deep stack
// costs page faults, and leaves megabytes of the binary counted as in use.
package stack

// Reserve gives the calling goroutine a stack of 64 KiB, without touching its pages.
// Call it while the stack is still shallow.
func Reserve() { largeFrame(false) }

// largeFrame gets its whole frame on entry, whether or not it uses it.
//
//go:noinline
func largeFrame(use bool) {
	if use {
		var room [48 << 10]byte
		keep(&room)
	}
}

//go:noinline
func keep(*[48 << 10]byte) {}
