package engine

import (
	"path/filepath"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

// assetReader returns the ReadAsset of a script.
func (s *sources) assetReader(from *builtin.Script) func(name string) ([]byte, error) {
	return func(name string) ([]byte, error) {
		path := filepath.Clean(filepath.FromSlash(name))
		if !filepath.IsAbs(path) {
			path = filepath.Join(from.Dir, path)
		}
		if s.own == nil {
			if err := from.Grants.CheckAsset(path); err != nil {
				return nil, err
			}
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if data, ok := s.now.Files[path]; ok {
			return data, nil
		}
		return s.record(name, path)
	}
}
