package sim

import (
	"cmp"
	"context"
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/fifo"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/trace/replay"
)

// A Game is shown a trace as a sender would be. [predictor.Sender] is one.
type Game interface {
	Tick(now time.Duration, observations []predictor.Observation) error
	Remove(id uint64)
}

// absence is the longest gap in a track that the avatar stays for. A game knows
// when a player leaves, and a trace shows it only by a gap.
const absence = 5 * time.Second

// timeToNext returns the seconds that a sample stands for, and whether its avatar stays after it.
func (r *Replay) timeToNext(ref trace.Ref) (seconds float64, stays bool) {
	samples := r.tr.Tracks[ref.Track].Samples[ref.Index:]
	if len(samples) == 1 || samples[1].T-samples[0].T > r.longestGap {
		return r.cadence.Tick, false
	}
	return samples[1].T - samples[0].T, true
}

// SharesTicks reports whether the avatars are sampled together, as a server's ticks would do, evenly or not.
func (r *Replay) SharesTicks() bool {
	const spare = 1.5 // an uneven tick's mean may be under its median
	return float64(r.line.Len()) <= 2+spare*r.sampled/cmp.Or(r.cadence.Tick, 1)
}

// A feed turns a trace's frames into a game's ticks. An avatar's id is its track's index.
type feed struct {
	*Replay
	game      Game
	kind      replication
	observed  time.Duration // the time of the last frame
	batch     []predictor.Observation
	leaving   fifo.Queue[uint64] // avatars whose last sample is in the batch or was in the last
	departing int                // how many of them were in the last
}

// Observe implements [replay.Player].
func (f *feed) Observe(frame replay.Frame) error { return f.kind.observe(f, frame) }

// Present implements [replay.Player].
func (f *feed) Present(replay.Frame) error { return nil }

// add puts a frame in the batch of the next tick, and returns its observations there.
func (f *feed) add(frame replay.Frame) []predictor.Observation {
	f.observed = trace.Duration(frame.T)
	first := len(f.batch)
	f.batch = features.AppendObserved(f.batch, f.tr, frame.Refs)
	for _, ref := range frame.Refs {
		if _, stays := f.timeToNext(ref); !stays {
			f.leaving.Push(uint64(ref.Track))
		}
	}
	return f.batch[first:]
}

func (f *feed) runTick(now time.Duration) error {
	for _, id := range f.leaving.All()[:f.departing] {
		f.game.Remove(id)
	}
	f.leaving.Pop(f.departing)
	f.departing = f.leaving.Len()
	err := f.game.Tick(now, f.batch)
	f.batch = f.batch[:0]
	return err
}

// Feed shows the trace to a game with this configuration, tick by tick.
func (r *Replay) Feed(ctx context.Context, cfg predictor.Config, game Game) error {
	kind, err := r.newReplication(cfg, 0)
	if err != nil {
		return err
	}
	f := &feed{Replay: r, game: game, kind: kind}
	if err := replay.Play(ctx, r.line, 0, f); err != nil {
		return err
	}
	return kind.flush(f)
}
