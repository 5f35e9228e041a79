// Package bundle writes MCP Bundles, and prepares an installed one to be served.
//
// A host replaces a bundle's folder at each upgrade, so the scripts do not run
// there. They are copied to a folder of the user's, where what they write stays.
package bundle

import (
	"archive/zip"
	"encoding/json"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/text/secret"
)

// ServeCommand is the command of mcpscript that a bundle's manifest runs.
const ServeCommand = "serve-bundle"

// filesFolder holds a Tree in the archive.
const filesFolder = "files"

// A Bundle is all that goes into one archive.
type Bundle struct {
	Catalog  *backend.Catalog
	Author   string
	Tree     *Tree
	Runtimes []Runtime
	Words    []string // for ServeCommand, after the bundle's folder
}

// Write writes the archive, unless it would hold one of secrets. Nothing in it
// depends on the time, the user or where the files were.
func (b *Bundle) Write(w io.Writer, secrets *secret.Set) error {
	entries, err := b.entries()
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if err := checkNoSecret(entries[name], secrets); err != nil {
			return err
		}
	}
	for _, r := range b.Runtimes {
		entries[r.entry()] = File{Content: r.content, Executable: true}
	}
	archive := zip.NewWriter(w)
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
		header.SetMode(modeOf(entries[name].Executable))
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(entries[name].Content); err != nil {
			return err
		}
	}
	return archive.Close()
}

// entries returns all of the archive but the runtimes.
func (b *Bundle) entries() (map[string]File, error) {
	entries := map[string]File{}
	for name, file := range b.Tree.files {
		entries[path.Join(filesFolder, name)] = file
	}
	m, err := b.manifest()
	if err != nil {
		return nil, err
	}
	if icon := iconOf(b.Catalog); icon != nil {
		m.Icon = "icon.png"
		entries[m.Icon] = File{Content: icon}
	}
	if m.Server.EntryPoint == starterEntry {
		entries[starterEntry] = File{Content: []byte(starter), Executable: true}
	}
	entries["manifest.json"] = File{Origin: "the manifest, which has the flags and the words after --,", Content: indented(m)}
	entries[indexName] = File{Origin: "a file's name", Content: indented(b.index())}
	return entries, nil
}

func indented[T manifest | index](v T) []byte {
	text, _ := json.MarshalIndent(v, "", "  ") // neither type has a value that JSON lacks
	return append(text, '\n')
}

func modeOf(executable bool) fs.FileMode {
	if executable {
		return 0o755
	}
	return 0o644
}
