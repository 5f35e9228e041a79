//go:build unix

package replacefile

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestAFileKeepsItsOwnerGroupAndMode(t *testing.T) {
	path := oldFile(t)
	if os.Getuid() == 0 {
		testkit.Must(t, os.Chown(path, 1234, 5678))
	}
	testkit.Must(t, os.Chmod(path, 0o660))
	var before, after unix.Stat_t
	testkit.Must(t, unix.Stat(path, &before))
	testkit.Must(t, Path(path, "new", Options{}))
	testkit.Must(t, unix.Stat(path, &after))
	if after.Uid != before.Uid || after.Gid != before.Gid || after.Mode != before.Mode || after.Ino == before.Ino {
		t.Errorf("got %+v, want a new file like %+v", after, before)
	}
}

func TestAFileKeepsItsExtendedAttributes(t *testing.T) {
	path := oldFile(t)
	if err := unix.Setxattr(path, "user.tag", []byte("red"), 0); err != nil {
		t.Skip("no extended attributes here:", err)
	}
	testkit.Must(t, Path(path, "new", Options{}))
	tag := make([]byte, 3)
	if _, err := unix.Getxattr(path, "user.tag", tag); err != nil || string(tag) != "red" {
		t.Errorf("got %q, %v", tag, err)
	}
}
