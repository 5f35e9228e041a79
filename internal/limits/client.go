package limits

import "time"

// ServerProbeWait is how long another server has to answer server/discover or a
// ping. Past it the handshake is tried instead, or the server counts as hung.
const ServerProbeWait = 2 * time.Second

// ServerStopWait is how long another server, or one under test, has to exit once
// its stdin is closed. Past it the server is killed.
const ServerStopWait = 2 * time.Second

// ServerRounds is how often another server, or one under test, may ask for input
// in one request. Past it the request fails.
const ServerRounds = 100

// ServerBacklog is how many of another server's progress reports and logs may
// wait to be passed on for one call. Later ones are dropped.
const ServerBacklog = 1000

// ServerListBytes is the size of all the pages of another server's list. Past it
// the list is refused.
const ServerListBytes = 64 << 20

// ServerStrayWait is how long another server may go on with a cancelled request
// that it does not answer. Until then, a question or log that names no request is
// not passed to any other caller.
const ServerStrayWait = 30 * time.Second
