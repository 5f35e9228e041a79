package streamhttp

import "sync/atomic"

// A quota bounds something that clients share. One caller's quota is within that of all.
type quota struct {
	limit  int64
	used   atomic.Int64
	within *quota // may be nil
}

// add counts n in any case, and reports whether the total is within the limit.
func (q *quota) add(n int) bool {
	if q.within != nil {
		q.within.add(n)
	}
	return q.used.Add(int64(n)) <= q.limit
}

// take counts n more of what only if they fit.
func (q *quota) take(n int, what string) *refusal {
	var why *refusal
	switch fits := q.used.Add(int64(n)) <= q.limit; {
	case !fits && q.within != nil:
		why = tooMany(0, "you have as many %s open as one caller may, and this one did not run: try again when some have ended", what)
	case !fits:
		why = busy(what)
	case q.within != nil:
		why = q.within.take(n, what)
	}
	if why != nil {
		q.used.Add(-int64(n))
	}
	return why
}

// quotas are what requests take from.
type quotas struct {
	requests, streams quota
	bodies            quota // in bytes
}
