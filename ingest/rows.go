package ingest

import (
	"context"
	"errors"
	"io"
	"runtime"
	"sync"

	"github.com/mlreckon/mlreckon/trace"
)

// A table is a file of any format, seen as named columns of text.
type table struct {
	format     string
	header     []string
	headerLine int    // 0 if the format has none
	warcraft   bool   // the units are known: seconds, radians and yards, with z up
	repeats    string // the format's own default for Options.Repeats
	next       blockFunc
}

type (
	// A blockFunc returns the next block, or io.EOF. It may keep the block's bytes in *buf.
	blockFunc func(buf *[]byte) (block, error)
	// A block hands a run of rows to use. Blocks may run at the same time.
	block func(use rowFunc) error
	// A rowFunc takes a cell for each column. The cells are valid until it returns.
	rowFunc func(line int, cells [][]byte) error
)

// rows holds every row of a file, in slices of one length.
type rows struct {
	samples []trace.Sample
	extras  []extra // nil in most layouts
	lines   []int32
	keys    []int32 // the row's avatar; while rows are moved, the row's place

	roster
	facts
}

// A job is one block on its way through a core.
type job struct {
	batch
	buf   []byte
	share float64 // of the file, up to the end of this block; 0 if unknown
	done  chan error
}

// readRows parses the blocks of t on all cores, and gathers them in order.
// share returns how much of the file has been read.
func readRows(ctx context.Context, t table, l *layout, share func() float64) (*rows, error) {
	var running sync.WaitGroup
	defer running.Wait()
	all := &rows{roster: roster{index: map[string]int32{}}}
	var pending []*job
	var spare *job
	var readErr error
	for {
		for readErr == nil && len(pending) <= 2*runtime.GOMAXPROCS(0) {
			j := spare
			if spare = nil; j == nil {
				j = &job{batch: batch{layout: l}, done: make(chan error, 1)}
			}
			var next block
			if next, readErr = t.next(&j.buf); readErr == nil {
				j.reset()
				j.share, pending = share(), append(pending, j)
				running.Go(func() { j.done <- next(j.addRow) })
			}
		}
		if len(pending) == 0 {
			if errors.Is(readErr, io.EOF) {
				return all, nil
			}
			return nil, readErr
		}
		spare, pending = pending[0], pending[1:]
		if err := <-spare.done; err != nil {
			return nil, err
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := all.add(&spare.batch, spare.share); err != nil {
			return nil, err
		}
	}
}

func (r *rows) add(b *batch, share float64) error {
	need := len(r.samples) + len(b.samples)
	if need > MaxSamples {
		return errorAt(int(b.lines[MaxSamples-len(r.samples)]), "more samples than the limit of %d: split the file", MaxSamples)
	}
	if need > cap(r.samples) {
		r.reserve(need, share, b.hasExtras)
	}
	start := int32(0)
	for i, end := range b.idEnds {
		key, err := r.count(b.ids[start:end])
		if err != nil {
			return lineError{int(b.lines[i]), err}
		}
		r.keys, start = append(r.keys, key), end
	}
	r.samples, r.extras, r.lines = append(r.samples, b.samples...), append(r.extras, b.extras...), append(r.lines, b.lines...)
	r.facts.add(b.facts)
	if len(r.worlds) > 1 {
		return errorAt(r.worlds[1].line, "column %q has both %.40q and %.40q, but a file is one world: "+
			"choose with --where %q, or give --columns world=- if they share one space",
			b.name(roleWorld), r.worlds[0].value, r.worlds[1].value, b.name(roleWorld)+"="+r.worlds[0].value)
	}
	return nil
}

// reserve makes room for as many rows as the whole file seems to hold, so that
// a large file's rows are not copied as they grow.
func (r *rows) reserve(need int, share float64, extras bool) {
	const fairSample = 50_000 // rows
	size := 2 * need
	if share == 1 {
		size = need
	} else if share > 0 {
		size = int(min(1.1*float64(need)/share, MaxSamples))
		if need < fairSample {
			size = min(size, 2*fairSample)
		}
	}
	size = min(max(size, need, cap(r.samples)*5/4), MaxSamples)
	r.samples, r.lines, r.keys = withRoom(r.samples, size), withRoom(r.lines, size), withRoom(r.keys, size)
	if extras {
		r.extras = withRoom(r.extras, size)
	}
}

// withRoom differs from slices.Grow in leaving the room untouched, so that
// what is never used takes no memory.
func withRoom[E any](s []E, size int) []E {
	room := make([]E, 0, size)
	useHugePages(room)
	return append(room, s...)
}
