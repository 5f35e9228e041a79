package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/mcpscript/mcpscript/internal/cli/bundle"
	"github.com/mcpscript/mcpscript/internal/cli/console"
)

// printBundle says what was packed, and what was not.
func printBundle(b *bundle.Bundle, omitted []bundle.Omission, out string, size int) {
	look := console.StyleFor(os.Stdout)
	line := func(paint func(string) string, verb, what, detail string) {
		fmt.Printf("%s %s\n", paint(fmt.Sprintf("%-8s", verb)), console.Printable(what+" ("+detail+")"))
	}
	for _, file := range b.Tree.Files() {
		line(look.Good, "packed", shortPath(file.Origin), byteCount(len(file.Content)))
	}
	var platforms []string
	for _, r := range b.Runtimes {
		line(look.Good, "packed", "the runtime for "+r.Platform(), byteCount(r.Size()))
		platforms = append(platforms, r.Platform())
	}
	for _, o := range omitted {
		line(look.Warn, "left out", shortPath(o.Path), o.Why)
	}
	for _, s := range b.Catalog.Settings {
		kind := "optional"
		if s.Required {
			kind = "required"
		}
		if s.Secret {
			kind += ", secret"
		}
		line(look.Good, "asks for", s.Name, kind)
	}
	fmt.Printf("wrote %s (%s): %s %s, for %s\n", out, byteCount(size), console.Printable(b.Catalog.Name), b.Catalog.Version, strings.Join(platforms, ", "))
}

// shortPath is a path from the working directory.
func shortPath(path string) string {
	here, _ := os.Getwd() // without it, Rel fails
	if rel, err := filepath.Rel(here, path); err == nil && len(rel) < len(path) {
		return rel
	}
	return filepath.Clean(path)
}

func byteCount(n int) string {
	switch {
	case n < 1<<10:
		return fmt.Sprintf("%d B", n)
	case n < 1<<20:
		return fmt.Sprintf("%.1f KiB", float64(n)/(1<<10))
	}
	return fmt.Sprintf("%.1f MiB", float64(n)/(1<<20))
}
