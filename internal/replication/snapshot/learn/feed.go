package learn

import (
	"iter"
	"slices"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/fit"
)

const (
	// pastRows is the history that a run starts with, which is all that a lag of up to 8 reads.
	pastRows = entropy.Depth + 8
	// followTicks is how long the same entities are followed, if there are too many to follow all.
	followTicks = 256
)

// A Feed takes one sender's snapshots to a learner.
type Feed struct {
	learner     *Learner
	learnerTick int
	tick        int
	cutAt       int // the tick at which the tracks were last cut into runs

	byID   map[uint64]*track
	tracks []*track
	spare  []*track

	// What the next report tells the learner.
	runs       []fit.Run
	population []int // by class
	lag        int
	// What the last report told the feed.
	followed []float64 // the share of each class
	runTicks int
}

// A track is the rows of a followed entity that the learner has not been given yet, after some that it has.
type track struct {
	fit.Run
	id   uint64
	tick int // of the newest row
}

// NewFeed returns a feed for one more sender. It needs no closing.
func (l *Learner) NewFeed() *Feed {
	return &Feed{
		learner: l, byID: map[uint64]*track{},
		population: make([]int, len(l.layouts)), followed: make([]float64, len(l.layouts)),
	}
}

// Observe takes every entity's row of a snapshot that has some, learns a little, and returns the newest model.
// That is nil until one has beaten delta. The lag is that of [snapshot.Sender.PeerLag].
func (f *Feed) Observe(rows iter.Seq[snapshot.Row], lag int) *entropy.Model {
	f.tick++
	f.lag = lag
	for row := range rows {
		f.population[row.Class]++
		if lot(row.ID, f.tick/followTicks) < f.followed[row.Class] && len(f.tracks) < mostTracks {
			f.follow(row)
		}
	}
	if f.tick-f.cutAt >= f.runTicks {
		f.cutAll()
	}
	model := f.learner.report(f)
	clear(f.population)
	clear(f.runs)
	f.runs = f.runs[:0]
	return model
}

// mostTracks bounds a tick's work when a crowd appears, before the followed shares have fallen.
const mostTracks = 1024

// lot returns a number from 0 up to 1 that is evenly spread over ids, and new for each draw.
func lot(id uint64, draw int) float64 {
	const odd = 0x9e3779b97f4a7c15 // 2^64 over the golden ratio
	mixed := (id + uint64(draw)*odd) * odd
	mixed = (mixed ^ mixed>>32) * odd
	return float64(int64(mixed>>11)) / (1 << 53)
}

func (f *Feed) follow(row snapshot.Row) {
	t := f.byID[row.ID]
	if t == nil {
		t = f.newTrack(row.ID)
	}
	if row.Starts || t.tick != f.tick-1 || len(t.Numbers) == 0 {
		f.cut(t)
		t.Run = fit.Run{Class: row.Class, Numbers: t.Numbers[:0], Past: pastRows}
		if row.Starts {
			t.Past = 0
		}
	}
	t.Numbers = append(t.Numbers, row.Numbers...)
	t.tick = f.tick
}

func (f *Feed) newTrack(id uint64) *track {
	t := new(track)
	if last := len(f.spare) - 1; last >= 0 {
		t = f.spare[last]
		f.spare = f.spare[:last]
	}
	t.id = id
	t.Numbers = t.Numbers[:0]
	f.byID[id] = t
	f.tracks = append(f.tracks, t)
	return t
}

// cut makes a run of a track's new rows, and keeps the newest as the next run's past.
func (f *Feed) cut(t *track) {
	layout := f.learner.layouts[t.Class]
	first, end := t.Coded(layout)
	if first == end {
		return
	}
	run := t.Run
	run.Numbers = slices.Clone(run.Numbers)
	f.runs = append(f.runs, run)
	t.Past = min(end, pastRows)
	t.Numbers = slices.Delete(t.Numbers, 0, (end-t.Past)*layout.Width)
}

func (f *Feed) cutAll() {
	f.cutAt = f.tick
	live := f.tracks[:0]
	for _, t := range f.tracks {
		f.cut(t)
		if t.tick == f.tick {
			live = append(live, t)
		} else {
			delete(f.byID, t.id)
			f.spare = append(f.spare, t)
		}
	}
	f.tracks = live
}
