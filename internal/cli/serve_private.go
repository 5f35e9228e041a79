package cli

import (
	"strings"

	"github.com/mcpscript/mcpscript/internal/sys/samepath"
)

// privateFiles returns the files through which a caller could become another, or
// read what another sent or got.
func privateFiles(flags *serveFlags, web *httpFlags) (paths []string, err error) {
	names := []string{web.tokens, web.key}
	if store := flags.taskStore; store != "" && !strings.Contains(store, "://") {
		names = append(names, store, store+"-wal", store+"-shm", store+"-journal")
	}
	if flags.trace != "-" && (web.tokens != "" || web.issuer != "" || web.header != "") {
		names = append(names, flags.trace)
	}
	for _, name := range names {
		if name == "" {
			continue
		}
		path, err := samepath.Abs(name)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}
