package client

import "context"

// A Session is a server's end of a connection in this process, such as an *mcp.Session.
type Session interface {
	Exchange(ctx context.Context, message []byte, related func(message []byte)) ([]byte, error)
	Close()
}

// InProcess is the way to a Session, which the Client then owns.
func InProcess(session Session) Server {
	return func(c *Client) (transport, error) { return inProcess{c, session}, nil }
}

type inProcess struct {
	client  *Client
	session Session
}

func (t inProcess) send(ctx context.Context, out *outgoing) {
	if out.request == nil {
		_, _ = t.session.Exchange(ctx, out.data, nil) // it has no answer
		return
	}
	go func() {
		receive := func(message []byte) { t.client.receive(message, route{request: out.request}) }
		if response, err := t.session.Exchange(ctx, out.data, receive); err == nil {
			receive(response)
		}
	}()
}

func (t inProcess) close() { t.session.Close() }
