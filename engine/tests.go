package engine

import (
	"strings"

	"github.com/mcpscript/mcpscript/engine/internal/script"
	"github.com/mcpscript/mcpscript/internal/script/registry"
)

// testsOf returns a test file's test_ functions as tools, so that they run with
// the limits of any other call.
func testsOf(program script.Program) *registry.Declared {
	tests := &registry.Declared{}
	for _, global := range program.Functions {
		if strings.HasPrefix(global.Name, "test_") {
			tests.Tools = append(tests.Tools, registry.Test(global.Name, global.Function))
		}
	}
	return tests
}
