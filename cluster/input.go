package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"

	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/trace"
)

// Options are what every pipeline needs.
type Options struct {
	Runner string // the name of a Beam runner

	// Paths are local files and folders, or the files, folders and patterns of
	// another Beam file system.
	Paths  []string
	Layout ingest.Options
	Window trace.Window // of each trace; zero means the whole
	// SkipBad leaves out a file that is no valid trace. One that cannot be
	// fetched still fails the job, since a retry may mend that.
	SkipBad bool
}

func (o Options) window() trace.Window { return cmp.Or(o.Window, trace.Whole()) }

func (o Options) errNoSamples() error {
	return fmt.Errorf("no trace has a sample in hour %g, counting from 0", o.Window.From/3600)
}

// A file is a trace that has not been read.
type file struct {
	Name string // as the user gave it
	Path string // as a worker opens it
}

// files lists the local traces as mlreckon does, and then the others.
func (o Options) files(ctx context.Context) ([]file, error) {
	if err := o.Layout.Validate(); err != nil {
		return nil, err
	}
	local, err := ingest.Files(slices.DeleteFunc(slices.Clone(o.Paths), func(p string) bool { return !isLocal(p) }))
	if err != nil {
		return nil, err
	}
	var files []file
	for _, name := range local {
		abs, err := filepath.Abs(name)
		if err != nil {
			return nil, err
		}
		files = append(files, file{name, abs})
	}
	seen := map[string]bool{}
	for _, pattern := range slices.DeleteFunc(slices.Clone(o.Paths), isLocal) {
		names, err := match(ctx, pattern)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", pattern, err)
		}
		for _, name := range names {
			if !seen[name] {
				seen[name], files = true, append(files, file{name, name})
			}
		}
	}
	if len(files) == 0 {
		return nil, errors.New("name at least one trace")
	}
	return files, nil
}

// match lists what a pattern names in an object store, or else what lies under it.
func match(ctx context.Context, pattern string) ([]string, error) {
	f, err := openFolder(ctx, pattern)
	if err != nil {
		return nil, err
	}
	defer f.close()
	for _, glob := range []string{f.path, f.file("**")} {
		names, err := f.fs.List(ctx, glob)
		if err != nil {
			return nil, err
		}
		names = slices.DeleteFunc(names, func(name string) bool {
			return strings.HasSuffix(name, "/") || strings.Contains(name, "/.") || path.Base(name) == "_SUCCESS"
		})
		if len(names) > 0 {
			slices.Sort(names)
			return names, nil
		}
	}
	return nil, errors.New("no file matches")
}

// A badTraceError is a fault in a file's content, which no retry can mend.
type badTraceError struct{ error }

func (f file) read(ctx context.Context, layout ingest.Options) (*trace.Trace, error) {
	fs, err := filesystem.New(ctx, f.Path)
	if err != nil {
		return nil, err
	}
	defer fs.Close() //nolint:errcheck // only read
	r, err := fs.OpenRead(ctx, f.Path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	}
	defer r.Close() //nolint:errcheck // only read

	in := &watchedReader{r: r}
	tr, _, err := ingest.Read(ctx, in, f.Name, layout)
	if err != nil && !in.failed && ctx.Err() == nil {
		return nil, badTraceError{err}
	}
	return tr, err
}

// A watchedReader tells a failing file system from a faulty file.
type watchedReader struct {
	r      io.Reader
	failed bool
}

func (w *watchedReader) Read(p []byte) (int, error) {
	n, err := w.r.Read(p)
	w.failed = w.failed || err != nil && !errors.Is(err, io.EOF)
	return n, err
}

func isBad(err error) bool { return errors.As(err, new(badTraceError)) }

// sources lets the launcher survey the chosen window of files. A trace that
// will be skipped is empty.
func (o Options) sources(files []file) []trace.Source {
	sources := make([]trace.Source, len(files))
	for i, f := range files {
		sources[i] = trace.Source{Name: f.Name, Load: func(ctx context.Context) (*trace.Trace, error) {
			switch tr, err := f.read(ctx, o.Layout); {
			case err == nil:
				return tr.Cut(o.window()), nil
			case o.SkipBad && isBad(err):
				return &trace.Trace{Name: f.Name}, nil
			default:
				return nil, err
			}
		}}
	}
	return sources
}
