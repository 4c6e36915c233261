package ingest

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mlreckon/mlreckon/trace"
)

// A span is a run of rows: those of one avatar, one life or one shelf.
type span struct {
	id       string
	from, to int32
}

// group puts the rows in order of avatar, then time, then line, and returns the
// span of each avatar. It moves them in place, since they become the tracks and
// are most of a run's memory.
//
// Sending each row straight to its place would miss the cache every time. So
// rows are first dealt to shelves, and then settled within a shelf, which fits it.
func (r *rows) group(ctx context.Context) ([]span, error) {
	avatars := make([]span, len(r.avatars))
	var from int32
	for k, a := range r.avatars {
		avatars[k] = span{a.id, from, from}
		from += a.rows
	}
	for i, k := range r.keys {
		r.keys[i] = avatars[k].to
		avatars[k].to++
	}

	var shelves []span
	for from, total := int32(0), int32(len(r.keys)); from < total; from += shelfRows {
		shelves = append(shelves, span{from: from, to: min(from+shelfRows, total)})
	}
	if err := r.deal(ctx, slices.Clone(shelves)); err != nil {
		return nil, err
	}
	if err := eachSpan(ctx, shelves, r.settle); err != nil {
		return nil, err
	}
	return avatars, eachSpan(ctx, avatars, r.sortByTime)
}

// shelfRows, about 7 MB, trades dealing, which takes one core, for settling, which takes all.
// It is no power of two, or the shelves would all compete for one cache set.
const shelfRows = 160_001

// deal moves each row to the shelf that has its place, and uses up the shelves.
// Each swap settles one row. The row that it displaces waits for the next pass,
// so that no swap waits on the memory of the one before.
func (r *rows) deal(ctx context.Context, shelves []span) error {
	for left := len(r.keys); left > 0; {
		for s := range shelves {
			if err := ctx.Err(); err != nil {
				return err
			}
			rest := shelves[s]
			for i := rest.from; i < rest.to; i++ {
				home := &shelves[r.keys[i]/shelfRows]
				r.swap(i, home.from)
				home.from++
			}
			left -= int(rest.to - rest.from)
		}
	}
	return nil
}

func (r *rows) swap(i, j int32) {
	r.samples[i], r.samples[j] = r.samples[j], r.samples[i]
	r.lines[i], r.lines[j] = r.lines[j], r.lines[i]
	r.keys[i], r.keys[j] = r.keys[j], r.keys[i]
	if r.extras != nil {
		r.extras[i], r.extras[j] = r.extras[j], r.extras[i]
	}
}

// scratch is one core's room for moving rows.
type scratch struct {
	samples []trace.Sample
	extras  []extra
	lines   []int32
	order   []moment
}

type moment struct {
	t   float64
	row int32
}

// eachSpan runs work on every span, on all cores.
func eachSpan(ctx context.Context, spans []span, work func(span, *scratch)) error {
	var workers sync.WaitGroup
	var taken atomic.Int64
	for range min(runtime.GOMAXPROCS(0), len(spans)) {
		workers.Go(func() {
			var room scratch
			for i := taken.Add(1); i <= int64(len(spans)) && ctx.Err() == nil; i = taken.Add(1) {
				work(spans[i-1], &room)
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}

// settle moves the rows of s, whose places are all in it, to those places.
func (r *rows) settle(s span, room *scratch) {
	scatter(r.samples, s, r.keys, &room.samples)
	scatter(r.lines, s, r.keys, &room.lines)
	if r.extras != nil {
		scatter(r.extras, s, r.keys, &room.extras)
	}
}

func scatter[E any](all []E, s span, places []int32, room *[]E) {
	*room = append((*room)[:0], all[s.from:s.to]...)
	for i, place := range places[s.from:s.to] {
		all[place] = (*room)[i]
	}
}

func (r *rows) sortByTime(s span, room *scratch) {
	if slices.IsSortedFunc(r.samples[s.from:s.to], func(a, b trace.Sample) int { return cmp.Compare(a.T, b.T) }) {
		return
	}
	room.order = room.order[:0]
	for i := s.from; i < s.to; i++ {
		room.order = append(room.order, moment{r.samples[i].T, i})
	}
	slices.SortFunc(room.order, func(a, b moment) int { return cmp.Or(cmp.Compare(a.t, b.t), int(a.row-b.row)) })
	for place, m := range room.order {
		r.keys[m.row] = s.from + int32(place)
	}
	r.settle(s, room)
}
