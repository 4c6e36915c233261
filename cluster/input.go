package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/mlreckon/mlreckon/features"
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

// A file is a table that has not been read. It may be in parts, and hold many worlds.
type file struct {
	ingest.Input
	Paths map[string]string // of local parts, as a worker opens them
}

func (f file) path(name string) string { return cmp.Or(f.Paths[name], name) }

// files lists the local tables as mlreckon does, and then the others.
func (o Options) files(ctx context.Context) ([]file, error) {
	if err := o.Layout.Validate(); err != nil {
		return nil, err
	}
	local, err := ingest.Inputs(slices.DeleteFunc(slices.Clone(o.Paths), func(p string) bool { return !isLocal(p) }), o.Layout)
	if err != nil {
		return nil, err
	}
	var files []file
	for _, in := range local {
		f := file{in, map[string]string{}}
		for _, name := range in.Files {
			f.Paths[name], err = filepath.Abs(name)
			if err != nil {
				return nil, err
			}
		}
		files = append(files, f)
	}
	var remote []string
	seen := map[string]bool{}
	for _, pattern := range slices.DeleteFunc(slices.Clone(o.Paths), isLocal) {
		urls, err := match(ctx, pattern)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", pattern, err)
		}
		for _, url := range urls {
			if !seen[url] {
				seen[url] = true
				remote = append(remote, url)
			}
		}
	}
	for _, in := range ingest.Group(remote, o.Layout) {
		files = append(files, file{Input: in})
	}
	if len(files) == 0 {
		return nil, errors.New("name at least one trace")
	}
	return files, nil
}

// A badTraceError is a fault in a file's content, which no retry can mend.
type badTraceError struct{ error }

func (f file) read(ctx context.Context, layout ingest.Options) ([]*trace.Trace, error) {
	store, err := openStore(ctx, f.Files[0])
	if err != nil {
		return nil, err
	}
	defer store.close()
	var failed atomic.Bool
	worlds, _, err := f.Read(ctx, func(ctx context.Context, name string) (io.ReadCloser, error) {
		r, err := store.open(ctx, f.path(name))
		if err != nil {
			failed.Store(true)
		}
		return watchedReader{r, &failed}, err
	}, layout)
	if err != nil && !failed.Load() && ctx.Err() == nil {
		return nil, badTraceError{err}
	}
	return worlds, err
}

// A watchedReader tells a failing file system from a faulty file.
type watchedReader struct {
	io.ReadCloser
	failed *atomic.Bool
}

func (w watchedReader) Read(p []byte) (int, error) {
	n, err := w.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		w.failed.Store(true)
	}
	return n, err
}

func isBad(err error) bool { return errors.As(err, new(badTraceError)) }

// sources lets the launcher survey the chosen window of files. It cannot read them all
// to list their worlds, so past those that a survey starts with, a file gives its first.
func (o Options) sources(ctx context.Context, files []file) ([]trace.Source, error) {
	const enoughFiles, enoughSamples = 8, 1_000_000
	byFile := make([][]trace.Source, len(files))
	samples := 0
	for n, i := range features.SurveyOrder(len(files)) {
		if n >= enoughFiles || samples >= enoughSamples {
			byFile[i] = []trace.Source{{Name: files[i].Name, Load: func(ctx context.Context) (*trace.Trace, error) {
				worlds, err := o.worlds(ctx, files[i])
				if err != nil {
					return nil, err
				}
				return worlds[0], nil
			}}}
			continue
		}
		worlds, err := o.worlds(ctx, files[i])
		if err != nil {
			return nil, err
		}
		for _, tr := range worlds {
			byFile[i] = append(byFile[i], trace.Loaded(tr))
			samples += tr.Samples()
		}
	}
	return slices.Concat(byFile...), nil
}

// worlds returns the chosen window of each world. A file that will be skipped gives an empty one.
func (o Options) worlds(ctx context.Context, f file) ([]*trace.Trace, error) {
	worlds, err := f.read(ctx, o.Layout)
	if o.SkipBad && isBad(err) {
		return []*trace.Trace{{Name: f.Name}}, nil
	}
	for i, tr := range worlds {
		worlds[i] = tr.Cut(o.window())
	}
	return worlds, err
}
