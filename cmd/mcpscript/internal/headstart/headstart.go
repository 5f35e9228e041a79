// Package headstart starts the first worker of `mcpscript serve` as soon as it
// is imported. Only our own command may import it: a program that embeds
// mcpscript has other uses for the word "serve".
package headstart

import (
	"os"

	"github.com/mcpscript/mcpscript/internal/sys/stack"
	"github.com/mcpscript/mcpscript/internal/worker/spawn/early"
)

func init() {
	if len(os.Args) > 2 && os.Args[1] == "serve" {
		early.Start()
	}
	stack.Reserve() // for the other packages' initialisation, and main
}
