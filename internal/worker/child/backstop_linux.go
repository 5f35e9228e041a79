package child

import "github.com/mcpscript/mcpscript/internal/sys/process"

// setBackstop bounds the process in case the server is too busy to. It is loose
// because the system also counts thread stacks and pages that Go has given back.
func setBackstop(limit int64) { process.LimitData(2*uint64(limit) + 1<<30) }
