//go:build !linux

package grant

import "github.com/mcpscript/mcpscript/internal/sys/samepath"

func onProcfs(path string) bool { return samepath.SpeltInside(path, "/proc") }
