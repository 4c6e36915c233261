package cluster

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/mlreckon/mlreckon/internal/whole"
)

// A folder is a directory, or a prefix in an object store.
type folder struct {
	store store
	path  string // absolute, since workers start elsewhere
}

func openFolder(ctx context.Context, path string) (f folder, err error) {
	f.path = strings.TrimSuffix(path, "/")
	if isLocal(path) {
		f.path, err = filepath.Abs(path)
		if err != nil {
			return f, err
		}
	}
	f.store, err = openStore(ctx, path)
	return f, err
}

func (f folder) close() { f.store.close() }

func (f folder) file(name string) string {
	if isLocal(f.path) {
		return filepath.Join(f.path, name)
	}
	return f.path + "/" + name
}

// names lists the files whose names start with prefix.
func (f folder) names(ctx context.Context, prefix string) (names []string, err error) {
	if isLocal(f.path) {
		entries, err := os.ReadDir(f.path)
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), prefix) {
				names = append(names, entry.Name())
			}
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
		return names, err
	}
	urls, err := f.store.list(ctx, f.file(prefix))
	for _, url := range urls {
		names = append(names, strings.TrimPrefix(url, f.file("")))
	}
	return names, err
}

// checkWritable finds, before any long work, a local folder that can take no files. In a
// store, that shows when the job is staged.
func (f folder) checkWritable() error {
	if isLocal(f.path) {
		return whole.CheckFolder(f.path)
	}
	return nil
}

func (f folder) remove(ctx context.Context, names []string) error {
	for _, name := range names {
		if err := f.store.remove(ctx, f.file(name)); err != nil {
			return err
		}
	}
	return nil
}

// write gives the file its name only once it is whole. Each attempt has a draft
// of its own, since a runner may work on one bundle twice at once.
func (f folder) write(ctx context.Context, name string, fill func(io.Writer) error) error {
	draft := f.file("draft-" + rand.Text())
	w, err := f.store.create(ctx, draft)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(w)
	if err := cmp.Or(fill(buffered), buffered.Flush(), w.Close()); err != nil {
		return err
	}
	return f.store.rename(ctx, draft, f.file(name))
}

func save[T any](ctx context.Context, f folder, name string, value T) error {
	return f.write(ctx, name, func(w io.Writer) error { return json.NewEncoder(w).Encode(value) })
}

func load[T any](ctx context.Context, f folder, name string) (value T, err error) {
	text, err := f.store.read(ctx, f.file(name))
	if err == nil {
		err = json.Unmarshal(text, &value)
	}
	return value, err
}
