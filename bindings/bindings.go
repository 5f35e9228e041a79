// Package bindings holds the builtins, each written once for both languages.
package bindings

import (
	"github.com/mcpscript/mcpscript/bindings/internal/allow"
	"github.com/mcpscript/mcpscript/bindings/internal/clock"
	"github.com/mcpscript/mcpscript/bindings/internal/codes"
	"github.com/mcpscript/mcpscript/bindings/internal/core"
	"github.com/mcpscript/mcpscript/bindings/internal/environ"
	"github.com/mcpscript/mcpscript/bindings/internal/files"
	"github.com/mcpscript/mcpscript/bindings/internal/formats"
	"github.com/mcpscript/mcpscript/bindings/internal/markup"
	"github.com/mcpscript/mcpscript/bindings/internal/maths"
	"github.com/mcpscript/mcpscript/bindings/internal/programs"
	"github.com/mcpscript/mcpscript/bindings/internal/regex"
	"github.com/mcpscript/mcpscript/bindings/internal/sql"
	"github.com/mcpscript/mcpscript/bindings/internal/store"
	"github.com/mcpscript/mcpscript/bindings/internal/tests"
	"github.com/mcpscript/mcpscript/bindings/internal/text"
	"github.com/mcpscript/mcpscript/bindings/internal/web"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

// Modules returns every module that a served script has, in the order of the reference.
func Modules() []*builtin.Module {
	return []*builtin.Module{
		core.MCP(allow.Func()),
		core.Globals(),
		core.Log(),
		formats.JSONModule(),
		formats.YAMLModule(),
		formats.TOMLModule(),
		formats.CSVModule(),
		clock.Module(),
		web.Module(),
		files.Module(),
		programs.Module(),
		environ.Module(),
		sql.Module(),
		store.Module(),
		markup.Module(),
		regex.Module(),
		text.Module(),
		maths.Module(),
		codes.Base64Module(),
		codes.CryptoModule(),
	}
}

// TestModule returns the module that only test files have.
func TestModule() *builtin.Module { return tests.Module() }
