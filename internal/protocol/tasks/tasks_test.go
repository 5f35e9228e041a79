package tasks

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

func open(t *testing.T, place string) *Manager {
	m := New(place, t.Logf)
	t.Cleanup(func() {
		runs := m.running()
		m.Close()
		for _, r := range runs {
			<-r.done
		}
	})
	return m
}

func onStores(t *testing.T, test func(t *testing.T, place string)) {
	t.Run("sqlite", func(t *testing.T) { test(t, filepath.Join(t.TempDir(), "new", "tasks.db")) })
	t.Run("postgres", func(t *testing.T) { test(t, testkit.Postgres(t)) })
}

func begin(t *testing.T, m *Manager, owner string) *Run {
	t.Helper()
	r, err := m.Begin(Job{Owner: owner, Tool: "job"})
	testkit.Must(t, err)
	return r
}

func finish(t *testing.T, m *Manager, owner, result string) (id string) {
	t.Helper()
	r := begin(t, m, owner)
	r.End(Result([]byte(result)))
	<-r.done
	return r.first.ID
}

func outcome(t *testing.T, m *Manager, owner, id string) string {
	t.Helper()
	task, err := m.Get(owner, id)
	testkit.Must(t, err)
	return string(task.Outcome)
}

func execute(t *testing.T, m *Manager, statement string) {
	t.Helper()
	_, err := m.store.db.query(statement)
	testkit.Must(t, err)
}

func wantError(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got the error %v, want %v", err, want)
	}
}

func TestOnlyATaskThatWasReadMakesRoom(t *testing.T) {
	m := open(t, "")
	unread, read := finish(t, m, "ada", "{}"), finish(t, m, "ada", "{}")
	for range limits.CallerTasks - 2 {
		begin(t, m, "ada")
	}
	_, err := m.Begin(Job{Owner: "ada"})
	wantError(t, err, ErrFull)
	begin(t, m, "bo")

	outcome(t, m, "ada", read)
	begin(t, m, "ada")
	_, err = m.Get("ada", read)
	wantError(t, err, ErrNotFound)
	outcome(t, m, "ada", unread)
}

func TestAResultWithNoRoomBecomesAnError(t *testing.T) {
	onStores(t, func(t *testing.T, place string) {
		m, result := open(t, place), `{"a":"`+strings.Repeat("x", 10_000)+`"}`
		first := finish(t, m, "ada", result)
		execute(t, m, "UPDATE {tasks} SET size = "+strconv.Itoa(limits.CallerTaskBytes-5000))
		if got := outcome(t, m, "ada", finish(t, m, "ada", result)); !strings.Contains(got, "its result was dropped") || !strings.Contains(got, `"isError":true`) {
			t.Errorf("got %.300s", got)
		}
		if outcome(t, m, "ada", first) != result || outcome(t, m, "ada", finish(t, m, "ada", result)) != result {
			t.Error("a result was lost")
		}
	})
}

func TestMemoryIsBoundedForAllCallers(t *testing.T) {
	m := open(t, "")
	id := finish(t, m, "ada", "{}")
	execute(t, m, "UPDATE {tasks} SET size = "+strconv.Itoa(limits.MemoryTaskBytes))
	_, err := m.Begin(Job{Owner: "bo"})
	wantError(t, err, ErrFull)
	outcome(t, m, "ada", id)
	begin(t, m, "bo")
}

func TestTheArgumentsOfRunningTasksAreBounded(t *testing.T) {
	m, share := open(t, ""), limits.RunningTaskBytes/limits.CallerShares
	for i := range limits.CallerShares {
		_, err := m.Begin(Job{Owner: strconv.Itoa(i), Size: share})
		testkit.Must(t, err)
		_, err = m.Begin(Job{Owner: "0", Size: 1})
		wantError(t, err, ErrFull)
	}
	_, err := m.Begin(Job{Owner: "another", Size: 1})
	wantError(t, err, ErrFull)
}

func TestATaskIsStoppedAtTheEndOfItsTime(t *testing.T) {
	m, stopped := open(t, ""), make(chan struct{})
	r := newRun(m, Job{Tool: "job"}, Task{ID: "A", Status: Working, Created: time.Now(), Expires: time.Now().Add(time.Hour)})
	testkit.Must(t, errors.Join(m.admit(r), m.store.insert("", &r.first)))
	r.Start(func() func() { return func() { close(stopped) } })
	r.keep(time.Millisecond)
	if <-stopped; !strings.Contains(outcome(t, m, "", "A"), "stopped after 1ms") {
		t.Error(outcome(t, m, "", "A"))
	}
}

