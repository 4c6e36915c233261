package ingest

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/mlreckon/mlreckon/internal/parallel"
	"github.com/mlreckon/mlreckon/trace"
)

// A World is one world of a table, not loaded yet.
type World struct {
	Name  string
	Input Input
	// Read may be called many times, from any goroutine. The summary is of the whole table.
	Read func(context.Context) (*trace.Trace, Summary, error)
}

// Source returns w without its summary.
func (w World) Source() trace.Source {
	return trace.Source{Name: w.Name, Load: func(ctx context.Context) (*trace.Trace, error) {
		tr, _, err := w.Read(ctx)
		return tr, err
	}}
}

// Sources returns a source for each of the [Worlds] in paths.
func Sources(ctx context.Context, paths []string, opts Options) (sources []trace.Source, err error) {
	worlds, err := Worlds(ctx, paths, opts)
	for _, w := range worlds {
		sources = append(sources, w.Source())
	}
	return sources, err
}

// Worlds lists the worlds in files and folders, each once. A path may also be a
// name that it has listed. Only a table with a column for worlds is read to list it.
func Worlds(ctx context.Context, paths []string, opts Options) (worlds []World, err error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	chosen, err := choose(paths, opts)
	if err != nil {
		return nil, err
	}
	recent := &recentTables{}
	err = parallel.Map(ctx, chosen, func(ctx context.Context, c choice) ([]World, error) {
		return (&sharedTable{Input: c.Input, opts: opts, recent: recent}).list(ctx, c.suffixes)
	}, func(listed []World) error {
		worlds = append(worlds, listed...)
		return nil
	})
	return worlds, err
}

// Reads reports whether file is one that [Worlds] would read for paths, so that no output need replace it.
func Reads(paths []string, opts Options, file string) bool {
	target, err := os.Stat(file)
	if err != nil {
		return false
	}
	chosen, _ := choose(paths, opts) // what cannot be listed will not be read
	return slices.ContainsFunc(chosen, func(c choice) bool {
		return slices.ContainsFunc(c.Files, func(name string) bool {
			info, err := os.Stat(name)
			return err == nil && os.SameFile(info, target)
		})
	})
}

// A choice is a table, and the suffixes of the worlds that are wanted of it; nil for all.
type choice struct {
	Input
	suffixes []string
}

// choose lists the tables in paths. Those of which only some worlds are named come last.
func choose(paths []string, opts Options) (chosen []choice, err error) {
	var whole, partly []string
	suffixes := map[string][]string{}
	for _, name := range paths {
		path, suffix := cutWorld(name)
		if suffix == "" {
			whole = append(whole, path)
			continue
		}
		if suffixes[path] == nil {
			partly = append(partly, path)
		}
		suffixes[path] = append(suffixes[path], suffix)
	}
	inputs, err := Inputs(whole, opts)
	if err != nil {
		return nil, err
	}
	taken := map[string]bool{}
	for _, in := range inputs {
		chosen = append(chosen, choice{Input: in})
		taken[identity(in.Files[0])] = true
	}
	for _, path := range partly {
		some, err := chooseWorlds(path, suffixes[path], opts)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, slices.DeleteFunc(some, func(c choice) bool { return taken[identity(c.Files[0])] })...)
	}
	return chosen, nil
}

// chooseWorlds finds the tables that hold the worlds of a file, or of a partitioned folder.
func chooseWorlds(path string, suffixes []string, opts Options) (chosen []choice, err error) {
	inputs, err := Inputs([]string{path}, opts)
	if err != nil {
		return nil, err
	}
	for _, in := range inputs {
		root, own := cutWorld(in.Name)
		c := choice{Input: in}
		suffixes = slices.DeleteFunc(suffixes, func(suffix string) bool {
			rest, ok := strings.CutPrefix(suffix, own)
			ok = ok && (rest == "" || rest[0] == '#') && identity(root) == identity(path)
			if ok {
				c.suffixes = append(c.suffixes, rest)
			}
			return ok
		})
		if c.suffixes != nil {
			chosen = append(chosen, c)
		}
	}
	if len(suffixes) > 0 {
		return nil, fmt.Errorf("%s has no world %s", path, suffixes[0])
	}
	return chosen, nil
}

// cutWorld splits the name of a world into a path that exists and the suffix, if it has one.
func cutWorld(name string) (path, suffix string) {
	for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '#') {
		if _, err := os.Stat(name[:end]); err == nil && (end == len(name) || strings.Contains(name[end:], "=")) {
			return name[:end], name[end:]
		}
	}
	return name, ""
}
