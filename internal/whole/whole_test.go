//go:build unix

package whole_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/mlreckon/mlreckon/internal/whole"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestModeIsTheUmasksOrTheOldFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0o027))
	check(t, whole.Bytes("new", nil), whole.Bytes("old", nil), os.Chmod("old", 0o606), whole.Bytes("old", nil))
	for name, want := range map[string]fs.FileMode{"new": 0o640, "old": 0o606} {
		if got := must(os.Stat(name)).Mode(); got != want {
			t.Errorf("%s has mode %v, want %v", name, got, want)
		}
	}
}

func TestALinkStaysAndItsTargetIsWritten(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.Mkdir("links", 0o777), os.Symlink("../target", "links/out"))
	for _, text := range []string{"made", "replaced"} {
		check(t, whole.Bytes("links/out", []byte(text)))
		if got := string(must(os.ReadFile("target"))); got != text || must(os.Readlink("links/out")) != "../target" {
			t.Errorf("the target holds %q, want %q", got, text)
		}
	}
}

func TestAPipeIsWrittenAndNotReplaced(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, syscall.Mkfifo("pipe", 0o666), whole.Check("pipe"))
	received := make(chan []byte)
	go func() { received <- must(os.ReadFile("pipe")) }()
	check(t, whole.Bytes("pipe", []byte("text")))
	if must(os.Stat("pipe")).Mode().IsRegular() || string(<-received) != "text" {
		t.Error("the pipe was replaced, or its reader got something else")
	}
}

func TestADraftIsHiddenAndAFailureLeavesTheOldFile(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, whole.Bytes("out", []byte("old")))
	err := whole.Write("out", func(w io.Writer) error {
		must(w.Write(make([]byte, 1<<20)))
		if visible := must(filepath.Glob("[^.]*")); len(visible) != 1 {
			t.Errorf("while it writes, the folder shows %q", visible)
		}
		return io.ErrNoProgress
	})
	if !errors.Is(err, io.ErrNoProgress) || string(must(os.ReadFile("out"))) != "old" || len(must(os.ReadDir("."))) != 1 {
		t.Errorf("got error %v, and the folder holds %v", err, must(os.ReadDir(".")))
	}
}

func TestChecksFindWhatCannotBeWrittenAndChangeNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("file", nil, 0o666), os.Mkdir("locked", 0o555))
	check(t, whole.Check("file"), whole.Check("new"), whole.CheckFolder("a/b"), whole.CheckFolder("."))
	refused := map[string]error{"absent/new": whole.Check("absent/new"), "locked": whole.Check("locked"), "file/a": whole.CheckFolder("file/a")}
	if os.Getuid() != 0 {
		refused["locked/new"] = whole.Check("locked/new")
		refused["locked/a"] = whole.CheckFolder("locked/a")
	}
	for path, err := range refused {
		if err == nil || !strings.HasPrefix(err.Error(), "cannot write "+path+": ") {
			t.Errorf("%s gives %v", path, err)
		}
	}
	if left := must(os.ReadDir(".")); len(left) != 2 {
		t.Errorf("the folder holds %v", left)
	}
}
