//go:build unix

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestInstallAsksForSettingsOnATerminal(t *testing.T) {
	t.Parallel()
	script := testkit.WriteFile(t, "shop.star", `
mcp.setting("SHOP_KEY", description="from the console", secret=True)
mcp.setting("SHOP_REGION", default="eu")
mcp.setting("SHOP_FILES", folder=True)
mcp.tool(lambda: 1, name="one", description="One.")`)
	config := filepath.Join(t.TempDir(), "host.json")
	install := func() *terminal {
		return startOnTerminal(t, nil, "install", script, "--host", "cursor", "--config", config)
	}
	s := install()
	s.see("SHOP_KEY (from the console; Enter skips it): ")
	s.press("wombat7\r")
	shown := s.see("SHOP_REGION (Enter keeps eu): ")
	s.press("\n")
	s.see("SHOP_FILES (")
	s.press("files\n")
	wantNoSecret(t, "the screen", shown+s.see("added"))
	s.exits(0)
	files, err := filepath.Abs("files")
	testkit.Must(t, err)
	entry := testkit.ReadFile(t, config)
	testkit.Contains(t, entry, `"SHOP_KEY": "wombat7"`, `"SHOP_FILES": "`+files+`"`)

	s = install()
	shown = s.see("SHOP_REGION (")
	s.press("\n")
	if shown += s.see("is already in"); strings.Contains(shown, "SHOP_KEY") || strings.Contains(entry, "SHOP_REGION") {
		t.Errorf("the second time showed %q, for the entry %s", shown, entry)
	}
	s.exits(0)
}
