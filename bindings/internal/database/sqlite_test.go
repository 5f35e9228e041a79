package database

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"
)

func TestANewConnectionWaitsForALock(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	holder, err := sqlite3.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	if err := holder.Exec("CREATE TABLE t (n); BEGIN EXCLUSIVE"); err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(200*time.Millisecond, func() { _ = holder.Close() })
	cn, err := connectFile(t.Context(), path, sqlite3.OPEN_READWRITE, rules{})
	if err != nil {
		t.Fatal(err)
	}
	cn.close()
}
