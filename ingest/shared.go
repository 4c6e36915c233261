package ingest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/mlreckon/mlreckon/trace"
)

// A sharedTable serves all the worlds of one table from one reading.
type sharedTable struct {
	Input
	opts   Options
	recent *recentTables

	mu   sync.Mutex // held while the table is read
	pipe *loadedTable
}

type loadedTable struct {
	of      *sharedTable
	worlds  []*trace.Trace
	summary Summary
	samples int
}

// list returns the worlds with the given suffixes, or all for nil.
func (t *sharedTable) list(ctx context.Context, suffixes []string) (worlds []World, err error) {
	if suffixes == nil && isRegular(t.Files[0]) && !t.hasWorldColumn(ctx) {
		return []World{{t.Name, t.Input, func(ctx context.Context) (*trace.Trace, Summary, error) {
			return onlyWorld(t.Read(ctx, openFile, t.opts))
		}}}, nil
	}
	loaded, err := t.load(ctx)
	if err != nil {
		return nil, err
	}
	missing := map[string]bool{}
	for _, suffix := range suffixes {
		missing[suffix] = true
	}
	for i, tr := range loaded.worlds {
		name := tr.Name
		if suffix := strings.TrimPrefix(name, t.Name); suffixes == nil || slices.Contains(suffixes, "") || missing[suffix] {
			delete(missing, suffix)
			worlds = append(worlds, World{name, t.Input, func(ctx context.Context) (*trace.Trace, Summary, error) { return t.world(ctx, i, name) }})
		}
	}
	if i := slices.IndexFunc(suffixes, func(suffix string) bool { return suffix != "" && missing[suffix] }); i >= 0 {
		return nil, fmt.Errorf("%s has no world %s", t.Name, suffixes[i])
	}
	return worlds, nil
}

// hasWorldColumn is false for a faulty header, which is reported when the table is read.
func (t *sharedTable) hasWorldColumn(ctx context.Context) bool {
	r := tableReader{opts: t.opts, files: t.files(ctx, openFile)}
	err := r.open()
	r.table.Close()
	return err == nil && r.layout.Worlds() != nil
}

func (t *sharedTable) world(ctx context.Context, i int, name string) (*trace.Trace, Summary, error) {
	loaded, err := t.load(ctx)
	switch {
	case err != nil:
		return nil, Summary{}, err
	case i >= len(loaded.worlds) || loaded.worlds[i].Name != name:
		return nil, Summary{}, fmt.Errorf("%s changed while it was being read", t.Name)
	case len(loaded.worlds) == 1:
		return loaded.worlds[0], loaded.summary, nil
	}
	// A world that shared the table's memory would keep all of it alive.
	return loaded.worlds[i].Clone(loaded.samples), loaded.summary, nil
}

func (t *sharedTable) load(ctx context.Context) (loaded *loadedTable, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.pipe != nil {
		return t.pipe, nil
	}
	loaded = t.recent.find(t)
	if loaded != nil {
		return loaded, nil
	}
	loaded = &loadedTable{of: t}
	loaded.worlds, loaded.summary, err = t.Read(ctx, openFile, t.opts)
	if err != nil {
		return nil, err
	}
	for _, tr := range loaded.worlds {
		loaded.samples += tr.Samples()
	}
	if isRegular(t.Files[0]) {
		t.recent.add(loaded)
	} else {
		t.pipe = loaded // it cannot be read again
	}
	return loaded, nil
}

// recentTables keeps the last two tables, since a run works on the end of one and the
// start of the next at once, and those before them while they are small.
type recentTables struct {
	mu     sync.Mutex
	tables []*loadedTable // the newest first
}

func (r *recentTables) find(t *sharedTable) *loadedTable {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.IndexFunc(r.tables, func(l *loadedTable) bool { return l.of == t }); i >= 0 {
		return r.tables[i]
	}
	return nil
}

func (r *recentTables) add(loaded *loadedTable) {
	const maxSamples, maxTables = 2_000_000, 1000
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tables = slices.Insert(r.tables, 0, loaded)
	samples := 0
	for i, l := range r.tables {
		samples += l.samples
		if i >= 2 && samples > maxSamples || i == maxTables {
			r.tables = slices.Delete(r.tables, i, len(r.tables))
			return
		}
	}
}
