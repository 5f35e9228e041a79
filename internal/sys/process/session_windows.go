package process

import "os/exec"

// A Session is a worker with every Group that it starts. Jobs nest, so here it
// is one more Group.
type Session = Group

// StartSession is cmd.Start, in a new Session.
func StartSession(cmd *exec.Cmd) (*Session, error) { return Start(cmd) }

// EndOwnSession has nothing to do: every job closes with the process that made it.
func EndOwnSession() {}
