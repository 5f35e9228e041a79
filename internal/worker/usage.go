package worker

// Usage is how the workers have fared.
type Usage struct {
	Restarts, Reloads int   // the workers that were started for each reason
	Memory            int64 // of all that run now
}

// Usage returns the figures as they are now.
func (s *Supervisor) Usage() Usage {
	s.mu.Lock()
	defer s.unlock()
	return Usage{Restarts: s.launched[restarted], Reloads: s.launched[reloaded], Memory: s.measure()}
}
