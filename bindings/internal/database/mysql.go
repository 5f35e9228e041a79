package database

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/grant"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// mysqlDriver is what the driver's connections can do.
type mysqlDriver interface {
	driver.Conn
	driver.ConnPrepareContext
	driver.ExecerContext
	driver.QueryerContext
	driver.Pinger
	driver.Validator
}

// A mysqlServer is what a DB's connections have in common.
type mysqlServer struct {
	url      string
	grants   *grant.Set
	mode     Mode
	settings mysqlSettings
}

// A mysqlConn reaches MySQL or MariaDB.
type mysqlConn struct {
	driver   mysqlDriver
	socket   net.Conn // the driver's
	server   *mysqlServer
	host, id value.Value // the server's name, and its number for this connection
	open     bool        // a transaction is; the driver does not tell
	state    bool
	closed   bool
	lastUsed time.Time
}

func (db *DB) locateMySQL(grants *grant.Set, url string, mode Mode) error {
	db.Dialect, db.changesSession = MySQL, changesMySQLSession
	server := &mysqlServer{url: url, grants: grants, mode: mode}
	db.connect = func(ctx context.Context) (conn, error) {
		cn, err := server.dial(ctx)
		if err != nil {
			return nil, err
		}
		if err := cn.restoreSettings(ctx); err != nil {
			cn.close()
			return nil, err
		}
		return cn, nil
	}
	_, err := MySQL.parseURL(url)
	return err
}

func (s *mysqlServer) dial(ctx context.Context) (*mysqlConn, error) {
	config, err := configureMySQL(s.url, s.grants, s.mode)
	if err != nil {
		return nil, err
	}
	var socket net.Conn
	config.DialFunc = func(ctx context.Context, network, address string) (_ net.Conn, err error) {
		socket, err = s.grants.Dial(ctx, network, address)
		return socket, err
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, MySQL.errURL()
	}
	ctx, stop := context.WithTimeout(ctx, config.Timeout)
	defer stop()
	connected, err := connector.Connect(ctx)
	if err != nil {
		return nil, explainMySQLConnect(err, config.Addr)
	}
	cn := &mysqlConn{driver: connected.(mysqlDriver), socket: socket, server: s, lastUsed: time.Now()}
	var found Result
	rows, err := cn.driver.QueryContext(ctx, "SELECT CONCAT(@@hostname, ':', @@port), CONNECTION_ID()", nil)
	if err == nil {
		err = errors.Join(readRows(rows, &found), rows.Close())
	}
	if err != nil || len(found.Rows) != 1 {
		cn.close()
		return nil, fmt.Errorf("cannot connect to MySQL at %s: it did not say which connection this is: %w", config.Addr, err)
	}
	cn.host, cn.id = found.Rows[0][0], found.Rows[0][1]
	return cn, nil
}

func explainMySQLConnect(err error, address string) error {
	if refusal, ok := errors.AsType[*grant.Refusal](err); ok {
		return refusal
	}
	cause := err.Error()
	if fromServer, ok := errors.AsType[*mysql.MySQLError](err); ok {
		cause = fromServer.Message
	} else if network, ok := errors.AsType[*net.OpError](err); ok {
		cause = network.Err.Error()
	} else if errors.Is(err, context.DeadlineExceeded) {
		cause = "it did not answer in time"
	}
	return fmt.Errorf("cannot connect to MySQL at %s: %s", address, cause)
}

func (cn *mysqlConn) explain(err error) error {
	const changeInReadOnly, connectionKilled = 1792, 1927
	e, ok := errors.AsType[*mysql.MySQLError](err)
	switch {
	case err == nil || errors.Is(err, ErrTooLarge):
		return err
	case !ok && cn.lost():
		return fmt.Errorf("the connection to MySQL was lost: %w", err)
	case !ok:
		return err
	case e.Number == changeInReadOnly && cn.server.mode == ReadOnly:
		return errReadOnly
	case e.Number == connectionKilled:
		cn.close()
	}
	return fmt.Errorf("%s (error %d)", e.Message, e.Number)
}

// during runs work until ctx ends or work calls stop. The driver would only hang
// up, and the server would run on, so a second connection tells it to stop.
func (cn *mysqlConn) during(ctx context.Context, work func(ctx context.Context, stop func()) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	cn.lastUsed = time.Now()
	wanted, stop := context.WithCancel(ctx)
	defer stop()
	patient, hangUp := context.WithCancel(context.Background())
	defer hangUp()
	// The driver heeds no context while it skips the rows that are left.
	defer context.AfterFunc(patient, func() { _ = cn.socket.Close() })()
	killed := make(chan struct{})
	spare := context.AfterFunc(wanted, func() {
		defer close(killed)
		time.AfterFunc(limits.DatabaseStopWait, hangUp)
		cn.kill("QUERY")
	})
	err := work(patient, stop)
	if !spare() {
		select {
		case <-killed:
		case <-patient.Done(): // a late KILL must not meet the next statement
		}
	}
	if patient.Err() != nil {
		cn.close()
		go cn.kill("CONNECTION") // the first may have come before the statement
	}
	return cn.explain(err)
}

func (cn *mysqlConn) kill(what string) {
	ctx, stop := context.WithTimeout(context.Background(), limits.ConnectWait)
	defer stop()
	other, err := cn.server.dial(ctx)
	if err != nil {
		return
	}
	defer other.close()
	if other.host == cn.host { // on another server behind the same name, the number is somebody else's
		_, _ = other.driver.ExecContext(ctx, fmt.Sprint("KILL ", what, " ", cn.id), nil) // it may have ended
	}
}

func (cn *mysqlConn) control(ctx context.Context, text string) error {
	return cn.during(ctx, func(ctx context.Context, _ func()) error {
		for statement := range strings.SplitSeq(text, "; ") { // a read-only connection takes one at a time
			cn.open = cn.open || strings.HasPrefix(statement, MySQL.begin)
			if _, err := cn.driver.ExecContext(ctx, statement, nil); err != nil {
				return err
			}
			cn.open = cn.open && statement != "COMMIT" && statement != "ROLLBACK"
		}
		return nil
	})
}

// askIfOpen depends on a savepoint lasting only in a transaction. MySQL has no variable that tells.
func (cn *mysqlConn) askIfOpen(ctx context.Context) {
	cn.open = cn.control(ctx, "SAVEPOINT mcpscript; RELEASE SAVEPOINT mcpscript") == nil || ctx.Err() != nil
}

func (cn *mysqlConn) commit(ctx context.Context) error {
	if cn.server.mode == ReadOnly {
		return cn.control(ctx, "ROLLBACK")
	}
	return cn.control(ctx, "COMMIT")
}

func (cn *mysqlConn) inTransaction() bool { return cn.open && !cn.lost() }
func (cn *mysqlConn) hasState() bool      { return cn.state }
func (cn *mysqlConn) lost() bool          { return cn.closed || !cn.driver.IsValid() }

// usable asks the server after a pause, in which it may have restarted.
func (cn *mysqlConn) usable(ctx context.Context) bool {
	if !cn.lost() && time.Since(cn.lastUsed) >= time.Second {
		_ = cn.during(ctx, func(ctx context.Context, _ func()) error { return cn.driver.Ping(ctx) }) // lost has the answer
	}
	return !cn.lost()
}

func (cn *mysqlConn) close() {
	cn.closed = true
	_ = cn.driver.Close() // it is closed either way
}
