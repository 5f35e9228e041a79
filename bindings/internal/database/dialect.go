package database

// A Dialect is what differs between the kinds of database, apart from how their
// connections work.
type Dialect struct {
	Name   string
	scheme string // of its URLs
	syntax

	begin, beginReadOnly string
	// keepsReadOnlyState is set if a read-only connection can safely keep temporary tables.
	keepsReadOnlyState bool
	// inList is what to write for IN (?) with a list.
	inList string
	// oneList passes a list as the only parameter. It is "" where the type of the place tells.
	oneList string
	// recalls are the functions that report on the connection's last statement.
	recalls       []string
	recallInstead string
}

// syntax is how text is cut into tokens.
type syntax struct {
	quotes         string // each character that opens a string or a name
	backslashes    bool   // they escape in every string
	dollarQuotes   bool   // $$text$$, and E'text' with backslashes
	nestedComments bool   // and a carriage return ends a comment
	hashComments   bool   // and -- needs a space after it, and /*! holds code
}

// The dialects.
var (
	SQLite = &Dialect{
		Name:   "SQLite",
		syntax: syntax{quotes: "'\"`["},
		// A transaction that took the lock only at its first write could fail there at once.
		begin:              "BEGIN IMMEDIATE",
		beginReadOnly:      "BEGIN",
		keepsReadOnlyState: true,
		inList:             "IN (SELECT value FROM json_each(?))",
		oneList:            "json(?)",
		recalls:            []string{"CHANGES"},
		recallInstead:      "use the rows_affected of exec, or run both statements in transaction(fn)",
	}
	Postgres = &Dialect{
		Name:   "PostgreSQL",
		scheme: "postgres",
		syntax: syntax{quotes: `'"`, dollarQuotes: true, nestedComments: true},
		begin:  "BEGIN",
		// Once it has taken a snapshot, PostgreSQL refuses READ WRITE.
		beginReadOnly: "BEGIN READ ONLY; SELECT 1",
		inList:        "= ANY(?)",
		recalls:       []string{"LASTVAL", "CURRVAL"},
		recallInstead: "query INSERT … RETURNING id, or run both statements in transaction(fn)",
	}
	MySQL = &Dialect{
		Name:          "MySQL",
		scheme:        "mysql",
		syntax:        syntax{quotes: "'\"`", backslashes: true, hashComments: true},
		begin:         "START TRANSACTION",
		beginReadOnly: "START TRANSACTION READ ONLY",
		inList:        "JSON_CONTAINS(?, JSON_ARRAY(column))",
		oneList:       "JSON_EXTRACT(?, '$')",
		recalls:       []string{"LAST_INSERT_ID", "ROW_COUNT", "FOUND_ROWS", "LASTVAL"},
		recallInstead: "run both statements in transaction(fn)",
	}
)

func (d *Dialect) beginFor(mode Mode) string {
	if mode == ReadOnly {
		return d.beginReadOnly
	}
	return d.begin
}
