package bundle

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

const (
	indexName   = "mcpscript.json"
	indexFormat = 1
)

// An index lists a bundle's files. A copy beside the user's folder says what was last put there.
type index struct {
	Format int                    `json:"format"`
	Author string                 `json:"author"` // this and Name are names of folders
	Name   string                 `json:"name"`
	Files  map[string]indexedFile `json:"files"`
}

type indexedFile struct {
	Sum        string `json:"sha256"`
	IsData     bool   `json:"data,omitempty"`
	Executable bool   `json:"executable,omitempty"`
}

func (b *Bundle) index() index {
	x := index{Format: indexFormat, Author: folderName(b.Author), Name: b.Tree.name, Files: map[string]indexedFile{}}
	for name, file := range b.Tree.files {
		x.Files[name] = indexedFile{sumOf(file.Content), file.IsData, file.Executable}
	}
	return x
}

func sumOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

func readIndex(path string) (x index, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return index{}, plainError(path, err)
	}
	valid := json.Unmarshal(text, &x) == nil && x.Format == indexFormat && x.Author == folderName(x.Author) && x.Name == folderName(x.Name)
	for name := range x.Files {
		valid = valid && filepath.IsLocal(name)
	}
	if !valid {
		return index{}, fmt.Errorf("%s is damaged, or of a newer format than %d", path, indexFormat)
	}
	return x, nil
}
