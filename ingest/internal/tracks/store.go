// Package tracks gathers a table's rows, and sorts them into tracks.
package tracks

import (
	"context"
	"sync"

	"github.com/mlreckon/mlreckon/ingest/internal/schema"
	"github.com/mlreckon/mlreckon/ingest/internal/table"
	"github.com/mlreckon/mlreckon/internal/parallel"
)

const maxSamples = 50_000_000

// A Store holds every row of a table.
type Store struct {
	schema.Rows
	schema.Facts
	avatars avatars
	keys    []int32 // each row's avatar; while rows are moved, its place
	world   string
	labels  schema.Labels
}

var batches = sync.Pool{New: func() any { return new(schema.Batch) }}

// Read parses the blocks of t on all cores, and gathers them in order.
func Read(ctx context.Context, t *table.Table, l *schema.Layout) (*Store, error) {
	s := &Store{Rows: schema.Rows{Layout: l}, avatars: avatars{index: map[string]int32{}}}
	var shares []float64 // of the file, up to the end of each block that is not gathered yet
	blocks := func(yield func(table.Block) bool) {
		t.Blocks(l.Used())(func(b table.Block) bool { shares = append(shares, t.Share()); return yield(b) })
	}
	return s, parallel.Stream(ctx, blocks, func(_ context.Context, block table.Block) (*schema.Batch, error) {
		b := batches.Get().(*schema.Batch)
		b.Reset(l)
		return b, block(b.AddRow)
	}, func(b *schema.Batch) error {
		defer batches.Put(b)
		s.reserve(len(s.Samples)+len(b.Samples), shares[0])
		shares = shares[1:]
		return s.add(b)
	})
}

func (s *Store) add(b *schema.Batch) error {
	for i, line := range b.Lines {
		if len(s.keys) == maxSamples {
			return table.Errorf(line, "more samples than the limit of %d: split the file", maxSamples)
		}
		if s.Uses(schema.World) && s.world != string(b.Worlds.At(i)) {
			if name := s.Name(schema.World); len(s.keys) > 0 {
				return table.Errorf(line, "column %q has both %.40q and %.40q, but a file is one world: "+
					"choose with --where %q, or give --columns world=- if they share one space", name, s.world, b.Worlds.At(i), name+"="+s.world)
			}
			s.world = string(b.Worlds.At(i))
		}
		key, err := s.avatars.count(b.IDs.At(i))
		if err != nil {
			return table.Errorf(line, "%w", err)
		}
		s.keys = append(s.keys, key)
	}
	if err := s.labels.Number(b); err != nil {
		return err
	}
	s.Samples, s.Lines, s.Values = append(s.Samples, b.Samples...), append(s.Lines, b.Lines...), append(s.Values, b.Values...)
	s.Add(b.Facts)
	return nil
}

// reserve makes room for as many rows as the whole file seems to hold, so that
// a large file's rows are not copied as they grow.
func (s *Store) reserve(need int, share float64) {
	const fairSample = 50_000 // rows
	size := 2 * need
	switch {
	case need <= cap(s.Samples) || need > maxSamples:
		return
	case share == 1:
		size = need
	case share > 0 && need < fairSample:
		size = int(min(1.1*float64(need)/share, 2*fairSample))
	case share > 0:
		size = int(min(1.1*float64(need)/share, maxSamples))
	}
	size = min(max(size, cap(s.Samples)*5/4), maxSamples)
	s.Samples, s.Lines, s.keys = withRoom(s.Samples, size), withRoom(s.Lines, size), withRoom(s.keys, size)
	s.Values = withRoom(s.Values, size*s.Width())
}

// withRoom differs from slices.Grow in leaving the room untouched, so that
// what is never used takes no memory.
func withRoom[E any](s []E, size int) []E { return append(make([]E, 0, size), s...) }
