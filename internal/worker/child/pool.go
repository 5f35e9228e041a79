package child

import "sync"

// maxIdle is how many goroutines wait for work. A call that queues for a Lua file
// keeps one, so it is as many as a busy client has in flight.
const maxIdle = 64

type task interface{ run() }

// A pool runs every task at once, on goroutines that it uses again because an
// interpreter would have to regrow a fresh stack.
//
// While tasks are queued, one more goroutine is always on its way to them. So a
// burst of quick tasks runs on one warm stack, and none waits for a slow one.
type pool struct {
	// pace holds tasks back while the results of earlier ones wait to be sent.
	pace func()

	mu      sync.Mutex
	queue   []task
	head    int             // of the queue; the tasks before it have been taken
	idle    []chan struct{} // the last has the warmest stack
	coming  bool
	pending int // tasks that have not finished
}

func (p *pool) submit(t task) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.queue = append(p.queue, t)
	p.pending++
	p.summon()
}

func (p *pool) busy() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.pending > 0
}

func (p *pool) summon() {
	if p.coming {
		return
	}
	p.coming = true
	if last := len(p.idle) - 1; last >= 0 {
		p.idle[last] <- struct{}{}
		p.idle = p.idle[:last]
	} else {
		go p.work()
	}
}

func (p *pool) work() {
	wake := make(chan struct{}, 1)
	for {
		p.pace()
		p.mu.Lock()
		p.coming = false
		for t := p.take(); t != nil; t = p.take() {
			p.mu.Unlock()
			t.run()
			p.pace()
			p.mu.Lock()
			p.pending--
		}
		if len(p.idle) == maxIdle {
			p.mu.Unlock()
			return
		}
		p.idle = append(p.idle, wake)
		p.mu.Unlock()
		<-wake
	}
}

func (p *pool) take() task {
	if len(p.queue) == 0 {
		return nil
	}
	t := p.queue[p.head]
	p.queue[p.head] = nil
	if p.head++; p.head > len(p.queue)/2 {
		rest := copy(p.queue, p.queue[p.head:])
		clear(p.queue[p.head:])
		p.queue, p.head = p.queue[:rest], 0
	}
	if len(p.queue) > 0 {
		p.summon()
	}
	return t
}
