package sim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
)

// A Replay is a trace made ready to be run many times, from any goroutines.
type Replay struct {
	tr          *trace.Trace
	line        trace.Timeline
	start, end  float64
	cadence     trace.Cadence
	fingerprint uint64
}

// NewReplay prepares a trace.
func NewReplay(tr *trace.Trace) *Replay {
	start, end := tr.Span()
	return &Replay{tr, tr.Timeline(), start, end, tr.Cadence(), tr.Fingerprint()}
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
		opts.Config.Tick = r.tickFor(opts.Config.Model)
	}
	if opts.Config.AngleThreshold > 0 && !r.tr.HasFacing && len(r.tr.Tracks) > 0 {
		return nil, errors.New("it has no facing for an angle threshold to replicate")
	}
	sender, err := predictor.NewSender(opts.Config)
	if err != nil {
		return nil, err
	}
	n := &run{Replay: r, opts: opts, sender: sender, tracks: make([]trackState, len(r.tr.Tracks))}
	if opts.Config.InterestRadius == 0 {
		n.join(0)
	}

	// Each frame is observed at its own time, and scored a look-ahead later.
	const slack = time.Microsecond // as the sender allows
	observed, lookahead := 0, opts.Config.Lookahead.Truncate(time.Microsecond)
	for scored, ticks := 0, 0; scored < r.line.Len(); ticks++ {
		if ticks%256 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		now := r.timeOf(scored) + lookahead
		n.batch = n.batch[:0]
		if observed < r.line.Len() && r.timeOf(observed) <= now+min(slack, lookahead) {
			now = r.timeOf(observed)
			n.observe(observed, now)
			observed++
		}
		if err := n.exchange(now); err != nil {
			return nil, err
		}
		for ; scored < observed && r.timeOf(scored)+lookahead <= now+min(slack, lookahead); scored++ {
			n.score(scored)
		}
	}
	return n.finish(), nil
}

// tickFor returns the trace's tick. An irregular trace has only a rough one,
// which is no reason to refuse a model.
func (r *Replay) tickFor(m *predictor.Model) time.Duration {
	tick := cmp.Or(predictor.Duration(r.cadence.Tick), time.Millisecond)
	if m != nil && !r.cadence.Regular && m.CheckTick(tick) != nil {
		return predictor.Duration(m.Training.Tick)
	}
	return tick
}

func (r *Replay) timeOf(frame int) time.Duration {
	t, _ := r.line.Frame(frame)
	return predictor.Duration(t - r.start)
}

// run is the state of one replay.
type run struct {
	*Replay
	opts    Options
	sender  *predictor.Sender
	clients []*client
	tracks  []trackState
	joins   uint64

	batch   []predictor.Observation
	leaving []departure
	now     time.Duration

	summary  Summary
	block    Counts
	blockEnd time.Duration
}

type trackState struct {
	client *client // with an interest radius, the avatar's own
	frame  int     // one more than the last frame that had a sample of it
	index  int32   // that sample
	sent   bool
}

type departure struct {
	track int32
	at    time.Duration // its last sample
}

// absence is the longest gap in a track that the avatar stays for. A game knows
// when a player leaves, and a trace shows it only by a gap.
const absence = 5 * time.Second

func (n *run) observe(frame int, now time.Duration) {
	n.depart(now)
	_, refs := n.line.Frame(frame)
	for _, ref := range refs {
		n.batch = append(n.batch, features.Observed(n.tr, ref))
		if state := &n.tracks[ref.Track]; n.opts.Config.InterestRadius > 0 && state.client == nil {
			state.client = n.join(uint64(ref.Track))
		}
		samples := n.tr.Tracks[ref.Track].Samples[ref.Index:]
		if len(samples) == 1 || samples[1].T-samples[0].T > max(absence.Seconds(), 4*n.cadence.Tick) {
			n.leaving = append(n.leaving, departure{ref.Track, now})
		}
	}
}

// depart removes the avatars whose last sample is past.
func (n *run) depart(now time.Duration) {
	gone := 0
	for ; gone < len(n.leaving) && n.leaving[gone].at < now; gone++ {
		track := n.leaving[gone].track
		n.sender.Remove(uint64(track))
		if state := &n.tracks[track]; state.client != nil {
			state.client.peer.Leave()
			n.clients = slices.DeleteFunc(n.clients, func(c *client) bool { return c == state.client })
			state.client = nil
		}
	}
	n.leaving = slices.Delete(n.leaving, 0, gone)
}

func (n *run) join(follow uint64) *client {
	n.joins++
	c := newClient(n.sender, &n.opts.Network, n.opts.Seed*0x9e3779b97f4a7c15+n.fingerprint+n.joins)
	if n.opts.Config.InterestRadius > 0 {
		_ = c.peer.Follow(follow) // fails only without a radius
	}
	n.clients = append(n.clients, c)
	return c
}

// exchange runs the sender's tick, and the network up to now.
func (n *run) exchange(now time.Duration) error {
	n.block.Seconds += min(now-n.now, absence).Seconds() * float64(len(n.clients))
	n.now = now
	if err := n.sender.Tick(now, n.batch); err != nil {
		return fmt.Errorf("at %g s: %w", n.start+now.Seconds(), err)
	}
	if n.opts.Visit != nil {
		for _, id := range n.sender.Updated() {
			n.tracks[id].sent = true
		}
	}
	for _, c := range n.clients {
		if err := c.deliver(now, &n.block); err != nil {
			return err
		}
		c.send(now, &n.block)
		if err := c.deliver(now, &n.block); err != nil {
			return err
		}
	}
	return nil
}
