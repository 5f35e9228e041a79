package database

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

// mysqlParts returns the statements of a text, and the rest of it if that may be the body of one.
func mysqlParts(tokens []string) (statements, body []part) {
	all := MySQL.split(tokens)
	for i, p := range all {
		defines := p.words[0] == "CREATE" && hasAny(p.words, "PROCEDURE", "FUNCTION", "TRIGGER", "EVENT") && hasAny(p.words, "BEGIN")
		if defines || hasPhrase(p.words, "BEGIN", "NOT", "ATOMIC") {
			return all[:i+1], all[i+1:]
		}
	}
	return all, nil
}

func (cn *mysqlConn) check(statements []part, s statement) error {
	switch {
	case len(statements) == 0:
		return errEmpty
	case len(statements) > 1 && (s.wantRows || len(s.params) > 0):
		return errSeveral
	case slices.ContainsFunc(statements, func(p part) bool { return setsOtherEncoding(p.words) }):
		return errEncoding
	case cn.server.mode == ReadOnly:
		return checkMySQLReadOnly(statements, s)
	}
	for _, p := range statements {
		switch words := p.words; {
		case words[0] == "SET" && hasAny(words, "AUTOCOMMIT", "`AUTOCOMMIT`", "COMPLETION_TYPE"):
			return errors.New("a statement cannot change when the session commits\nuse transaction(fn)")
		case s.enclosed && controlsTransaction(words):
			return errEnds
		case s.enclosed && !keepsTransaction(words):
			return fmt.Errorf("MySQL would commit the transaction before this %s, and could not roll it back\nrun it outside transaction(fn)", words[0])
		case !s.enclosed && len(statements) == 1 && words[0] == "SET" && wordAt(words, 1) == "TRANSACTION":
			return errors.New("SET TRANSACTION could reach another call's transaction\nuse SET SESSION TRANSACTION")
		}
	}
	return nil
}

func reads(words []string) bool {
	return isOneOf(words[0], "SELECT", "WITH", "(", "VALUES", "TABLE", "SHOW", "EXPLAIN", "DESCRIBE", "DESC", "DO", "HELP")
}

// keepsTransaction is false of the many statements that commit without saying so.
func keepsTransaction(words []string) bool {
	switch words[0] {
	case "CREATE", "DROP":
		return hasPhrase(words[:min(len(words), 5)], "TEMPORARY", "TABLE")
	case "SET":
		if at := slices.Index(words, "FOR"); wordAt(words, 1) == "STATEMENT" && wordAt(words, at+1) != "" && at > 0 {
			return keepsTransaction(words[at+1:])
		}
		return !isOneOf(wordAt(words, 1), "PASSWORD", "DEFAULT")
	}
	return reads(words) ||
		isOneOf(words[0], "INSERT", "UPDATE", "DELETE", "REPLACE", "CALL", "USE", "SAVEPOINT", "RELEASE", "ROLLBACK", "PREPARE", "EXECUTE", "DEALLOCATE")
}

// checkMySQLReadOnly lets through only what cannot end the read-only transaction
// that it runs in, or act outside it. The server refuses the other changes.
func checkMySQLReadOnly(statements []part, s statement) error {
	words := statements[0].words
	sets := isOneOf(words[0], "SET", "USE") && !hasAny(words, "STATEMENT", "GLOBAL", "PERSIST", "PERSIST_ONLY", "PASSWORD", "DEFAULT",
		"TRANSACTION", "AUTOCOMMIT", "`AUTOCOMMIT`", "RESOURCE")
	switch {
	case len(statements) > 1:
		return errOneAtATime
	case slices.ContainsFunc(statements[0].tokens, func(token string) bool { return codeCommentLength(token) > 0 }):
		return errors.New("a read-only database takes no comment that holds code, such as /*! … */")
	case controlsTransaction(words) && s.enclosed:
		return errEnds
	case isOneOf(words[0], "CALL", "PREPARE", "EXECUTE"):
		return fmt.Errorf("a read-only database takes no %s, since what that runs could end the read-only transaction\nwrite the SELECT itself", words[0])
	case !reads(words) && !sets || writesFile(s.text):
		return errReadOnly
	case !s.enclosed && (sets || hasPhrase(words, "GET_LOCK", "(") || hasPhrase(words, "INTO", "@") || setsForLater(words)):
		return errNotKept
	}
	return nil
}

