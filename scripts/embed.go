// Package scripts ships the servers in this folder inside the binary, for
// `mcpscript init --from`.
package scripts

import "embed"

// Files holds the servers, their tests and the libraries that they load.
//
//go:embed *.star *.lua
var Files embed.FS
