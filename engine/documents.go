package engine

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/grant"
	"github.com/mcpscript/mcpscript/internal/script/openapi"
)

// documentReader returns the ReadDocument of a script.
func (s *sources) documentReader(from *builtin.Script) func(name string) ([]byte, error) {
	return func(name string) ([]byte, error) {
		path, err := from.Grants.Abs(name)
		if err != nil {
			return nil, err
		}
		if path = filepath.Clean(path); s.own != nil { // such a program never reloads
			if data, err := s.own.read(path); !errors.Is(err, fs.ErrNotExist) {
				return data, err
			}
			return readGranted(from.Grants, name)
		}
		real, err := from.Grants.Path(name, grant.Read)
		if err != nil {
			return nil, err
		}
		data, known, madeHere := s.recall(path, real)
		if !known || madeHere {
			data, err = readGranted(from.Grants, name)
		}
		if !madeHere { // or each load's write would count as a save
			s.remember(path, data, err)
		}
		return data, err
	}
}

func readGranted(grants *grant.Set, name string) ([]byte, error) {
	file, err := grants.OpenFile(name, os.O_RDONLY, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return openapi.ReadAll(name, file, info.Size())
}

// recall returns a file as this load, or the one that it repeats, has read it.
func (s *sources) recall(path, real string) (data []byte, known, madeHere bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if data, known = s.now.Files[path]; !known && s.earlier != nil {
		data, known = s.earlier.Files[path]
	}
	return data, known, s.written[real]
}

func (s *sources) remember(path string, data []byte, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err == nil {
		s.now.Files[path] = data
	} else if !slices.Contains(s.now.Missing, path) {
		s.now.Missing = append(s.now.Missing, path)
	}
}

// noteWrite hears the real path of each file that a script is about to write.
func (s *sources) noteWrite(real string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.written != nil {
		s.written[real] = true
	}
}

// stopNotingWrites ends the load.
func (s *sources) stopNotingWrites() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.written = nil
}
