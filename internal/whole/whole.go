// Package whole writes a file whole or not at all.
//
// A new file gets the mode that the umask allows, and one that is replaced keeps
// its mode. A symbolic link stays, and its target is written. A pipe or device is
// written as it stands, since it cannot be replaced.
package whole

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Write streams what fill writes to path. If either fails, path is left as it was.
func Write(path string, fill func(io.Writer) error) error {
	out, err := open(path)
	if err != nil {
		return explain(path, err)
	}
	defer out.discard()
	w := bufio.NewWriterSize(out, 64<<10)
	err = fill(w)
	if failed := w.Flush(); failed != nil { // a failed write is also the cause of any error from fill
		return explain(path, failed)
	}
	if err != nil {
		return err
	}
	return explain(path, out.commit())
}

// Bytes is [Write] for content that is in memory.
func Bytes(path string, content []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// Check reports whether [Write] could write path, so that long work need not come first. It changes nothing.
func Check(path string) error {
	if info, err := os.Stat(path); err == nil && isStream(path, info) {
		return nil // opening a pipe would wait for its reader, and closing it would end the reader's input
	}
	out, err := open(path)
	if err == nil {
		out.discard()
	}
	return explain(path, err)
}

// CheckFolder reports whether a folder is there or could be made, and could take new files. It changes nothing.
func CheckFolder(path string) error {
	nearest := filepath.Clean(path)
	for _, err := os.Lstat(nearest); errors.Is(err, fs.ErrNotExist) && nearest != filepath.Dir(nearest); _, err = os.Lstat(nearest) {
		nearest = filepath.Dir(nearest)
	}
	out, err := newDraft(filepath.Join(nearest, "probe"), 0o666)
	if err == nil {
		out.discard()
	}
	return explain(path, err)
}

// explain puts the output's path in an error, in place of its draft's.
func explain(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// An output is a draft that will replace its target or, with no target, a stream.
type output struct {
	*os.File
	target string
}

// isStream includes /dev/stdout where the shell has sent it to a file, which others are writing too.
func isStream(path string, info fs.FileInfo) bool {
	return !info.IsDir() && (!info.Mode().IsRegular() || path == "/dev/stdout" || path == "/dev/stderr" || strings.HasPrefix(path, "/dev/fd/"))
}

func open(path string) (output, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return newDraft(followLinks(path), 0o666)
	case err != nil:
		return output{}, err
	}
	// Renaming would also replace a file that is read-only, which opening it finds.
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil || isStream(path, info) {
		return output{File: f}, err
	}
	_ = f.Close() // nothing was written
	out, err := newDraft(followLinks(path), info.Mode().Perm())
	if err == nil {
		_ = out.Chmod(info.Mode().Perm()) // restores bits that the umask cleared; some file systems have no modes
	}
	return out, err
}

// newDraft makes a hidden file, so that a run that is killed leaves nothing that passes for an output or a trace.
func newDraft(target string, mode fs.FileMode) (output, error) {
	folder, _ := filepath.Split(target)
	f, err := os.OpenFile(folder+".mlreckon-draft-"+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	return output{f, target}, err
}

// followLinks differs from filepath.EvalSymlinks in reaching a target that does not exist yet.
// It cleans no path, since ".." after a linked folder leads elsewhere.
func followLinks(path string) string {
	for {
		target, err := os.Readlink(path)
		if err != nil {
			return path
		}
		if folder, _ := filepath.Split(path); !filepath.IsAbs(target) {
			target = folder + target
		}
		path = target
	}
}

func (o output) commit() error {
	if o.target == "" {
		return o.Close()
	}
	if err := cmp.Or(o.Sync(), o.Close()); err != nil {
		return err
	}
	return os.Rename(o.Name(), o.target)
}

// discard removes the draft. After commit it does nothing.
func (o output) discard() {
	_ = o.Close()
	if o.target != "" {
		_ = os.Remove(o.Name())
	}
}
