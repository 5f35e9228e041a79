package streamhttp

import (
	"fmt"
	"maps"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
)

// A Rate is how many requests one caller may send in a time. The zero value is any number.
type Rate struct {
	count int
	per   time.Duration
	text  string
}

// ParseRate reads a rate such as 60/m.
func ParseRate(text string) (Rate, error) {
	number, unit, _ := strings.Cut(text, "/")
	count, err := strconv.ParseInt(number, 10, 32)
	per := map[string]time.Duration{
		"s": time.Second, "sec": time.Second, "second": time.Second, "m": time.Minute, "min": time.Minute, "minute": time.Minute,
		"h": time.Hour, "hour": time.Hour, "d": 24 * time.Hour, "day": 24 * time.Hour,
	}[unit]
	if per == 0 {
		per, _ = time.ParseDuration(unit) // 0 if it is none
	}
	if err != nil || count < 1 || per <= 0 {
		return Rate{}, fmt.Errorf("%q is not a rate: write a number of requests per s, m, h or d, as in 60/m", text)
	}
	return Rate{int(count), per, text}, nil
}

// An account is what one caller is using.
type account struct {
	*quotas
	allowance *rate.Limiter // nil for no limit
	open      int           // HTTP requests; guarded by the ledger's lock
}

// A ledger keeps an account for as long as it differs from a new one.
type ledger struct {
	all  quotas
	rate Rate

	mu      sync.Mutex
	byKey   map[string]*account
	sweepAt int
}

// open returns an account, which must be closed. Where callers are not identified, the
// rate limit applies to each address, and there is no quota for each caller, since one
// address may be a proxy for all.
func (l *ledger) open(caller *backend.Caller, r *http.Request) *account {
	key := caller.Key()
	if caller == nil && l.rate.count > 0 {
		key, _, _ = net.SplitHostPort(r.RemoteAddr)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	a := l.byKey[key]
	if a == nil {
		l.sweep()
		a = l.newAccount(caller != nil)
		l.byKey[key] = a
	}
	a.open++
	return a
}

func (l *ledger) close(a *account) {
	l.mu.Lock()
	defer l.mu.Unlock()
	a.open--
}

func (l *ledger) newAccount(identified bool) *account {
	a := &account{quotas: &l.all}
	if identified {
		share := func(of *quota) quota { return quota{limit: of.limit / limits.CallerShares, within: of} }
		a.quotas = &quotas{share(&l.all.requests), share(&l.all.streams), share(&l.all.bodies)}
	}
	if l.rate.count > 0 {
		a.allowance = rate.NewLimiter(rate.Limit(float64(l.rate.count)/l.rate.per.Seconds()), l.rate.count)
	}
	return a
}

// sweep needs l.mu, and does its work each time that the ledger has doubled.
func (l *ledger) sweep() {
	const few = 64
	if len(l.byKey) >= l.sweepAt {
		maps.DeleteFunc(l.byKey, func(_ string, a *account) bool {
			return a.open == 0 && (a.allowance == nil || a.allowance.Tokens() >= float64(l.rate.count))
		})
		l.sweepAt = 2*len(l.byKey) + few
	}
}

// spend counts n requests against the rate, unless it refuses them.
func (l *ledger) spend(a *account, n int) *refusal {
	now := time.Now()
	switch {
	case a.allowance == nil || n == 0 || a.allowance.AllowN(now, n):
		return nil
	case n > l.rate.count:
		return tooMany(l.rate.per, "a batch of %d requests passes the limit of %s: send them one by one", n, l.rate.text)
	}
	wait := time.Duration((float64(n) - a.allowance.TokensAt(now)) / float64(a.allowance.Limit()) * float64(time.Second))
	return tooMany(wait, "you have passed the limit of %s requests, and this one did not run: try again in %d s", l.rate.text, wholeSeconds(wait))
}
