package e2e

import (
	"path/filepath"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// BenchmarkLargeLog reports the peak memory of the server and its worker together.
func BenchmarkLargeLog(b *testing.B) {
	const logBytes, mostMiB = 500_000_000, 100
	logs := b.TempDir()
	writeLogs(b, logs, logBytes)
	for _, name := range logRecipes {
		b.Run(name, func(b *testing.B) {
			script := recipe(b, name, `"logs`, `"`+filepath.ToSlash(logs))
			s := testkit.Serve(b, script, "--timeout", "10m")
			for b.Loop() {
				if got := s.Call("search", `{"text":"panic"}`).Text; got != foundInLogs {
					b.Fatal(got)
				}
			}
			server := proc(s.Cmd.Process.Pid)
			peak := float64(server.bytes("VmHWM")+server.onlyChild(b).bytes("VmHWM")) / (1 << 20)
			if b.ReportMetric(peak, "MiB"); peak > mostMiB {
				b.Errorf("%.0f MiB, want at most %d", peak, mostMiB)
			}
		})
	}
}
