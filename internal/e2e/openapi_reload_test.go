package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/engine"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

const (
	petsDocument = "openapi: 3.0.3\nservers: [{url: 'https://pets.example'}]\npaths: {/pets: {$ref: pets.yaml}}\n"
	petsPath     = "get: {operationId: %s}\n"
)

func TestSavingAnOpenAPIFileReloads(t *testing.T) {
	t.Parallel()
	script := testkit.WriteFile(t, "api.star", `
mcp.allow(net=["pets.example"], write=["."])
mcp.openapi("openapi.yaml")
mcp.tool(lambda: fs.write("pets.yaml", ""), name="erase")
`)
	part := filepath.Join(filepath.Dir(script), "pets.yaml")
	saveScript(t, filepath.Join(filepath.Dir(script), "openapi.yaml"), petsDocument)
	saveScript(t, part, fmt.Sprintf(petsPath, "before"))
	s := testkit.Serve(t, script)
	testkit.Contains(t, s.Request("tools/list", "{}").Line, `"before"`)
	testkit.Contains(t, s.Call("erase", "{}").Text, "cannot be changed")

	saveScript(t, part, fmt.Sprintf(petsPath, "after"))
	testkit.Eventually(t, "the new operation", func() bool { return strings.Contains(s.Request("tools/list", "{}").Line, `"after"`) })
}

func TestWhichOpenAPIFilesAreInTheSnapshot(t *testing.T) {
	t.Parallel()
	script := testkit.WriteFile(t, "api.star", fmt.Sprintf(`
mcp.allow(net=["pets.example"], write=["."])
fs.write("openapi.yaml", %q)
mcp.openapi("openapi.yaml")
`, petsDocument))
	part := filepath.Join(filepath.Dir(script), "pets.yaml")
	load := func(earlier *backend.Snapshot) *backend.Snapshot {
		e := engine.New(backend.Config{Paths: []string{script}, Snapshot: earlier}, t.Output())
		testkit.Must(t, e.Load(t.Context()))
		if tools := e.Catalog().Tools; len(tools) != 1 || tools[0].Name != "before" {
			t.Fatalf("got the tools %v", tools)
		}
		return e.Snapshot()
	}
	saveScript(t, part, fmt.Sprintf(petsPath, "before"))
	first := load(nil)
	if len(first.Files) != 2 || first.Files[part] == nil {
		t.Errorf("want the script and pets.yaml, and not the file that each load writes; got %q", first.Files)
	}
	saveScript(t, part, "broken: [")
	load(first) // as a restart does
}
