package limits

import "time"

const (
	// ServeConnections is the number of open connections. A further one gets 503
	// and is closed.
	ServeConnections = 10_000

	// ServeRequests is the number of requests that all clients together have in
	// flight. A further one gets 503; cancellations and answers still get through.
	ServeRequests = 4096

	// ServeStreams is the number of open GET and subscriptions/listen streams. A
	// further one gets 503.
	ServeStreams = 4096

	// ServeHeaderBytes is the size of one request's headers. A request with more
	// gets 431.
	ServeHeaderBytes = 32 << 10

	// ServeBodiesBytes is the memory that the bodies of all requests in flight
	// hold, beyond the first 4 KiB of each. A request that needs more gets 503.
	ServeBodiesBytes = 256 << 20

	// ServeStall is the time that a client has to send its headers, and to send or
	// take each 64 KiB of a body. Past it the connection is closed.
	ServeStall = 10 * time.Second

	// ServeIdle is the time that a connection stays open with no request. It is
	// longer than proxies keep theirs, so that they are the ones to close it.
	ServeIdle = 2 * time.Minute

	// ServeKeepAlive is the longest silence on a response. Past it the response
	// becomes an event stream and gets a comment, so that proxies keep it open.
	ServeKeepAlive = 15 * time.Second

	// ServeNewSessions is the number of sessions that have sent nothing since
	// initialize. Past it the oldest one ends.
	ServeNewSessions = 1024

	// ServeIdleSessions is the number of sessions that have been used, and have no
	// request or stream open. Past it the one that has been idle longest ends.
	ServeIdleSessions = 2048

	// ServeSessionLife is the time that a session lasts with no request or stream
	// open. Past it the id gets 404, which tells the client to initialize again.
	ServeSessionLife = 24 * time.Hour

	// ServeLinger is the time that an open connection may still bring one request
	// after SIGTERM or SIGINT, so that one which a proxy has just sent is served.
	ServeLinger = 500 * time.Millisecond

	// ServeDrain is the time that running calls have to answer after SIGTERM or
	// SIGINT over HTTP. Past it they are stopped and answered with an error.
	ServeDrain = 25 * time.Second
)
