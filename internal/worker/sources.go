package worker

import "github.com/mcpscript/mcpscript/internal/backend"

// Sources returns the files of the last good load.
func (s *Supervisor) Sources() *backend.Snapshot {
	s.mu.Lock()
	defer s.unlock()
	return s.good
}
