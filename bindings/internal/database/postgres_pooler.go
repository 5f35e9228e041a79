package database

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"sync/atomic"

	"github.com/mcpscript/mcpscript/internal/limits"
)

var errPooled = errors.New("the statement would change a session that a pooler lends to other clients after each transaction\n" +
	"in transaction(fn), use SET LOCAL, set_config(…, true) or ON COMMIT DROP; for a lasting setting, use ALTER ROLE … SET")

var errNoSpare = errors.New("the pooler has no session to spare")

// pooling is what is known of a pooler in front of the server, such as PgBouncer.
type pooling struct{ none, byTransaction atomic.Bool }

// checkPooling refuses effects that would be lost to this script, and would reach other clients.
func (cn *postgresConn) checkPooling(ctx context.Context, e effects) error {
	p := &cn.server.pooling
	if cn.mode != ReadWrite || !e.evident || p.none.Load() {
		return nil
	}
	if !p.byTransaction.Load() {
		shared, err := cn.isPooledByTransaction(ctx)
		if errors.Is(err, errNoSpare) && cn.inTransaction() {
			return errPooled // this transaction may be what holds the only session
		} else if errors.Is(err, errNoSpare) {
			err = nil // so cn holds one even while it is idle
		}
		if err != nil || !shared {
			p.none.Store(err == nil)
			return err
		}
		p.byTransaction.Store(true)
	}
	return errPooled
}

// isPooledByTransaction sees whether two new connections each keep a process of their own.
// A pooler does not announce itself, but gives itself away by reporting a made-up process
// id.
func (cn *postgresConn) isPooledByTransaction(ctx context.Context) (bool, error) {
	if pid, err := cn.process(ctx); err != nil || pid == strconv.Itoa(int(cn.pg.PID())) {
		return false, err
	}
	probing, stop := context.WithTimeout(ctx, limits.PoolerProbeWait)
	defer stop()
	var probes [2]*postgresConn
	owners := map[string]int{}
	for _, which := range []int{0, 0, 1, 0, 1, 1} {
		if probes[which] == nil {
			probe, err := cn.server.dial(probing)
			if err != nil {
				return false, cmp.Or(ctx.Err(), errNoSpare)
			}
			defer probe.close()
			probes[which] = probe
		}
		pid, err := probes[which].process(probing)
		if err != nil {
			return false, cmp.Or(ctx.Err(), errNoSpare)
		}
		if owner, seen := owners[pid]; seen && owner != which || !seen && len(owners) > which {
			return true, nil
		}
		owners[pid] = which
	}
	return false, nil
}

func (cn *postgresConn) process(ctx context.Context) (string, error) {
	found := cn.pg.ExecParams(ctx, "SELECT pg_catalog.pg_backend_pid()", nil, nil, nil, nil).Read()
	if len(found.Rows) == 0 {
		return "", cn.explain(found.Err)
	}
	return string(found.Rows[0][0]), nil
}
