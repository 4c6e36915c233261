// Package replay is the one loop that plays a trace tick by tick.
package replay

import (
	"cmp"
	"context"

	"github.com/mlreckon/mlreckon/trace"
)

// Slack lets a look-ahead of whole ticks reach its last sample, although a
// sender rounds times to microseconds.
const Slack = 1.5e-6

// A Frame is the samples of one moment, in track order.
type Frame struct {
	Index int
	T     float64 // seconds after the first frame
	Refs  []trace.Ref
}

// A Player is shown each frame twice: when the game observes it, and when it
// becomes the present, a look-ahead later.
type Player interface {
	Observe(Frame) error
	Present(Frame) error
}

// Play shows every frame to a player, in order of time. An error ends the replay.
func Play(ctx context.Context, line trace.Timeline, lookahead float64, p Player) error {
	frame := func(f int) Frame {
		start, _ := line.Frame(0)
		t, refs := line.Frame(f)
		return Frame{f, t - start, refs}
	}
	observed := 0
	for f := range line.Len() {
		present := frame(f)
		for horizon := present.T + lookahead + min(lookahead, Slack); observed < line.Len(); observed++ {
			next := frame(observed)
			if next.T > horizon {
				break
			}
			if err := p.Observe(next); err != nil {
				return err
			}
		}
		if err := cmp.Or(p.Present(present), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}
