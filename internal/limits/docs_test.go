package limits

import (
	"flag"
	"fmt"
	"go/ast"
	"go/constant"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

var update = flag.Bool("update", false, "rewrite docs/limits.md")

const pageHeader = `# Limits

<!-- Generated from the constants in internal/limits: go test ./internal/limits -update -->

Every size, depth, count and time that mcpscript enforces. Only those in the first table can be changed. The last column
names the constant in the source.
`

const (
	withFlag    = "Set by a flag"
	otherLimits = "Other"
)

type section struct{ heading, files string }

// sections orders the page, and says which files' constants go under each heading.
var sections = []section{
	{withFlag, ""},
	{"Values and scripts", "values fields secrets"},
	{"Starlark", "starlark starlark_source python"},
	{"Lua", "lua"},
	{"Files, programs and requests", "system apis background"},
	{"Formats", "data files"},
	{"Databases", "database"},
	{"OpenAPI and other servers", "elsewhere client"},
	{"The protocol", "protocol"},
	{"Tasks", "tasks"},
	{"Serving over HTTP", "http callers"},
	{"Workers", "worker"},
	{"Commands", "dev testing install bundle"},
	{otherLimits, ""},
}

func headingOf(file, row string) string {
	if strings.Contains(row, " Flag: ") {
		return withFlag
	}
	for _, s := range sections {
		if slices.Contains(strings.Fields(s.files), strings.TrimSuffix(file, ".go")) {
			return s.heading
		}
	}
	return otherLimits
}

func TestLimitsPage(t *testing.T) {
	const path = "../../docs/limits.md"
	want := page(t)
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Error("docs/limits.md is stale; run: go test ./internal/limits -update")
	}
}

func page(t *testing.T) string {
	fset := token.NewFileSet()
	files := parsePackage(t, fset)
	config := types.Config{Importer: importer.ForCompiler(fset, "source", nil)}
	pkg, err := config.Check("limits", fset, files, nil)
	if err != nil {
		t.Fatal(err)
	}
	rows := map[string]string{}
	for _, file := range files {
		for _, decl := range file.Decls {
			group, ok := decl.(*ast.GenDecl)
			if !ok || group.Tok != token.CONST {
				continue
			}
			for _, spec := range group.Specs {
				spec := spec.(*ast.ValueSpec)
				doc := spec.Doc
				if doc == nil {
					doc = group.Doc
				}
				for _, name := range spec.Names {
					if name.IsExported() {
						line := row(t, pkg.Scope().Lookup(name.Name).(*types.Const), doc.Text())
						rows[headingOf(fset.File(file.Pos()).Name(), line)] += line
					}
				}
			}
		}
	}
	text := pageHeader
	for _, s := range sections {
		if rows[s.heading] != "" {
			text += "\n## " + s.heading + "\n\n| Limit | Meaning | Name |\n|--:|---|---|\n" + rows[s.heading]
		}
	}
	return text
}

func parsePackage(t *testing.T, fset *token.FileSet) (files []*ast.File) {
	names, _ := filepath.Glob("*.go")
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(fset, name, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	return files
}

func row(t *testing.T, c *types.Const, doc string) string {
	meaning, ok := strings.CutPrefix(strings.Join(strings.Fields(doc), " "), c.Name()+" is ")
	if !ok {
		t.Errorf("the comment of %s must start with %q", c.Name(), c.Name()+" is ")
		return ""
	}
	meaning, option, hasFlag := strings.Cut(meaning, " Flag: ")
	if hasFlag {
		meaning += " Flag: `" + strings.TrimSuffix(option, ".") + "`."
	}
	meaning = strings.ReplaceAll(strings.ToUpper(meaning[:1])+meaning[1:], "|", `\|`)
	return fmt.Sprintf("| %s | %s | `%s` |\n", amount(c), meaning, c.Name())
}

type unit struct {
	size int64
	name string
}

// amount writes a limit in the largest unit that divides it.
func amount(c *types.Const) string {
	n, whole := constant.Int64Val(constant.ToInt(c.Val()))
	if !whole {
		return c.Val().String()
	}
	units := []unit{{1, ""}}
	switch {
	case c.Type().String() == "time.Duration":
		units = []unit{{int64(time.Hour), " h"}, {int64(time.Minute), " min"}, {1e9, " s"}, {1e6, " ms"}, {1e3, " µs"}, {1, " ns"}}
	case strings.HasSuffix(c.Name(), "Bytes"):
		units = []unit{{1 << 30, " GiB"}, {1 << 20, " MiB"}, {1e6, " MB"}, {1 << 10, " KiB"}, {1e3, " KB"}, {1, " bytes"}}
	}
	for n%units[0].size != 0 {
		units = units[1:]
	}
	digits := strconv.FormatInt(n/units[0].size, 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits + units[0].name
}
