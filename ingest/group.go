package ingest

import (
	"cmp"
	"context"
	"slices"

	"github.com/mlreckon/mlreckon/trace"
)

// A span is the rows of one avatar, once they stand together.
type span struct {
	id       string
	from, to int32
}

// group puts the rows in order of avatar, then time, then line. It moves them
// in place, since they become the tracks and are most of a run's memory.
func (r *rows) group(ctx context.Context) ([]span, error) {
	spans := make([]span, len(r.avatars))
	var from int32
	for k, a := range r.avatars {
		spans[k] = span{a.id, from, from}
		from += a.rows
	}
	for i, k := range r.keys {
		r.keys[i] = spans[k].to
		spans[k].to++
	}

	// Sending each row straight to its place would miss the cache every time.
	// So rows are first dealt to shelves, whose open ends stay in the cache,
	// and then settled within a shelf, which fits it.
	const shelfBits = 13
	total := int32(len(r.keys))
	open := make([]int32, total>>shelfBits+1)
	for s := range open {
		open[s] = int32(s) << shelfBits
	}
	for s := range open {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		start := int32(s) << shelfBits
		end := min(start+1<<shelfBits, total)
		for open[s] < end {
			to := r.keys[open[s]] >> shelfBits
			r.swap(open[s], open[to])
			open[to]++
		}
		r.settle(start, end)
	}

	const parts = 16 // enough to keep cores evenly busy
	return spans, trace.Map(ctx, slices.Collect(slices.Chunk(spans, len(spans)/parts+1)), r.sortByTime, func(struct{}) error { return nil })
}

// settle moves the rows in [from, to), whose places are all in it, to those places.
func (r *rows) settle(from, to int32) {
	for i := from; i < to; i++ {
		for r.keys[i] != i {
			r.swap(i, r.keys[i])
		}
	}
}

func (r *rows) swap(i, j int32) {
	r.samples[i], r.samples[j] = r.samples[j], r.samples[i]
	r.lines[i], r.lines[j] = r.lines[j], r.lines[i]
	r.keys[i], r.keys[j] = r.keys[j], r.keys[i]
	if r.extras != nil {
		r.extras[i], r.extras[j] = r.extras[j], r.extras[i]
	}
}

func (r *rows) sortByTime(ctx context.Context, spans []span) (struct{}, error) {
	type moment struct {
		t   float64
		row int32
	}
	var order []moment
	for _, s := range spans {
		if ctx.Err() != nil || inOrder(r.samples[s.from:s.to]) {
			continue
		}
		order = order[:0]
		for i := s.from; i < s.to; i++ {
			order = append(order, moment{r.samples[i].T, i})
		}
		slices.SortFunc(order, func(a, b moment) int { return cmp.Or(cmp.Compare(a.t, b.t), int(a.row-b.row)) })
		for place, m := range order {
			r.keys[m.row] = s.from + int32(place)
		}
		r.settle(s.from, s.to)
	}
	return struct{}{}, ctx.Err()
}

func inOrder(samples []trace.Sample) bool {
	for i := 1; i < len(samples); i++ {
		if samples[i].T < samples[i-1].T {
			return false
		}
	}
	return true
}
