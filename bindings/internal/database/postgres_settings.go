package database

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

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

// note records what a statement may have done to the session.
func (cn *postgresConn) note(t translation, e effects) {
	cn.state, cn.unsaved = cn.state || e.any(), cn.unsaved || e.setting
	cn.defined = cn.defined || slices.ContainsFunc(t.statements, func(words []string) bool {
		return isOneOf(words[0], "CREATE", "ALTER") && hasAny(words, "FUNCTION", "PROCEDURE", "EXTENSION")
	})
	s := &cn.server.settings
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range e.custom {
		if !slices.Contains(s.custom, name) {
			s.custom = append(s.custom, name)
		}
	}
}

// settle passes on to the other connections what no rollback can change any more.
func (cn *postgresConn) settle(ctx context.Context) {
	if cn.pg.TxStatus() != 'I' {
		return
	}
	if cn.defined {
		cn.defined, cn.decimals = false, nil
		cn.server.functions.set(cn.server.functions.get(), time.Time{})
	}
	if cn.unsaved && !cn.server.pooling.byTransaction.Load() {
		cn.saveSettings(ctx)
	}
}

func (cn *postgresConn) saveSettings(ctx context.Context) {
	// The role comes last, since it may lack the right to set the others.
	const query = `SELECT name, current_setting(name, true) FROM (
		SELECT name, 1 FROM pg_catalog.pg_settings WHERE source = 'session' AND name NOT LIKE 'transaction\_%'
		UNION SELECT unnest($1::text[]), 1
		UNION VALUES ('session_authorization', 2), ('role', 3)
	) AS s (name, place) WHERE current_setting(name, true) IS NOT NULL ORDER BY place`
	s := &cn.server.settings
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
	// Times are read in this form. Given at start-up, it would also undo the role's order of day and month.
	if !strings.HasPrefix(cn.pg.ParameterStatus("DateStyle"), "ISO") {
		if err := cn.control(ctx, "SET DateStyle = ISO"); err != nil {
			return err
		}
	}
	s := &cn.server.settings
	s.mu.Lock()
	values := s.values
	s.mu.Unlock()
	for _, pair := range values {
		if err := cn.pg.ExecParams(ctx, "SELECT set_config($1, $2, false)", pair, nil, nil, nil).Read().Err; err != nil {
			return fmt.Errorf("setting %s again on a new connection: %w", pair[0], cn.explain(err))
		}
	}
	return nil
}
