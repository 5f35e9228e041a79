package limits

import "time"

const (
	// QueryResultBytes is the most data that one query returns, counting 32 bytes
	// for each value besides its text. It also bounds a statement, a parameter and
	// any one value in SQLite. More is an error.
	QueryResultBytes = 32 << 20

	// MemoryDatabaseBytes is the largest database or store in memory. A change
	// that would pass it is an error. So is a statement that needs more than twice
	// this much memory in SQLite.
	MemoryDatabaseBytes = 128 << 20

	// MemoryStores is how many stores in memory the top levels of a server's scripts
	// can always open, counting those of earlier saves. More may be an error.
	MemoryStores = 128

	// DatabaseConnections is how many statements and transactions run at once on
	// one open database. Further ones wait.
	DatabaseConnections = 8

	// DatabaseIdleConnections is how many unused connections one served file
	// keeps, to all its databases. Past it the oldest is closed.
	DatabaseIdleConnections = 16

	// DatabaseIdleTime is how long an unused connection to a database is kept.
	// Then it is closed.
	DatabaseIdleTime = 60 * time.Second

	// DatabaseLockWait is how long a statement waits for an SQLite file that
	// another connection has locked, or for another call that has changed the
	// session to end. Past it the statement is an error.
	DatabaseLockWait = 30 * time.Second

	// DatabaseStopWait is how long a database has, once a call is stopped, to end
	// its statement and then to roll back. Past it the connection is closed.
	DatabaseStopWait = 500 * time.Millisecond

	// PoolerProbeWait is how long the check may take that finds out whether a pooler in front
	// of PostgreSQL shares sessions. Past it sessions count as private, but a change to the
	// session inside a transaction is an error.
	PoolerProbeWait = 3 * time.Second

	// StoreKeyBytes is the longest key in a store. A longer one is an error.
	StoreKeyBytes = 1024

	// StoreValueBytes is the largest value in a store, as it is encoded there. A
	// larger one is an error.
	StoreValueBytes = 16 << 20
)
