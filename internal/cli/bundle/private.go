package bundle

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/sys/samepath"
	"github.com/mcpscript/mcpscript/internal/text/secret"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

const anEnvFile = "an env file"

// NeverPacked refuses a file for a reason that Private gave.
func NeverPacked(path, why string) error {
	return fmt.Errorf("%s is %s, which is never packed\nsecrets come from the host's form, and each user's store starts empty", path, why)
}

// Private says what a file is, if it must stay with its author.
func (d *Data) Private(path string, content []byte) (why string) {
	real := samepath.Real(path)
	if isEnvName(filepath.Base(path)) || isEnvName(filepath.Base(real)) || sameFile(path, d.EnvFile) {
		return anEnvFile
	}
	for _, suffix := range []string{"-wal", "-shm", "-journal"} {
		if strings.HasSuffix(real, suffix) {
			return "a working file of SQLite"
		}
	}
	if !isDatabase(content) {
		return ""
	}
	// A new store's first page may not have left its log yet.
	log, _ := readFile(real+"-wal", limits.BundleBytes) // most have none
	if marksStore(content[:min(len(content), 100)]) || marksStore(log) {
		return "a store"
	}
	return ""
}

func isEnvName(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, ".env") || strings.HasPrefix(name, ".env.") || name == ".envrc"
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a) // a missing file is the same as none
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

const databaseHeader = "SQLite format 3\x00"

func isDatabase(content []byte) bool { return bytes.HasPrefix(content, []byte(databaseHeader)) }

// marksStore looks for a header with the application_id of a store, or of tasks.
func marksStore(pages []byte) bool {
	const at = 68 - len(databaseHeader)
	return slices.ContainsFunc(bytes.Split(pages, []byte(databaseHeader))[1:], func(rest []byte) bool {
		return len(rest) >= at+4 && slices.Contains([]string{"mcps", "mcpt"}, string(rest[at:at+4]))
	})
}

// hasPendingChanges reports whether an SQLite file is not the whole of its database.
func hasPendingChanges(path string) bool {
	return slices.ContainsFunc([]string{"-wal", "-journal"}, func(suffix string) bool {
		info, err := os.Stat(path + suffix)
		return err == nil && info.Size() > 0
	})
}

func checkNoSecret(file File, secrets *secret.Set) error {
	if secrets.Empty() {
		return nil
	}
	for _, text := range slices.Compact([]string{string(file.Content), textfile.Decode(file.Content)}) {
		masked := secrets.Mask(text)
		if masked == text {
			continue
		}
		at := 0
		for at < min(len(text), len(masked))-1 && text[at] == masked[at] {
			at++
		}
		name, _, _ := strings.Cut(masked[strings.LastIndexByte(masked[:at+1], '[')+1:], "]")
		return fmt.Errorf("%s holds the value of the secret %s, on line %d\nremove it: the host asks each user for their own",
			file.Origin, name, 1+strings.Count(text[:at], "\n"))
	}
	return nil
}
