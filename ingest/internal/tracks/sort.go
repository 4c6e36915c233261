package tracks

import (
	"cmp"
	"context"
	"slices"

	"github.com/mlreckon/mlreckon/internal/parallel"
	"github.com/mlreckon/mlreckon/trace"
)

// bucketRows is about 7 MB of rows. Larger buckets shorten partitioning, which runs on one core,
// and slow placing, which runs on all.
// It is no power of two, or the buckets would all compete for one cache set.
const bucketRows = 160_001

// sort puts the rows in order of avatar, then time, then line. It moves them in
// place, since they become the tracks and are most of a run's memory.
//
// See [findRestart] for keepsOne.
//
// Sending each row straight to its place would miss the cache every time. So rows
// are first partitioned into buckets, and then placed within a bucket, which fits it.
func (s *Store) sort(ctx context.Context, keepsOne bool) error {
	all := s.avatars.all
	from := int32(0)
	for k := range all {
		all[k].from = from
		all[k].to = from
		from += all[k].rows
	}
	for i, k := range s.keys {
		s.keys[i] = all[k].to
		all[k].to++
	}
	buckets := (len(s.keys) + bucketRows - 1) / bucketRows
	return cmp.Or(
		s.partition(ctx, buckets),
		parallel.ForScratch(ctx, buckets, func(b int, spare *scratch) { s.place(b*bucketRows, s.bucketEnd(b), spare) }),
		parallel.ForScratch(ctx, len(all), func(k int, spare *scratch) { s.sortByTime(&all[k], keepsOne, spare) }),
	)
}

func (s *Store) bucketEnd(b int) int { return min((b+1)*bucketRows, len(s.keys)) }

// partition moves each row to the bucket that has its place. Each swap puts one
// row in its bucket. The row that it displaces waits for the next pass, so that no swap
// waits on the memory of the one before.
func (s *Store) partition(ctx context.Context, buckets int) error {
	filled := make([]int, buckets)
	for left := len(s.keys); left > 0 && buckets > 1 && ctx.Err() == nil; {
		for b := range buckets {
			for i, end := b*bucketRows+filled[b], s.bucketEnd(b); i < end; i++ {
				bucket := int(s.keys[i] / bucketRows)
				s.swap(i, bucket*bucketRows+filled[bucket])
				filled[bucket]++
				left--
			}
		}
	}
	return ctx.Err()
}

func (s *Store) swap(i, j int) {
	s.Samples[i], s.Samples[j] = s.Samples[j], s.Samples[i]
	s.Lines[i], s.Lines[j] = s.Lines[j], s.Lines[i]
	s.keys[i], s.keys[j] = s.keys[j], s.keys[i]
	for c, w := 0, s.Width(); c < w; c++ {
		s.Values[i*w+c], s.Values[j*w+c] = s.Values[j*w+c], s.Values[i*w+c]
	}
}

// scratch is one core's memory for moving rows.
type scratch struct {
	samples []trace.Sample
	lines   []int32
	values  []float64
}

// place moves the rows [from, to), whose places are all among them, to those places.
func (s *Store) place(from, to int, spare *scratch) {
	rows := s.Slice(from, to)
	w := s.Width()
	*spare = scratch{append(spare.samples[:0], rows.Samples...), append(spare.lines[:0], rows.Lines...), append(spare.values[:0], rows.Values...)}
	for i, place := range s.keys[from:to] {
		s.Samples[place] = spare.samples[i]
		s.Lines[place] = spare.lines[i]
		if w > 0 {
			copy(s.Values[int(place)*w:], spare.values[i*w:][:w])
		}
	}
}

func (s *Store) sortByTime(a *avatar, keepsOne bool, spare *scratch) {
	from, to := int(a.from), int(a.to)
	samples := s.Samples[from:to]
	if slices.IsSortedFunc(samples, func(a, b trace.Sample) int { return cmp.Compare(a.T, b.T) }) {
		return
	}
	order := make([]int32, len(samples))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(i, j int32) int { return cmp.Or(cmp.Compare(samples[i].T, samples[j].T), int(i-j)) })
	a.restart = findRestart(s.Slice(from, to), order, keepsOne)
	for place, i := range order {
		s.keys[from+int(i)] = int32(from + place)
	}
	s.place(from, to, spare)
}
