package scripttest

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/sys/samepath"
)

// SourcesFlag gives serve a folder for RecordSources. Only a test's own server
// knows what it loads, since that can depend on its arguments and settings.
const SourcesFlag = "record-sources"

// RecordSources leaves what a server has loaded where its test will find it.
func RecordSources(folder string, sources *backend.Snapshot) error {
	file, err := os.CreateTemp(folder, "")
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(sources), file.Close())
}

func (r *runner) sourcesFolder() string { return filepath.Join(r.temp, "sources") }

func (r *runner) askForSources() error {
	if r.Read == nil {
		return nil
	}
	r.Worker.Read = r.Read
	r.Serve = append(slices.Clone(r.Serve), "--"+SourcesFlag, r.sourcesFolder())
	return os.Mkdir(r.sourcesFolder(), 0o700)
}

// collectSources passes on the records of the servers that have ended.
func (r *runner) collectSources() {
	records, _ := os.ReadDir(r.sourcesFolder()) // there is none unless it was asked for
	for _, record := range records {
		path := filepath.Join(r.sourcesFolder(), record.Name())
		var sources backend.Snapshot
		if text, err := os.ReadFile(path); err == nil && json.Unmarshal(text, &sources) == nil {
			// The end of a test's folder would look like a save.
			maps.DeleteFunc(sources.Files, func(file string, _ []byte) bool { return r.isTemporary(file) })
			sources.Missing = slices.DeleteFunc(sources.Missing, r.isTemporary)
			r.Read(&sources)
		}
		_ = os.Remove(path) // Run removes what is left
	}
}

func (r *runner) isTemporary(path string) bool {
	_, inside := samepath.Inside(path, r.temp)
	return inside
}