func TestAnExpiredTaskIsGone(t *testing.T) {
	onStores(t, func(t *testing.T, place string) {
		m := open(t, place)
		id := finish(t, m, "", "{}")
		execute(t, m, "UPDATE {tasks} SET expires = {now} - 1")
		for _, id := range []string{id, "", "\x00", "A'A"} {
			_, err := m.Get("", id)
			wantError(t, err, ErrNotFound)
		}
		begin(t, m, "")
		if rows, err := m.store.db.query("SELECT id FROM {tasks}"); len(rows) != 1 {
			t.Errorf("the store has %v (error: %v)", rows, err)
		}
	})
}

func TestClosingFailsTheRunningTasks(t *testing.T) {
	onStores(t, func(t *testing.T, place string) {
		m := open(t, place)
		r := begin(t, m, "")
		m.Close()
		// A store that was too slow for Close leaves the task to its lease.
		other := open(t, place)
		testkit.Eventually(t, "the failure", func() bool { return strings.Contains(outcome(t, other, "", r.first.ID), "not run again") })
	})
}

func TestATaskOutlivesItsConnections(t *testing.T) {
	place := testkit.Postgres(t)
	m := open(t, place)
	r := begin(t, m, "")
	testkit.PostgresValue(t, place, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()")
	r.End(Result([]byte(`{"a":1}`)))
	if <-r.done; outcome(t, m, "", r.first.ID) != `{"a":1}` {
		t.Error("the result was lost")
	}
}

func TestARemovedStoreStopsItsTasksAndStartsAgain(t *testing.T) {
	onStores(t, func(t *testing.T, place string) {
		m, stopped := open(t, place), make(chan struct{})
		begin(t, m, "").Start(func() func() { return func() { close(stopped) } })
		if isPostgres(place) {
			testkit.PostgresValue(t, place, "DROP SCHEMA mcpscript_tasks CASCADE")
		} else if err := os.RemoveAll(filepath.Dir(place)); err != nil {
			t.Skip("this system keeps an open file")
		}
		if <-stopped; outcome(t, m, "", finish(t, m, "", "{}")) != "{}" {
			t.Error("the result was lost")
		}
	})
}

func TestANewerFormatIsRefused(t *testing.T) {
	onStores(t, func(t *testing.T, place string) {
		statement := "PRAGMA user_version = 2"
		if isPostgres(place) {
			statement = "UPDATE mcpscript_tasks.format SET version = 2"
		}
		execute(t, open(t, place), statement)
		if err := open(t, place).Check(); err == nil || !strings.Contains(err.Error(), "format 2") {
			t.Errorf("got the error %v", err)
		}
	})
}

// This row is what format 1 stores. It must stay readable.
func TestFormat1(t *testing.T) {
	onStores(t, func(t *testing.T, place string) {
		m := open(t, place)
		execute(t, m, `INSERT INTO {tasks} (id, owner, server, lease, expires, version, collected, size, state, outcome) VALUES ('A',
			'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855', 'B', {now} + 3600000, {now} + 3600000, 3, 0, 700,
			'{"tool":"job","status":"input_required","message":"hm","created":"2026-01-02T03:04:05Z","updated":"2026-01-02T03:04:06Z",
			"expires":"2026-01-04T03:04:05Z","round":1,"questions":[{"key":"k","method":"roots/list","params":{},"answer":{"roots":[]}}]}', '')`)
		got, err := m.Get("", "A")
		testkit.Must(t, err)
		created := time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
		want := &Task{
			ID: "A", Tool: "job", Status: InputRequired, Message: "hm", Created: created, Updated: created.Add(time.Second), Expires: created.Add(48 * time.Hour),
			Round: 1, Questions: []Question{{"k", "roots/list", []byte("{}"), []byte(`{"roots":[]}`)}},
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v", got)
		}
	})
}

func TestAnErrorNeverShowsThePassword(t *testing.T) {
	for _, place := range []string{"postgres://me:hunter2@[/x", "postgres://me:hunter2@127.0.0.1/x?sslmode=odd", "host=db password=hunter2"} {
		if err := open(t, place).Check(); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got the error %v", err)
		}
	}
}
