package tasks

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// formatVersion covers the table and the JSON of a Task.
const formatVersion = 1

// columns are the same in both databases. Times are milliseconds by the
// database's clock, which all servers share.
const columns = `(
	id        TEXT PRIMARY KEY,
	owner     TEXT NOT NULL,   -- the SHA-256 of the caller's key
	server    TEXT NOT NULL,   -- who runs it; empty once it has ended
	lease     BIGINT NOT NULL, -- when that server counts as dead
	expires   BIGINT NOT NULL,
	version   BIGINT NOT NULL, -- grows with each change
	collected BIGINT NOT NULL, -- 1 once the client needs it no more
	size      BIGINT NOT NULL,
	state     TEXT NOT NULL,
	outcome   TEXT NOT NULL
)`

// A store is the table of tasks, as one server sees it.
type store struct {
	db     *database
	leases *database // apart, so that a busy server does not look dead
	server string

	growing sync.Mutex // makes the check for room and the write one step
}

func newStore(place string) *store {
	return &store{db: newDatabase(place), leases: newDatabase(place), server: rand.Text()}
}

// lasting reports whether the tasks outlive this process, so that others may share them.
func (s *store) lasting() bool { return s.db.place != "" }

func (s *store) close() {
	s.db.close()
	s.leases.close()
}

// A row is a Task, without its Outcome, at one version.
type row struct {
	Task
	version  int64
	orphaned bool // another server runs it, and has let its lease run out
}

func ownerKey(owner string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(owner))) }

func number(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64) // the column is an integer
	return n
}

func millis(d time.Duration) string { return strconv.FormatInt(d.Milliseconds(), 10) }

// encode returns the state column, and about what the whole row takes.
func encode(t *Task) (state string, size int) {
	const overhead = 512
	var text bytes.Buffer
	out := json.NewEncoder(&text)
	out.SetEscapeHTML(false)
	_ = out.Encode(t) // its raw parts are checked JSON
	return text.String(), text.Len() + len(t.Outcome) + overhead
}

func (s *store) sweep() error {
	_, err := s.db.query("DELETE FROM {tasks} WHERE expires < {now}")
	return err
}

func (s *store) insert(owner string, t *Task) error {
	state, size := encode(t)
	s.growing.Lock()
	defer s.growing.Unlock()
	if err := s.sweep(); err != nil {
		return err
	}
	if err := s.makeRoom(owner, 1, size); err != nil {
		return err
	}
	_, err := s.db.query("INSERT INTO {tasks} VALUES ($1, $2, $3, {now} + $4, {now} + $5, 1, 0, $6, $7, '') ON CONFLICT DO NOTHING",
		t.ID, ownerKey(owner), s.server, millis(limits.TaskLease), millis(t.Expires.Sub(t.Created)), strconv.Itoa(size), state)
	return err
}

// A quota limits some of the rows.
type quota struct {
	where        string
	params       []string
	tasks, bytes int
	wording      string
}

// makeRoom needs s.growing.
func (s *store) makeRoom(owner string, tasks, bytes int) error {
	err := s.fit(tasks, bytes, quota{
		"owner = $1", []string{ownerKey(owner)}, limits.CallerTasks, limits.CallerTaskBytes,
		fmt.Sprintf("a caller may have %d tasks, with %d MiB of results, that are running or unread. Read or cancel some", limits.CallerTasks, limits.CallerTaskBytes>>20),
	})
	if err != nil || s.lasting() {
		return err
	}
	return s.fit(tasks, bytes, quota{
		"true", nil, math.MaxInt, limits.MemoryTaskBytes,
		fmt.Sprintf("the server holds %d MiB of unread results in memory. With --task-store it keeps more", limits.MemoryTaskBytes>>20),
	})
}

