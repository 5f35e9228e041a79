package database

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// effects are what a statement may leave on its connection after the transaction.
// PostgreSQL reports few of them, so they are read from the text.
type effects struct {
	// evident is set if something is left for certain: it is false of code that
	// may clean up after itself.
	evident bool
	setting bool
	object  bool     // a temporary table, a prepared statement, a lock or the like
	custom  []string // names of settings with a dot, which PostgreSQL does not list
}

func (e effects) any() bool { return e.setting || e.object }

func (e *effects) addCode(inner effects) {
	e.evident, e.setting, e.object = e.evident || inner.evident, e.setting || inner.setting, e.object || inner.object
	e.custom = append(e.custom, inner.custom...)
}

// functions are the database's own that have effects, by name in upper case.
type functions map[string]effects

func (known functions) effectsOf(statements [][]string, params []value.Value) (e effects) {
	for _, words := range statements {
		e.readCommand(words)
		for i, word := range words {
			switch {
			case words[0] == "DO" && (word[0] == '$' || word[0] == '\''):
				e.addCode(known.effectsOfCode(unquote(word)))
			case wordAt(words, i+1) != "(" || isOneOf(wordAt(words, i-1), "FUNCTION", "PROCEDURE"):
			case word == "SET_CONFIG":
				e.readSetConfig(words[i+2:], params)
			case word == "SETSEED", strings.HasPrefix(word, "PG_ADVISORY_LOCK"), strings.HasPrefix(word, "PG_TRY_ADVISORY_LOCK"):
				e.object, e.evident = true, true
			default:
				e.addCode(known[strings.Trim(word, `"`)])
			}
		}
	}
	return e
}

func (e *effects) readCommand(words []string) {
	setting, object := false, false
	switch words[0] {
	case "SET":
		setting = !isOneOf(wordAt(words, 1), "LOCAL", "TRANSACTION", "CONSTRAINTS")
		name := strings.TrimPrefix(strings.Join(words[1:], " "), "SESSION ")
		name, _, _ = strings.Cut(strings.Replace(name, " TO ", "=", 1), "=")
		e.noteName(strings.NewReplacer(" ", "", `"`, "").Replace(name))
	case "RESET", "DISCARD":
		e.setting = true // it leaves nothing, but what was saved is out of date
	case "PREPARE", "LISTEN", "LOAD":
		object = wordAt(words, 1) != "TRANSACTION"
	case "DECLARE":
		object = hasPhrase(words, "WITH", "HOLD")
	case "CREATE", "SELECT", "WITH", "EXPLAIN":
		object = makesTemporary(words) && !hasPhrase(words, "ON", "COMMIT", "DROP")
	}
	e.setting, e.object, e.evident = e.setting || setting, e.object || object, e.evident || setting || object
}

func makesTemporary(words []string) bool {
	for i, word := range words {
		before := wordAt(words, i-1)
		if isOneOf(word, "TEMP", "TEMPORARY") && isOneOf(before, "CREATE", "REPLACE", "GLOBAL", "LOCAL", "INTO") && !namesTable(words, i) ||
			isOneOf(word, "PG_TEMP", `"PG_TEMP"`) && wordAt(words, i+1) == "." && (words[0] == "CREATE" || before == "INTO") {
			return true
		}
	}
	return false
}

// namesTable is true of a table that is called temp.
func namesTable(words []string, i int) bool {
	return isOneOf(wordAt(words, i-2), "INSERT", "MERGE") || isOneOf(wordAt(words, i+1), "FROM", ".", "")
}

// readSetConfig reads from after the opening parenthesis.
func (e *effects) readSetConfig(words []string, params []value.Value) {
	end := 0
	for depth := 1; end < len(words) && depth > 0; end++ {
		switch words[end] {
		case "(":
			depth++
		case ")":
			depth--
		}
	}
	isLocal := wordAt(words, end-2)
	if n, err := strconv.Atoi(strings.TrimPrefix(isLocal, "$")); err == nil && 0 < n && n <= len(params) && params[n-1] == value.Bool(true) {
		return
	}
	if isOneOf(isLocal, "TRUE", "'T'", "'TRUE'") {
		return
	}
	e.setting = true
	e.evident = true
	e.noteName(unquote(wordAt(words, 0)))
	for _, param := range params {
		if name, ok := param.(value.String); ok && strings.HasPrefix(wordAt(words, 0), "$") {
			e.noteName(string(name))
		}
	}
}

