package sim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/trace/replay"
)

// A Replay is a trace made ready to be run many times, from any goroutines.
type Replay struct {
	tr          *trace.Trace
	line        trace.Timeline
	start, end  float64
	sampled     float64 // seconds between frames, gaps aside
	longestGap  float64 // the most seconds between two samples for which an avatar stays
	cadence     trace.Cadence
	fingerprint uint64
}

// NewReplay prepares a trace.
func NewReplay(tr *trace.Trace) *Replay {
	start, end := tr.Span()
	r := &Replay{tr: tr, line: tr.Timeline(), start: start, end: end, cadence: tr.Cadence(), fingerprint: tr.Fingerprint()}
	r.longestGap = max(absence.Seconds(), 4*r.cadence.Tick)
	last := start
	for t := range r.line.All() {
		r.sampled += min(t-last, r.cadence.Gap)
		last = t
	}
	return r
}

// Trace returns the trace that is replayed.
func (r *Replay) Trace() *trace.Trace { return r.tr }

// maxSpan is the longest trace in seconds, so that its times fit a duration.
const maxSpan = 100 * 365 * 24 * 3600

// Run replays the trace. The sender observes, and error is scored, only at the
// recorded samples. An avatar's id on the wire is its track's index.
func (r *Replay) Run(ctx context.Context, opts Options) (*Summary, error) {
	summary, err := r.run(ctx, opts)
	if err != nil && ctx.Err() == nil {
		return nil, fmt.Errorf("%s: %w", r.tr.Name, err)
	}
	return summary, err
}

func (r *Replay) run(ctx context.Context, opts Options) (*Summary, error) {
	if r.end-r.start > maxSpan {
		return nil, fmt.Errorf("it spans %g s, and the limit is a century", r.end-r.start)
	}
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	if opts.Config.Tick == 0 {
		opts.Config.Tick = r.Tick(opts.Config)
	}
	if opts.Config.AngleThreshold > 0 && !r.tr.HasFacing && len(r.tr.Tracks) > 0 {
		return nil, errors.New("it has no facing for an angle threshold to replicate")
	}
	if c := &opts.Config; len(c.Classes) > 0 && !c.NoLearning && c.Learner == nil {
		// Otherwise it would take turns with other replays, and differ from run to run.
		c.Learner = new(predictor.Learner)
	}
	sender, err := predictor.NewSender(opts.Config)
	if err != nil {
		return nil, err
	}
	cfg := opts.Config
	kind, err := r.newReplication(cfg, opts.Link.Latency+opts.Link.Jitter)
	if err != nil {
		return nil, err
	}
	n := &run{
		ctx: ctx, opts: opts, sender: sender, tracks: make([]trackState, len(r.tr.Tracks)),
		teleport: cmp.Or(cfg.TeleportSpeed, 10*opts.Speed),
	}
	n.feed = feed{Replay: r, game: n, kind: kind}
	if cfg.InterestRadius == 0 {
		if _, err := n.join(); err != nil {
			return nil, err
		}
	}
	if err := replay.Play(ctx, r.line, cfg.Settings().Lookahead.Seconds(), n); err != nil {
		return nil, err
	}
	if err := n.drain(); err != nil {
		return nil, err
	}
	return n.finish(), nil
}

// acksEveryTick reports whether every packet would be acknowledged before the next
// tick, so that a sender sends the same with no receiver to wait for.
func (r *Replay) acksEveryTick(net Network) bool {
	l := net.Link
	perfect := l.Latency == 0 && l.Jitter == 0 && l.Loss == 0 && len(l.Stalls) == 0
	if !perfect || net.Reliable {
		return false
	}
	last := time.Duration(-1)
	for t := range r.line.All() {
		now := trace.Duration(t - r.start)
		if last >= 0 && frameAt(last) >= now { // a client acknowledges only on its frames
			return false
		}
		last = now
	}
	return true
}

// Tick returns the trace's tick. An irregular trace has only a rough one,
// which is no reason to refuse a model. All coders of snapshots get the same tick.
func (r *Replay) Tick(cfg predictor.Config) time.Duration {
	cfg.Tick = cmp.Or(trace.Duration(r.cadence.Tick), time.Millisecond)
	if len(cfg.Classes) > 0 && !r.SharesTicks() {
		return max(cfg.Tick, framePeriod)
	}
	if len(cfg.Classes) > 0 {
		return cmp.Or(trace.SnapshotTick(r.cadence.Tick), cfg.Tick)
	}
	if m := cfg.Model; m != nil && m.Training != nil && !m.Snapshots() && !r.cadence.Regular && m.Check(cfg) != nil {
		return m.Config().Tick
	}
	return cfg.Tick
}
