package database

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

// settings are what a script has SET. A connection that replaces a lost one gets
// them again: without them, statements would reach another schema, or run as
// another role, and nothing would say so.
type settings struct {
	mu     sync.Mutex
	custom []string // names with a dot, which PostgreSQL does not list
	values [][][]byte
}

// noteSettings has cn save its settings soon, if t may have changed one.
func (cn *postgresConn) noteSettings(t translation) {
	s := cn.settings
	for _, words := range t.statements {
		cn.unsaved = cn.unsaved || words[0] == "SET" && leavesState(words) || words[0] == "RESET" || words[0] == "DISCARD"
	}
	if !cn.unsaved {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	all := words(t.text)
	for i, word := range all {
		if word != "SET" || i > 0 && all[i-1] != ";" {
			continue
		}
		rest := all[i+1:]
		if len(rest) > 0 && rest[0] == "SESSION" {
			rest = rest[1:]
		}
		end := slices.IndexFunc(rest, func(word string) bool { return word == "=" || word == "TO" || word == ";" })
		name := strings.ReplaceAll(strings.Join(rest[:max(end, 0)], ""), `"`, "")
		if strings.Contains(name, ".") && !slices.Contains(s.custom, name) {
			s.custom = append(s.custom, name)
		}
	}
}

// saveSettings asks the server for them, once no rollback can change them.
func (cn *postgresConn) saveSettings(ctx context.Context) {
	if !cn.unsaved || cn.pg.TxStatus() != 'I' {
		return
	}
	// The role comes last, since it may lack the right to set the others.
	const query = `SELECT name, current_setting(name, true) FROM (
		SELECT name, 1 FROM pg_catalog.pg_settings WHERE source = 'session' AND name NOT LIKE 'transaction\_%'
		UNION SELECT unnest($1::text[]), 1
		UNION VALUES ('session_authorization', 2), ('role', 3)
	) AS s (name, place) WHERE current_setting(name, true) IS NOT NULL ORDER BY place`
	s := cn.settings
	var custom value.List
	s.mu.Lock()
	for _, name := range s.custom {
		custom = append(custom, value.String(name))
	}
	s.mu.Unlock()
	names, _ := appendArray(nil, custom, oidText) // they were in a statement, so they are text
	if found := cn.pg.ExecParams(ctx, query, [][]byte{names}, nil, nil, nil).Read(); found.Err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.values, cn.unsaved = found.Rows, false
	}
}

func (cn *postgresConn) restoreSettings(ctx context.Context) error {
	cn.settings.mu.Lock()
	values := cn.settings.values
	cn.settings.mu.Unlock()
	for _, pair := range values {
		cn.state = true
		if err := cn.pg.ExecParams(ctx, "SELECT set_config($1, $2, false)", pair, nil, nil, nil).Read().Err; err != nil {
			return fmt.Errorf("setting %s again on a new connection: %w", pair[0], cn.explain(err))
		}
	}
	return nil
}
