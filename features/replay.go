package features

import (
	"context"

	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/trace/replay"
)

// AppendObserved appends samples of tr as a game would report them. An avatar's id is its track's index.
func AppendObserved(dst []Observation, tr *trace.Trace, refs []trace.Ref) []Observation {
	for _, ref := range refs {
		track := &tr.Tracks[ref.Track]
		s := &track.Samples[ref.Index]
		dst = append(dst, Observation{})
		o := &dst[len(dst)-1] // filled in place, since a copy of fields just written stalls the processor
		o.ID = uint64(ref.Track)
		o.Pos = s.Pos
		o.Facing = s.Facing
		if track.Vel != nil {
			o.Vel = track.Vel[ref.Index]
			o.HasVel = true
		}
	}
	return dst
}

// Replay feeds tr to a new world, and calls visit for every sample when it is
// the present, in order of time. An error from visit ends the replay.
func Replay(ctx context.Context, tr *trace.Trace, opts WorldOptions, visit func(*Avatar, trace.Ref) error) error {
	start, _ := tr.Span()
	return replay.Play(ctx, tr.Timeline(), opts.Lookahead, &player{tr: tr, start: start, world: NewWorld(opts), visit: visit})
}

type player struct {
	tr    *trace.Trace
	start float64
	world *World
	visit func(*Avatar, trace.Ref) error
	batch []Observation
	ended []trace.Ref // in order of time
}

func (p *player) Observe(f replay.Frame) error {
	p.batch = AppendObserved(p.batch[:0], p.tr, f.Refs)
	for i := range p.batch {
		p.world.Observe(f.T, &p.batch[i])
	}
	return nil
}

func (p *player) Present(f replay.Frame) error {
	w := p.world
	tracks := p.tr.Tracks
	now := f.T + w.opts.Lookahead
	w.Advance(now)
	for _, ref := range f.Refs {
		if err := p.visit(w.Avatar(uint64(ref.Track)), ref); err != nil {
			return err
		}
		if int(ref.Index) == len(tracks[ref.Track].Samples)-1 {
			p.ended = append(p.ended, ref)
		}
	}
	// An avatar leaves only once nobody can see it. Leaving sooner would
	// tell the others that its track has no later sample.
	for len(p.ended) > 0 && tracks[p.ended[0].Track].Samples[p.ended[0].Index].T-p.start < w.staleBefore() {
		w.Remove(now, uint64(p.ended[0].Track))
		p.ended = p.ended[1:]
	}
	return nil
}