// fit forgets collected tasks, oldest first, until there is room for that much more.
func (s *store) fit(tasks, bytes int, q quota) error {
	used, err := s.db.query("SELECT count(*), coalesce(sum(size), 0) FROM {tasks} WHERE "+q.where, q.params...)
	if err != nil {
		return err
	}
	tasks, bytes = tasks+int(number(used[0][0])), bytes+int(number(used[0][1]))
	for tasks > q.tasks || bytes > q.bytes {
		gone, err := s.db.query("DELETE FROM {tasks} WHERE id = (SELECT id FROM {tasks} WHERE "+q.where+
			" AND collected = 1 ORDER BY expires LIMIT 1) RETURNING size", q.params...)
		if err != nil {
			return err
		}
		if len(gone) == 0 {
			return fmt.Errorf("%w: %s", ErrFull, q.wording)
		}
		tasks, bytes = tasks-1, bytes-int(number(gone[0][0]))
	}
	return nil
}

// isID reports whether text could be from rand.Text. No other reaches the database.
func isID(text string) bool {
	return len(text) <= 64 && strings.Trim(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567") == ""
}

func (s *store) load(owner, id string) (*row, error) {
	if !isID(id) {
		return nil, ErrNotFound
	}
	rows, err := s.db.query(`SELECT version, CASE WHEN server <> $3 AND lease < {now} THEN 1 ELSE 0 END, state
		FROM {tasks} WHERE id = $1 AND owner = $2 AND expires >= {now}`, id, ownerKey(owner), s.server)
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, ErrNotFound
	}
	found := &row{Task: Task{ID: id}, version: number(rows[0][0]), orphaned: rows[0][1] == "1"}
	if err := json.Unmarshal([]byte(rows[0][2]), &found.Task); err != nil {
		return nil, fmt.Errorf("the stored task is damaged: %w", err)
	}
	return found, nil
}

// update lets edit change a task that has not ended, and returns it as it then
// is. edit runs again if another change came between.
func (s *store) update(owner, id string, edit func(*Task) (changed bool, err error)) (*row, error) {
	for {
		found, err := s.load(owner, id)
		if err != nil || found.Status.Final() {
			return found, err
		}
		if found.orphaned {
			found.end(lost(found.Tool, "died or lost the task store"))
		} else if changed, err := edit(&found.Task); err != nil || !changed {
			return found, err
		}
		if saved, err := s.save(owner, found); err != nil || saved {
			return found, err
		}
	}
}

func (s *store) save(owner string, r *row) (saved bool, err error) {
	const alwaysFits = 4 << 10 // so that a task can say that its result did not
	r.Updated = time.Now()
	state, size := encode(&r.Task)
	if r.Status == Completed && len(r.Outcome) > alwaysFits {
		s.growing.Lock()
		defer s.growing.Unlock()
		if err := s.makeRoom(owner, 0, len(r.Outcome)); err != nil {
			return false, err
		}
	}
	set := "version = version + 1, size = $3, state = $4, outcome = $5"
	if r.Status.Final() {
		set += ", server = ''"
	}
	if r.Status == Cancelled { // a client need not look again
		set += ", collected = 1"
	}
	rows, err := s.db.query("UPDATE {tasks} SET "+set+" WHERE id = $1 AND version = $2 RETURNING version",
		r.ID, strconv.FormatInt(r.version, 10), strconv.Itoa(size), state, string(r.Outcome))
	r.version++
	return len(rows) > 0, err
}

// collect returns the outcome of a task that has ended.
func (s *store) collect(id string) ([]byte, error) {
	rows, err := s.db.query("SELECT collected, outcome FROM {tasks} WHERE id = $1", id)
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, ErrNotFound
	}
	if rows[0][0] == "0" {
		_, _ = s.db.query("UPDATE {tasks} SET collected = 1 WHERE id = $1", id) // at worst it is kept longer
	}
	return []byte(rows[0][1]), nil
}

// renew extends the leases of this server's tasks.
func (s *store) renew() error {
	_, err := s.leases.query("UPDATE {tasks} SET lease = {now} + $2 WHERE server = $1", s.server, millis(limits.TaskLease))
	return err
}

// versions returns those of this server's tasks that have not ended, by id.
func (s *store) versions() (map[string]int64, error) {
	rows, err := s.leases.query("SELECT id, version FROM {tasks} WHERE server = $1", s.server)
	versions := make(map[string]int64, len(rows))
	for _, r := range rows {
		versions[r[0]] = number(r[1])
	}
	return versions, err
}
