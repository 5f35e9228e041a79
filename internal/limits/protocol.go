package limits

import "time"

const (
	// LineBytes is the size of one message, in either direction. A longer
	// request is discarded and answered with an error, and a longer result
	// is an error for that call alone.
	LineBytes = 32 << 20

	// LargeResultBytes is the size of a result's text past which it earns a
	// warning on stderr, since hosts cut or refuse it.
	LargeResultBytes = 100_000

	// LargeMediaResultBytes is the size past which a result earns that warning
	// whatever it holds.
	LargeMediaResultBytes = 1_000_000

	// RootsTimeout is how long mcp.roots waits for a client older than 2026-07-28. Past it,
	// mcp.roots fails at once until the client answers or reports a change.
	RootsTimeout = 5 * time.Second

	// LargeResultWarningInterval is the least time between two warnings about
	// large results. Those in between are left out.
	LargeResultWarningInterval = 10 * time.Second

	// ProtocolErrorBytes is the longest message of a JSON-RPC error, which is how
	// a prompt or a resource fails. A longer one is cut.
	ProtocolErrorBytes = 16 << 10

	// URIBytes is the longest URI or name in a request. A longer one is refused.
	URIBytes = 64 << 10

	// BatchMessages is the number of messages in one JSON-RPC batch. A longer
	// batch is refused whole.
	BatchMessages = 1000

	// RunningRequests is the number of requests that one client has running at
	// once. Further ones wait their turn.
	RunningRequests = 4096

	// RunningRequestBytes is the size of the requests that one client has
	// running at once. Further ones wait their turn.
	RunningRequestBytes = 64 << 20

	// WaitingRequestBytes is the memory held by one client's requests that wait
	// their turn. Past it the server stops reading from that client.
	WaitingRequestBytes = 16 << 20

	// QueuedOutputBytes is the output that a client has not read yet. Past it
	// new requests wait. From half of it, calls wait to send progress and logs.
	QueuedOutputBytes = 8 << 20

	// UnreadReportBytes is the most unread output that many calls together can send before
	// they are made to wait. Past it progress and log messages are dropped.
	UnreadReportBytes = 64 << 20

	// UnreadResultBytes is the most unread output that calls which were already
	// running can add up to. Past it a result is replaced by an error. Over HTTP it
	// is for all clients, and those that read slowest lose their connections.
	UnreadResultBytes = 256 << 20

	// EOFGrace is the time that running calls have to answer once stdin ends.
	// Past it they are stopped and answered with an error.
	EOFGrace = 5 * time.Second

	// SignalGrace is the time that running calls have to answer after SIGTERM
	// or SIGINT on stdio. Past it they are stopped and answered with an error.
	SignalGrace = 400 * time.Millisecond

	// ClientInfoBytes is the size of a client's info and capabilities together.
	// A request with more is refused.
	ClientInfoBytes = 64 << 10

	// PageItems is the number of tools, prompts or resources in one page of a
	// list. The rest follow by cursor.
	PageItems = 1000

	// Listeners is the number of subscriptions/listen requests that one client
	// has open. A further one is refused.
	Listeners = 1024

	// SubscriptionBytes is the size of the resource URIs that one client is
	// subscribed to. A further subscription is refused.
	SubscriptionBytes = 1 << 20

	// RequestStateLife is the time that a client has to call again with answers.
	// Past it the requestState is refused, and the parked call ends.
	RequestStateLife = 10 * time.Minute

	// ParkedCalls is the number of calls that wait for a client to call again
	// with answers. Past it the oldest one ends.
	ParkedCalls = 1000

	// ParkedCallBytes is the size of the requests, questions and answers that
	// parked calls hold. Past it the oldest one ends.
	ParkedCallBytes = 64 << 20

	// CarriedAnswerBytes is the size of the earlier answers that a requestState
	// carries. With more, the call can go on only where it is parked.
	CarriedAnswerBytes = 256 << 10
)
