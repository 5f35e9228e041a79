package port

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/sys/replacefile"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

const (
	recordFile   = "port.json"
	recordFormat = 1
)

// A record is what earlier runs wrote, by which a later one knows an edit.
type record struct {
	Format  int      `json:"format"`
	Module  string   `json:"module"`
	Entries []*entry `json:"entries"`
}

// An entry is one file. Only a handler's has a Kind.
type entry struct {
	File     string `json:"file"`
	Digest   string `json:"digest"`            // of the text that was last generated
	Offered  string `json:"offered,omitempty"` // the digest of what was last written as File.new
	Kind     string `json:"kind,omitempty"`
	Name     string `json:"name,omitempty"`
	Function string `json:"function,omitempty"`
	// Parts has the digest of each of the handler's parts.
	Parts map[string]string `json:"parts,omitempty"`
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:12])
}

// readRecord returns an empty record for a folder that has no Go in it yet.
func readRecord(dir string) (*record, error) {
	path := filepath.Join(dir, recordFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		files, _ := os.ReadDir(dir)
		if slices.ContainsFunc(files, func(f fs.DirEntry) bool { return f.Name() == "go.mod" || filepath.Ext(f.Name()) == ".go" }) {
			return nil, fmt.Errorf("%s has Go code but no %s, so nothing tells edits from generated files\nrestore %[2]s, or choose another folder for --out", dir, recordFile)
		}
		return &record{Format: recordFormat}, nil
	} else if err != nil {
		return nil, err
	}
	r := &record{}
	err = json.Unmarshal([]byte(textfile.Decode(data)), r)
	if r.Format > recordFormat {
		return nil, fmt.Errorf("%s has format %d, and this mcpscript reads only %d\nupgrade mcpscript", path, r.Format, recordFormat)
	}
	if err == nil && (r.Format != recordFormat || r.Module == "") {
		err = errors.New("it lacks its format or module")
	}
	if err == nil && slices.ContainsFunc(r.Entries, func(e *entry) bool { return e == nil || !filepath.IsLocal(e.File) }) {
		err = errors.New("an entry names no file in the module")
	}
	if err == nil && slices.ContainsFunc(r.Entries, func(e *entry) bool { return !slices.Contains([]string{"", "tool", "resource", "prompt"}, e.Kind) }) {
		err = errors.New("an entry's kind is not tool, resource or prompt")
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w\nrestore it from version control, or choose another folder for --out", path, err)
	}
	return r, nil
}

func (r *record) save(dir string) error {
	data, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	return replaceFile(filepath.Join(dir, recordFile), string(data)+"\n")
}

// replaceFile never leaves half a file, which a later run would take for an edit.
func replaceFile(path, text string) error {
	return replacefile.Path(path, text, replacefile.Options{Perm: 0o644})
}

// entryFor returns the first entry that is wanted, or else adds blank.
func (r *record) entryFor(blank entry, wanted func(*entry) bool) *entry {
	if i := slices.IndexFunc(r.Entries, wanted); i >= 0 {
		return r.Entries[i]
	}
	r.Entries = append(r.Entries, &blank)
	return &blank
}

// differences says in words how two sets of parts differ.
func differences(before, after map[string]string) string {
	var found []string
	for _, part := range slices.Sorted(maps.Keys(after)) {
		if was, had := before[part]; !had {
			found = append(found, part+" is new")
		} else if was != after[part] {
			found = append(found, part+" changed")
		}
	}
	for _, part := range slices.Sorted(maps.Keys(before)) {
		if _, has := after[part]; !has {
			found = append(found, part+" is gone")
		}
	}
	return strings.Join(found, ", ")
}
