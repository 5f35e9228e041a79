package replacefile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func oldFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "a.txt")
	testkit.Must(t, os.WriteFile(path, []byte("the old text"), 0o640))
	return path
}

func wantAlone(t *testing.T, path, text string) {
	t.Helper()
	entries, err := os.ReadDir(filepath.Dir(path))
	if got := testkit.ReadFile(t, path); got != text || err != nil || len(entries) != 1 {
		t.Errorf("got %q among %v (%v), want %q alone", got, entries, err, text)
	}
}

func TestEveryHardLinkGetsTheNewContent(t *testing.T) {
	path, other := oldFile(t), filepath.Join(t.TempDir(), "b.txt")
	if err := os.Link(path, other); err != nil {
		t.Skip("no hard links here:", err)
	}
	testkit.Must(t, Path(path, "new", Options{}))
	wantAlone(t, path, "new")
	wantAlone(t, other, "new")
}

func TestAFailureLeavesTheFileAlone(t *testing.T) {
	path, failure := oldFile(t), errors.New("no")
	dir, err := os.OpenRoot(filepath.Dir(path))
	testkit.Must(t, err)
	defer func() { _ = dir.Close() }()
	for _, err := range []error{
		In(dir, "a.txt", io.MultiReader(strings.NewReader("half"), iotest.ErrReader(failure)), Options{}),
		Path(path, "new", Options{Ready: func() error { return failure }}),
	} {
		if !errors.Is(err, failure) {
			t.Errorf("got %v", err)
		}
	}
	wantAlone(t, path, "the old text")
}

// On Windows the open file blocks the rename until it is closed.
func TestAFileThatIsHeldForAMoment(t *testing.T) {
	path := oldFile(t)
	held, err := os.Open(path)
	testkit.Must(t, err)
	closed := make(chan error)
	testkit.Must(t, Path(path, "new", Options{Ready: func() error {
		go func() { closed <- held.Close() }()
		return nil
	}}))
	testkit.Must(t, <-closed)
	wantAlone(t, path, "new")
}

func TestOnlyABusyFileIsTriedAgain(t *testing.T) {
	busy, other := errors.New("busy"), errors.New("other")
	answers := []error{busy, busy, other, nil}
	err := retry(func() (err error) {
		err, answers = answers[0], answers[1:]
		return err
	}, func(err error) bool { return err == busy })
	if err != other {
		t.Errorf("got %v", err)
	}
}
