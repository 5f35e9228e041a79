//go:build !linux

package spawn

import "github.com/mcpscript/mcpscript/internal/sys/sharedmem"

// NewMemory returns the memory to Start a server's workers with.
func NewMemory() *sharedmem.Memory { return sharedmem.New() }

// adopt returns nil: only on Linux is a worker started early.
func adopt() *Process { return nil }
