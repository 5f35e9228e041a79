package mcp

import (
	"container/list"
	"sync"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// parkingLot holds the calls that wait for a client to call again. A client owes
// no second call, so the lot is bounded and makes room by ending the oldest.
type parkingLot struct {
	mu       sync.Mutex
	byTicket map[string]*list.Element
	byAge    list.List // of *parkedCall
	bytes    int
}

type parkedCall struct {
	call   *call
	ticket string
	size   int
	expiry *time.Timer
}

// add returns the calls that lost their place, for the caller to cancel.
func (p *parkingLot) add(ticket string, c *call, size int) (evicted []*call) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.byAge.Len() > 0 && (p.byAge.Len() >= limits.ParkedCalls || p.bytes+size > limits.ParkedCallBytes) {
		evicted = append(evicted, p.remove(p.byAge.Front()))
	}
	expiry := time.AfterFunc(limits.RequestStateLife, func() {
		if p.take(ticket) != nil {
			c.Cancel()
		}
	})
	if p.byTicket == nil {
		p.byTicket = map[string]*list.Element{}
	}
	p.byTicket[ticket] = p.byAge.PushBack(&parkedCall{c, ticket, size, expiry})
	p.bytes += size
	return evicted
}

// take removes a call and returns it, or nil if it is not here.
func (p *parkingLot) take(ticket string) *call {
	p.mu.Lock()
	defer p.mu.Unlock()
	if place := p.byTicket[ticket]; place != nil {
		return p.remove(place)
	}
	return nil
}

func (p *parkingLot) remove(place *list.Element) *call {
	parked, _ := p.byAge.Remove(place).(*parkedCall)
	parked.expiry.Stop()
	delete(p.byTicket, parked.ticket)
	p.bytes -= parked.size
	return parked.call
}
