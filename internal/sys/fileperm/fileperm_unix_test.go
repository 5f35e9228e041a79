//go:build unix

package fileperm

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// theirs is a file that another user shares with a group.
type theirs struct {
	fs.FileInfo
	group int
}

func (theirs) Mode() fs.FileMode { return 0o660 }
func (f theirs) Sys() any        { return &syscall.Stat_t{Uid: uint32(os.Getuid() + 1), Gid: uint32(f.group)} }

func TestASharedFileKeepsItsGroupAndMode(t *testing.T) {
	groups, err := os.Getgroups()
	testkit.Must(t, err)
	group := os.Getgid() + 1 // root may choose any
	if os.Getuid() != 0 {
		group = slices.Max(append(groups, os.Getgid()))
	}
	draft, err := os.Create(filepath.Join(t.TempDir(), "draft"))
	testkit.Must(t, err)
	defer func() { _ = draft.Close() }()

	testkit.Must(t, Copy(draft, theirs{group: group}))
	info, err := draft.Stat()
	testkit.Must(t, err)
	if got := int(info.Sys().(*syscall.Stat_t).Gid); got != group || info.Mode() != 0o660 {
		t.Errorf("got group %d and %v, want group %d and -rw-rw----", got, info.Mode(), group)
	}
}
