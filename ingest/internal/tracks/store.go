// Package tracks gathers a table's rows, and sorts them into tracks.
package tracks

import (
	"context"
	"errors"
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
	Worlds  Worlds
	avatars avatars
	keys    []int32 // each row's avatar; while rows are moved, its place
	labels  schema.Labels
	left    LeftOut
}

type parsed struct {
	schema.Batch
	cutShort bool
}

var batches = sync.Pool{New: func() any { return new(parsed) }}

// Read parses the blocks of t on all cores, and gathers them in order.
func Read(ctx context.Context, t *table.Table, l *schema.Layout) (*Store, error) {
	s := &Store{Rows: schema.Rows{Layout: l}, Worlds: Worlds{columns: l.Worlds(), index: map[string]int32{}}}
	s.avatars.index = map[identity]int32{}
	var shares []float64 // of the table, up to the end of each block that is not gathered yet
	blocks := func(yield func(table.Block) bool) {
		t.Blocks(l.Used())(func(b table.Block) bool { shares = append(shares, t.Share()); return yield(b) })
	}
	return s, parallel.Stream(ctx, blocks, func(_ context.Context, block table.Block) (*parsed, error) {
		b := batches.Get().(*parsed)
		b.Reset(l)
		err := block(b.AddRow)
		b.cutShort = errors.Is(err, table.ErrCutShort)
		if b.cutShort {
			return b, nil
		}
		return b, err
	}, func(b *parsed) error {
		defer batches.Put(b)
		if b.cutShort {
			s.left.CutShort++
		}
		s.reserve(len(s.Samples)+len(b.Samples), shares[0])
		shares = shares[1:]
		return s.add(&b.Batch)
	})
}

func (s *Store) add(b *schema.Batch) (err error) {
	for i, line := range b.Lines {
		if len(s.keys) == maxSamples {
			return table.Errorf(line, "more samples than the limit of %d: split the file", maxSamples)
		}
		var world, key int32
		if s.Worlds.columns != nil {
			world, err = s.Worlds.number(b, i)
		}
		if err == nil {
			key, err = s.avatars.count(world, b.IDs.At(i))
		}
		if err != nil {
			return table.At(line, err)
		}
		s.keys = append(s.keys, key)
	}
	if err := s.labels.Number(b); err != nil {
		return err
	}
	s.Samples = append(s.Samples, b.Samples...)
	s.Lines = append(s.Lines, b.Lines...)
	s.Values = append(s.Values, b.Values...)
	s.Add(b.Facts)
	return nil
}

// reserve makes room for as many rows as the whole table seems to hold. That
// spares a large table the copy that would double its memory.
func (s *Store) reserve(need int, share float64) {
	const (
		fairSample = 50_000    // rows
		large      = 1_000_000 // rows, past which a stream of unknown size gets room in large steps
	)
	size := 2 * need
	switch {
	case need <= cap(s.Samples) || need > maxSamples:
		return
	case share == 1:
		size = need
	case share == 0 && need > maxSamples/8:
		size = maxSamples
	case share == 0 && need > large:
		size = maxSamples / 8
	case share > 0 && need < fairSample:
		size = int(min(1.1*float64(need)/share, 2*fairSample))
	case share > 0:
		size = int(min(1.1*float64(need)/share, maxSamples))
	}
	size = min(max(size, cap(s.Samples)*5/4), maxSamples)
	s.Samples = withCapacity(s.Samples, size)
	s.Lines = withCapacity(s.Lines, size)
	s.keys = withCapacity(s.keys, size)
	s.Values = withCapacity(s.Values, size*s.Width())
}

// withCapacity differs from slices.Grow in not clearing the spare capacity, so
// pages that are never used take no memory.
func withCapacity[E any](s []E, size int) []E { return append(make([]E, 0, size), s...) }