func (e *effects) noteName(name string) {
	plain := span(name, func(b byte) bool { return b < 0x80 && isLetter(b) || isDigit(b) || b == '.' })
	if plain == len(name) && strings.Contains(name, ".") {
		e.custom = append(e.custom, strings.ToLower(name))
	}
}

// effectsOfCode reads a function's body, in which a statement may also follow a
// keyword, or be in a string for EXECUTE.
func (known functions) effectsOfCode(code string) effects {
	var statements [][]string
	for _, p := range Postgres.split(Postgres.tokenize(code)) {
		start := 0
		for i, word := range p.words {
			if isOneOf(word, "BEGIN", "THEN", "ELSE", "LOOP") && isOneOf(wordAt(p.words, i+1), "SET", "CREATE", "PREPARE", "LISTEN") {
				statements, start = append(statements, p.words[start:i+1]), i+1
			}
			if word[0] == '\'' && isOneOf("EXECUTE", wordAt(p.words, i-1), wordAt(p.words, i-3)) { // or after format(
				statements = append(statements, postgresStatements(Postgres.tokenize(unquote(word)))...)
			}
		}
		statements = append(statements, p.words[start:])
	}
	e := known.effectsOf(slices.DeleteFunc(statements, func(words []string) bool { return words[0] == "DO" }), nil)
	e.evident = e.evident && !slices.ContainsFunc(statements, cleansUp)
	return e
}

func cleansUp(words []string) bool {
	return hasAny(words, "DROP", "TRUNCATE", "DEALLOCATE", "UNLISTEN", "RESET") ||
		slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "PG_ADVISORY_UNLOCK") })
}

// unquote returns what is inside single quotes or dollar quotes, or "".
func unquote(word string) string {
	if inside, ok := strings.CutPrefix(word, "'"); ok {
		return strings.ReplaceAll(strings.TrimSuffix(inside, "'"), "''", "'")
	}
	if pieces := strings.SplitN(word, "$", 3); len(pieces) == 3 && pieces[0] == "" {
		return strings.TrimSuffix(pieces[2], "$"+pieces[1]+"$")
	}
	return ""
}

// A functionList is read from the server now and then, for all of a DB's connections.
type functionList struct {
	mu    sync.Mutex
	known functions // never changed, only replaced
	read  time.Time
}

func (l *functionList) get() functions {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.known
}

func (l *functionList) set(known functions, read time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.known, l.read = known, read
}

func (l *functionList) isFresh() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return time.Since(l.read) < limits.DatabaseIdleTime
}

// readFunctions finds those that have effects, then those that call them, and so on.
func (cn *postgresConn) readFunctions(ctx context.Context) {
	if cn.mode == Serial || cn.server.functions.isFresh() {
		return
	}
	const query = `SELECT upper(proname), prosrc FROM pg_catalog.pg_proc p JOIN pg_catalog.pg_language l ON l.oid = prolang
		WHERE lanname IN ('sql', 'plpgsql') AND p.oid >= 16384 AND prosrc ~* $1`
	known := functions{}
	for suspects := []string{`set_config|\mtemp|pg_temp|advisory_lock|(^|;|'|\mbegin|\mthen|\melse|\mloop)\s*(set|prepare|listen)\s`}; len(suspects) > 0; {
		// A server that only resembles PostgreSQL may refuse this, and then none is known.
		found := cn.pg.ExecParams(ctx, query, [][]byte{[]byte(strings.Join(suspects, "|"))}, nil, nil, nil).Read()
		suspects = nil
		for _, row := range found.Rows {
			name, e := string(row[0]), known.effectsOfCode(string(row[1]))
			if e.any() && !known[name].any() {
				known[name], suspects = e, append(suspects, regexp.QuoteMeta(name))
			}
		}
	}
	if !cn.lost() && ctx.Err() == nil {
		cn.server.functions.set(known, time.Now())
	}
}
