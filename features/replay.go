package features

import (
	"context"

	"github.com/mlreckon/mlreckon/trace"
)

// Observed returns sample ref of tr as a game would report it. The avatar's id
// is its track's index.
func Observed(tr *trace.Trace, ref trace.Ref) Observation {
	track := &tr.Tracks[ref.Track]
	s := &track.Samples[ref.Index]
	o := Observation{ID: uint64(ref.Track), Pos: s.Pos, Facing: s.Facing}
	if track.Vel != nil {
		o.Vel, o.HasVel = track.Vel[ref.Index], true
	}
	return o
}

// Replay feeds tr to a new world, and calls visit for every sample when it is
// the present, in order of time. An error from visit ends the replay.
func Replay(ctx context.Context, tr *trace.Trace, opts WorldOptions, visit func(*Avatar, trace.Ref) error) error {
	const framesPerCheck = 256
	w, line := NewWorld(opts), tr.Timeline()
	start, _ := tr.Span()
	var ended []trace.Ref // in order of time

	observed := 0
	for f := range line.Len() {
		if f%framesPerCheck == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		t, refs := line.Frame(f)
		horizon := t - start + opts.Lookahead
		for ; observed < line.Len(); observed++ {
			seen, seenRefs := line.Frame(observed)
			if seen-start > horizon+w.slack() {
				break
			}
			for _, ref := range seenRefs {
				o := Observed(tr, ref)
				w.Observe(seen-start, &o)
			}
		}
		w.Advance(horizon)
		for _, ref := range refs {
			if err := visit(w.Avatar(uint64(ref.Track)), ref); err != nil {
				return err
			}
			if int(ref.Index) == len(tr.Tracks[ref.Track].Samples)-1 {
				ended = append(ended, ref)
			}
		}
		// An avatar leaves only once nobody can see it. Leaving sooner would
		// tell the others that its track has no later sample.
		for len(ended) > 0 && tr.Tracks[ended[0].Track].Samples[ended[0].Index].T-start < w.staleBefore() {
			w.Remove(horizon, uint64(ended[0].Track))
			ended = ended[1:]
		}
	}
	return nil
}
