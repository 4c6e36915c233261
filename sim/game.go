package sim

import (
	"cmp"
	"context"
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/fifo"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot"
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

func (r *Replay) longestGap() float64 { return max(absence.Seconds(), 4*r.cadence.Tick) }

// SharesTicks reports whether the avatars are sampled together, as a server's ticks would do, evenly or not.
func (r *Replay) SharesTicks() bool {
	const spare = 1.5 // an uneven tick's mean may be under its median
	return float64(r.line.Len()) <= 2+spare*r.played/cmp.Or(r.cadence.Tick, 1)
}

// A feed turns a trace's frames into a game's ticks. An avatar's id is its track's index.
//
// Threshold updates get a tick for each frame. With snapshots the ticks also go on
// through gaps. If avatars are sampled at different times, the ticks are steady, and each
// sample waits for the next.
type feed struct {
	*Replay
	game      Game
	observer  *observer     // nil for threshold updates
	tick      time.Duration // likewise 0
	linger    time.Duration // how long the steady ticks go on after a sample
	aligned   bool          // each frame is a tick
	next      time.Duration // the next steady tick
	observed  time.Duration // the time of the last frame
	batch     []predictor.Observation
	leaving   fifo.Queue[uint64] // avatars whose last sample is in the batch or was in the last
	departing int                // how many of them were in the last
}

func (r *Replay) newFeed(game Game, cfg predictor.Config, delay time.Duration) (feed, error) {
	f := feed{Replay: r, game: game, linger: max(absence, 4*cfg.Tick) + delay}
	if len(cfg.Classes) == 0 {
		return f, nil
	}
	f.tick, f.linger = cfg.Tick, f.linger+4*snapshot.NewSchedule(cfg.Tick, cfg.Rate).Period
	f.aligned = r.SharesTicks()
	var err error
	f.observer, err = newObserver(r.tr, cfg.Classes)
	return f, err
}

// Observe implements [replay.Player].
func (f *feed) Observe(frame replay.Frame) error {
	now := trace.Duration(frame.T)
	if err := f.tickUntil(now); err != nil {
		return err
	}
	f.observed = now
	for _, ref := range frame.Refs {
		f.batch = append(f.batch, features.Observed(f.tr, ref))
		if f.observer != nil {
			f.observer.complete(&f.batch[len(f.batch)-1], ref)
		}
		samples := f.tr.Tracks[ref.Track].Samples[ref.Index:]
		if len(samples) == 1 || samples[1].T-samples[0].T > f.longestGap() {
			f.leaving.Push(uint64(ref.Track))
		}
	}
	if f.tick > 0 && !f.aligned {
		return nil
	}
	return f.runTick(now)
}

// tickUntil runs the steady ticks that come before a frame.
func (f *feed) tickUntil(now time.Duration) error {
	if f.aligned && (now-f.observed).Seconds() <= f.cadence.Gap {
		return nil
	} else if f.aligned {
		now -= f.tick / 2
	}
	for f.tick > 0 && f.next < now {
		if f.next > f.observed+f.linger {
			f.next += (now - f.next + f.tick - 1).Truncate(f.tick)
			break
		}
		if err := f.runTick(f.next); err != nil {
			return err
		}
	}
	return nil
}

func (f *feed) runTick(now time.Duration) error {
	for _, id := range f.leaving.All()[:f.departing] {
		f.game.Remove(id)
	}
	f.leaving.Pop(f.departing)
	f.departing, f.next = f.leaving.Len(), now+f.tick
	err := f.game.Tick(now, f.batch)
	if f.batch = f.batch[:0]; f.observer != nil {
		f.observer.values = f.observer.values[:0]
	}
	return err
}

// Present implements [replay.Player].
func (f *feed) Present(replay.Frame) error { return nil }

// Feed shows the trace to a game with this configuration, tick by tick.
func (r *Replay) Feed(ctx context.Context, cfg predictor.Config, game Game) error {
	f, err := r.newFeed(game, cfg, 0)
	if err != nil {
		return err
	}
	if err := replay.Play(ctx, r.line, 0, &f); err != nil || len(f.batch) == 0 {
		return err
	}
	return f.runTick(f.next)
}
