package database

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/grant"
)

// A postgresServer is what a DB's connections have in common.
type postgresServer struct {
	url       string
	grants    *grant.Set
	mode      Mode
	settings  settings
	functions functionList
	pooling   pooling
}

type postgresConn struct {
	pg       *pgconn.PgConn
	server   *postgresServer
	mode     Mode
	state    bool
	unsaved  bool // a statement may have changed the settings
	untidy   bool // a read-only one may have left what a rollback does not remove
	defined  bool // one may have changed a function
	lastUsed time.Time
	arrays   map[uint32]arrayType
	decimals map[[sha256.Size]byte]bool // by statement: whether its floats must go as numeric
}

func (db *DB) locatePostgres(grants *grant.Set, url string, mode Mode) error {
	server := &postgresServer{url: url, grants: grants, mode: mode}
	db.Dialect, db.changesSession = Postgres, server.changesSession
	db.connect = func(ctx context.Context) (conn, error) {
		cn, err := server.dial(ctx)
		if err != nil {
			return nil, err
		}
		if err := cn.restoreSettings(ctx); err != nil {
			cn.close()
			return nil, err
		}
		cn.readFunctions(ctx)
		return cn, nil
	}
	_, err := Postgres.parseURL(url)
	return err
}

func (s *postgresServer) dial(ctx context.Context) (*postgresConn, error) {
	config, options, err := configure(s.url, s.grants)
	if err != nil {
		return nil, err
	}
	pg, err := connectPostgres(ctx, config, options, s.grants)
	if err != nil {
		return nil, explainConnect(err, config)
	}
	return &postgresConn{pg: pg, server: s, mode: s.mode, lastUsed: time.Now(), arrays: map[uint32]arrayType{}}, nil
}

func connectPostgres(ctx context.Context, config *pgconn.Config, options clientOptions, grants *grant.Set) (*pgconn.PgConn, error) {
	var server atomic.Value // the address that the grants let through
	config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		if network != "unix" && server.Load() == address { // a request to cancel goes by address, not by name
			return new(net.Dialer).DialContext(ctx, network, address)
		}
		return grants.Dial(ctx, network, address)
	}
	options.apply(config)
	config.BuildContextWatcherHandler = func(pg *pgconn.PgConn) ctxwatch.Handler {
		server.Store(pg.Conn().RemoteAddr().String())
		return &pgconn.CancelRequestContextWatcherHandler{Conn: pg, DeadlineDelay: limits.DatabaseStopWait}
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, limits.ConnectWait)
	config.MaxProtocolMessageBodyLen = 2 * limits.QueryResultBytes // bytea travels as hex
	return pgconn.ConnectConfig(ctx, config)
}

func explainConnect(err error, config *pgconn.Config) error {
	if refusal, ok := errors.AsType[*grant.Refusal](err); ok {
		return refusal
	}
	_, address := pgconn.NetworkAddress(config.Host, config.Port)
	cause := err.Error()
	if fromServer, ok := errors.AsType[*pgconn.PgError](err); ok {
		if cause = fromServer.Message; strings.Contains(cause, "unsupported startup parameter") {
			cause += "\na pooler takes few settings in the URL; use ALTER ROLE … SET, or SET LOCAL in transaction(fn)"
		}
	} else if network, ok := errors.AsType[*net.OpError](err); ok {
		cause = network.Err.Error()
	} else if inner := errors.Unwrap(err); inner != nil {
		cause, _, _ = strings.Cut(inner.Error(), "\n")
		cause = strings.TrimPrefix(cause, address+" ("+config.Host+"): ")
	}
	return fmt.Errorf("cannot connect to PostgreSQL at %s: %s", address, cause)
}

func (cn *postgresConn) explain(err error) error {
	if _, ok := errors.AsType[*pgproto3.ExceededMaxBodyLenErr](err); ok {
		return errTooLarge()
	}
	e, ok := errors.AsType[*pgconn.PgError](err)
	switch {
	case !ok && err != nil && cn.pg.IsClosed():
		return fmt.Errorf("the connection to PostgreSQL was lost: %w", err)
	case !ok:
		return err
	case e.Code == "25006" && cn.mode == ReadOnly:
		return errReadOnly
	case e.Code == "25P02":
		return errRolledBack
	case e.Code == "42P18" || e.Code == "42804" && strings.Contains(e.Message, "polymorphic"):
		e.Hint = "give the parameter a type, as in ?::text"
	}
	message := fmt.Sprintf("%s (SQLSTATE %s)", e.Message, e.Code)
	for _, line := range []string{e.Detail, e.Hint} {
		if line != "" {
			message += "\n" + line
		}
	}
	return errors.New(message)
}

func (cn *postgresConn) control(ctx context.Context, text string) error {
	cn.lastUsed = time.Now()
	return cn.explain(cn.pg.Exec(ctx, cn.tidied(text)).Close())
}

func (cn *postgresConn) commit(ctx context.Context) error {
	switch {
	case cn.pg.TxStatus() == 'E': // COMMIT would roll back, and report no error
		return errRolledBack
	case cn.mode == ReadOnly:
		return cn.control(ctx, "ROLLBACK")
	}
	defer cn.settle(ctx)
	return cn.control(ctx, "COMMIT")
}

func (cn *postgresConn) inTransaction() bool { return !cn.pg.IsClosed() && cn.pg.TxStatus() != 'I' }
func (cn *postgresConn) hasState() bool      { return cn.state }
func (cn *postgresConn) lost() bool          { return cn.pg.IsClosed() }

// usable asks the server after a pause, in which it may have restarted.
func (cn *postgresConn) usable(ctx context.Context) bool {
	if !cn.lost() && time.Since(cn.lastUsed) >= time.Second {
		_ = cn.pg.Ping(ctx) // lost has the answer
	}
	cn.readFunctions(ctx)
	return !cn.lost()
}

func (cn *postgresConn) close() {
	ctx, cancel := context.WithTimeout(context.Background(), limits.DatabaseStopWait)
	defer cancel()
	_ = cn.pg.Close(ctx) // it is closed either way
}
