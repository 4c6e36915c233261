// Package replay is the one loop that plays a trace tick by tick.
package replay

import (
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
	if line.Len() == 0 {
		return nil
	}
	start, _ := line.Frame(0)
	observed := 0
	for present := range line.Len() {
		now, refs := line.Frame(present)
		now -= start
		for horizon := now + lookahead + min(lookahead, Slack); observed < line.Len(); observed++ {
			t, refs := line.Frame(observed)
			if t-start > horizon {
				break
			}
			if err := p.Observe(Frame{observed, t - start, refs}); err != nil {
				return err
			}
		}
		if err := p.Present(Frame{present, now, refs}); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}
