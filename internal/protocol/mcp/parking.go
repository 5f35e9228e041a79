package mcp

import (
	"container/list"
	"sync"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// parkingLot holds the calls that wait for a client to call again. A client may never come
// back, so the lot is bounded and makes room by ending the oldest.
type parkingLot struct {
	mu       sync.Mutex
	byTicket map[string]*list.Element
	byAge    list.List // of *parkedCall
	bytes    int
	byOwner  map[string]holding // of identified callers
}

type holding struct{ calls, bytes int }

type parkedCall struct {
	call     *call
	owner    string
	ticket   string
	size     int
	expiry   *time.Timer
	expected bool // a request with its answers has been seen
}

// add returns the calls that lost their place, for the caller to cancel.
func (p *parkingLot) add(ticket, owner string, c *call, size int) (evicted []*call) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for place := p.byAge.Front(); place != nil && p.hasShare(owner, size); {
		next := place.Next()
		if parked, _ := place.Value.(*parkedCall); parked.owner == owner {
			evicted = append(evicted, p.remove(place))
		}
		place = next
	}
	for p.byAge.Len() > 0 && (p.byAge.Len() >= limits.ParkedCalls || p.bytes+size > limits.ParkedCallBytes) {
		evicted = append(evicted, p.remove(p.byAge.Front()))
	}
	expiry := time.AfterFunc(limits.RequestStateLife, func() {
		if p.take(ticket) != nil {
			c.Cancel()
		}
	})
	if p.byTicket == nil {
		p.byTicket, p.byOwner = map[string]*list.Element{}, map[string]holding{}
	}
	p.byTicket[ticket] = p.byAge.PushBack(&parkedCall{call: c, owner: owner, ticket: ticket, size: size, expiry: expiry})
	p.count(owner, 1, size)
	return evicted
}

// hasShare reports whether a caller has all that one may hold, and so must make
// room from their own calls.
func (p *parkingLot) hasShare(owner string, more int) bool {
	held := p.byOwner[owner]
	return held.calls >= limits.ParkedCalls/limits.CallerShares || held.calls > 0 && held.bytes+more > limits.ParkedCallBytes/limits.CallerShares
}

func (p *parkingLot) count(owner string, calls, bytes int) {
	p.bytes += bytes
	if held := p.byOwner[owner]; owner == "" || held.calls+calls == 0 {
		delete(p.byOwner, owner)
	} else {
		p.byOwner[owner] = holding{held.calls + calls, held.bytes + bytes}
	}
}

// expect reports whether a call is here, but only once, since a request that comes
// second would run it again.
func (p *parkingLot) expect(ticket string) (first bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if place := p.byTicket[ticket]; place != nil {
		parked, _ := place.Value.(*parkedCall)
		first, parked.expected = !parked.expected, true
	}
	return first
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
	p.count(parked.owner, -1, -parked.size)
	return parked.call
}