// setsForLater reports whether a statement has @name := for a variable that it does not read itself.
func setsForLater(words []string) bool {
	set, read := map[string]bool{}, map[string]bool{}
	for i, word := range words {
		if word == "@" && wordAt(words, i+2) == ":" {
			set[words[i+1]] = true
		} else if word == "@" {
			read[wordAt(words, i+1)] = true
		}
	}
	maps.DeleteFunc(set, func(name string, _ bool) bool { return read[name] })
	return len(set) > 0
}

// writesFile reads the text both ways, since the server's sql_mode decides what a backslash means.
func writesFile(text string) bool {
	plain := MySQL.syntax
	plain.backslashes = false
	return slices.ContainsFunc([]syntax{MySQL.syntax, plain}, func(s syntax) bool { return hasAny(s.words(text), "OUTFILE", "DUMPFILE") })
}

// leavesMySQLState also holds for a procedure, which may do anything.
func leavesMySQLState(p part) bool {
	words := p.words
	switch words[0] {
	case "SET":
		return !isOneOf(wordAt(words, 1), "TRANSACTION", "STATEMENT", "GLOBAL", "PASSWORD", "DEFAULT")
	case "USE", "PREPARE", "EXECUTE", "LOCK", "HANDLER", "CALL":
		return true
	case "CREATE":
		return hasAny(words[:min(len(words), 4)], "TEMPORARY")
	}
	return hasPhrase(words, ":", "=") || hasPhrase(words, "INTO", "@") || hasPhrase(words, "GET_LOCK", "(")
}

func (cn *mysqlConn) mayLeaveState(s statement) bool {
	return slices.ContainsFunc(MySQL.split(MySQL.tokenize(s.text)), leavesMySQLState)
}

func changesMySQLSession(s statement) bool {
	return slices.ContainsFunc(MySQL.split(MySQL.tokenize(s.text)), func(p part) bool {
		return p.words[0] != "CALL" && leavesMySQLState(p) || isOneOf(p.words[0], "DROP", "DEALLOCATE", "UNLOCK")
	})
}

// mysqlSettings are the SET and USE statements that a script has run. A connection
// that replaces a lost one runs them again, or it would reach another database in silence.
type mysqlSettings struct {
	mu   sync.Mutex
	list []mysqlSetting
}

type mysqlSetting struct {
	subject string // a later one with the same makes this one void
	text    string
	params  []value.Value
}

func (m *mysqlSettings) note(p part, params []value.Value) {
	words := p.words
	ownVariable := wordAt(words, 1) == "@" && wordAt(words, 2) != "@" // its value may have come from a query
	if !isOneOf(words[0], "SET", "USE") || !leavesMySQLState(p) || ownVariable {
		return
	}
	subject := strings.Join(words, " ")
	if words[0] == "USE" {
		subject = "USE"
	} else if !slices.Contains(words, ",") {
		subject, _, _ = strings.Cut(subject, "=")
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.list = slices.DeleteFunc(slices.Clone(m.list), func(old mysqlSetting) bool { return old.subject == subject })
	m.list = append(m.list, mysqlSetting{subject, strings.Join(p.tokens, ""), params})
}

func (cn *mysqlConn) restoreSettings(ctx context.Context) error {
	m := &cn.server.settings
	m.mu.Lock()
	list := m.list
	m.mu.Unlock()
	for _, setting := range list {
		if _, err := cn.send(ctx, MySQL.tokenize(setting.text), statement{params: setting.params}); err != nil {
			return fmt.Errorf("running %.80s again on a new connection: %w", setting.subject, err)
		}
	}
	return nil
}
