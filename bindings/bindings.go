// Package bindings holds the builtins, each written once for both languages.
package bindings

import (
	"github.com/mcpscript/mcpscript/bindings/internal/archive"
	"github.com/mcpscript/mcpscript/bindings/internal/base64"
	"github.com/mcpscript/mcpscript/bindings/internal/crypto"
	"github.com/mcpscript/mcpscript/bindings/internal/csv"
	"github.com/mcpscript/mcpscript/bindings/internal/env"
	"github.com/mcpscript/mcpscript/bindings/internal/exec"
	"github.com/mcpscript/mcpscript/bindings/internal/fs"
	"github.com/mcpscript/mcpscript/bindings/internal/gzip"
	"github.com/mcpscript/mcpscript/bindings/internal/html"
	"github.com/mcpscript/mcpscript/bindings/internal/http"
	"github.com/mcpscript/mcpscript/bindings/internal/json"
	"github.com/mcpscript/mcpscript/bindings/internal/jwt"
	"github.com/mcpscript/mcpscript/bindings/internal/math"
	"github.com/mcpscript/mcpscript/bindings/internal/mcp"
	"github.com/mcpscript/mcpscript/bindings/internal/re"
	"github.com/mcpscript/mcpscript/bindings/internal/sql"
	"github.com/mcpscript/mcpscript/bindings/internal/store"
	"github.com/mcpscript/mcpscript/bindings/internal/strings"
	"github.com/mcpscript/mcpscript/bindings/internal/test"
	"github.com/mcpscript/mcpscript/bindings/internal/time"
	"github.com/mcpscript/mcpscript/bindings/internal/toml"
	"github.com/mcpscript/mcpscript/bindings/internal/xlsx"
	"github.com/mcpscript/mcpscript/bindings/internal/xml"
	"github.com/mcpscript/mcpscript/bindings/internal/yaml"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/extension"
)

// Modules returns every module that a served script has, in the order of the
// reference. Under mcpscript.Main, the program's own come last.
func Modules() []*builtin.Module {
	return append([]*builtin.Module{
		mcp.Module(),
		mcp.Globals(),
		mcp.Log(),
		json.Module(),
		yaml.Module(),
		toml.Module(),
		csv.Module(),
		xlsx.Module(),
		xml.Module(),
		archive.Module(),
		gzip.Module(),
		time.Module(),
		http.Module(),
		fs.Module(),
		exec.Module(),
		env.Module(),
		sql.Module(),
		store.Module(),
		html.Module(),
		re.Module(),
		strings.Module(),
		math.Module(),
		base64.Module(),
		crypto.Module(),
		jwt.Module(),
	}, extension.Installed().Modules...)
}

// TestModule returns the module that only test files have.
func TestModule() *builtin.Module { return test.Module() }
