package sim

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/parallel"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/baseline"
	"github.com/mlreckon/mlreckon/trace"
)

// A Plan compares predictors at every threshold and latency. Unless it has a
// [predictor.Custom] model, it can be sent to another machine as JSON.
type Plan struct {
	Models     []*predictor.Model
	Thresholds []float64
	Latencies  []time.Duration // one way; none means 0

	// Config is every sender's, but for its Model and Threshold. Its Classes are for
	// snapshots, which without them carry the position at a twentieth of the first threshold.
	Config predictor.Config
	// Network is every replay's, but for its latency.
	Network Network
	// Speed is as in [Options], for the models that are asked for.
	Speed float64
	// SkipEqualError leaves out the figures at equal error, which take four more replays of dead reckoning.
	SkipEqualError bool
}

// A setting is one replay of a plan.
type setting struct {
	model     *predictor.Model
	threshold float64
	latency   time.Duration
}

// The references are replayed whether or not they are asked for.
var (
	deadReckoning = &predictor.Model{Name: "dr", Params: baseline.DeadReckoning()}
	delta         = &predictor.Model{Name: "delta", Params: &snapshot.Params{}}
)

// equalErrorMultiples holds the multiples of a threshold at which dead reckoning is also
// replayed, to find its traffic at another predictor's mean error.
var equalErrorMultiples = []float64{0.6, 1, 1.4, 2, 3}

func (p *Plan) latencies() []time.Duration {
	if len(p.Latencies) == 0 {
		return []time.Duration{0}
	}
	return p.Latencies
}

// canonical lets a reference that is also asked for be replayed once.
func canonical(m *predictor.Model) *predictor.Model {
	for _, reference := range [...]*predictor.Model{deadReckoning, delta} {
		if m.Name == reference.Name {
			return reference
		}
	}
	return m
}

// referenceMultiples returns the multiples of each threshold at which dead reckoning is replayed.
func (p *Plan) referenceMultiples() []float64 {
	other := func(m *predictor.Model) bool { return canonical(m) != deadReckoning && !m.Snapshots() }
	if !p.SkipEqualError && p.Config.Rate == 0 && slices.ContainsFunc(p.Models, other) {
		return equalErrorMultiples
	}
	return []float64{1}
}

// settings lists the replays in the order of their summaries.
func (p *Plan) settings() []setting {
	var all []setting
	add := func(s setting) {
		if !slices.Contains(all, s) {
			all = append(all, s)
		}
	}
	for _, threshold := range p.Thresholds {
		for _, latency := range p.latencies() {
			for _, m := range p.Models {
				add(setting{canonical(m), threshold, latency})
			}
			add(setting{delta, p.Thresholds[0], latency})
			for _, multiple := range p.referenceMultiples() {
				add(setting{deadReckoning, multiple * threshold, latency})
			}
		}
	}
	return all
}

// Options returns the options of the plan's replay of one model.
func (p *Plan) Options(m *predictor.Model, threshold float64, latency time.Duration) Options {
	opts := Options{Config: p.Config, Network: p.Network}
	opts.Link.Latency = latency
	cfg := &opts.Config
	cfg.Model = m
	cfg.Threshold = threshold
	cfg.Classes = nil
	if m.Snapshots() {
		cfg.Classes = p.classes()
		cfg.Lookahead = 0
		cfg.AngleThreshold = 0
		// A shipped model is scored alone.
		cfg.NoLearning = cfg.NoLearning || m.Learned() && !p.Network.StreamModel
	}
	if p.unfit(m) {
		cfg.Model = delta
	}
	if p.asks(m) && slices.Contains(p.Thresholds, threshold) {
		opts.Speed = p.Speed
	}
	return opts
}

// asks reports whether a model has results of its own, and is more than a reference.
func (p *Plan) asks(m *predictor.Model) bool {
	return slices.ContainsFunc(p.Models, func(other *predictor.Model) bool { return canonical(other) == canonical(m) })
}

func (p *Plan) classes() []predictor.Class {
	if len(p.Config.Classes) > 0 {
		return p.Config.Classes
	}
	return DefaultClasses(features.Game{Scale: trace.Scale{Threshold: p.Thresholds[0]}}, nil)
}

// unfit reports whether m is an entropy model of other kinds of field than the plan's. Delta then stands in for it.
func (p *Plan) unfit(m *predictor.Model) bool {
	params, ok := m.Params.(*snapshot.Params)
	if !ok || params.Entropy == nil {
		return false
	}
	layouts, err := field.Layouts(p.classes(), p.Config.Planar)
	return err == nil && !params.Entropy.CodesAny(layouts)
}

// otherTick reports whether m is an entropy model for another time between snapshots than a replay's.
func (p *Plan) otherTick(m *predictor.Model, replay *Replay) bool {
	if !m.Snapshots() {
		return false
	}
	cfg := p.Options(m, p.Thresholds[0], 0).Config
	cfg.Tick = replay.Tick(cfg)
	return m.Check(cfg) != nil
}

// Validate reports what is wrong with the plan, short of reading a trace.
func (p *Plan) Validate() error {
	if len(p.Models) == 0 || len(p.Thresholds) == 0 {
		return errors.New("a simulation needs a predictor and a threshold")
	}
	for _, s := range p.settings() {
		opts := p.Options(s.model, s.threshold, s.latency)
		opts.Config.Tick = time.Millisecond / 100 // each trace has its own
		if _, err := predictor.NewSender(opts.Config); err != nil {
			return err
		}
		if err := opts.Validate(); err != nil {
			return err
		}
	}
	return nil
}

// A Tally holds a summary for each replay of a plan. The zero Tally is empty.
type Tally struct {
	Summaries []*Summary
	Synthetic bool
	OffTick   int // traces whose avatars are sampled at different times
	StaleVel  int // traces whose velocities were left out
	OtherTick int // traces whose time between snapshots does not suit the entropy model
}

// Merge adds the tally of later traces under the same plan.
func (t *Tally) Merge(u Tally) {
	t.OffTick += u.OffTick
	t.StaleVel += u.StaleVel
	t.OtherTick += u.OtherTick
	t.Synthetic = t.Synthetic || u.Synthetic
	for i, s := range u.Summaries {
		if i == len(t.Summaries) {
			t.Summaries = append(t.Summaries, &Summary{})
		}
		t.Summaries[i].Merge(s)
	}
}

// Trace runs every replay of the plan on one trace, on all cores.
func (p *Plan) Trace(ctx context.Context, tr *trace.Trace) (Tally, error) {
	replay := NewReplay(tr)
	tally := Tally{Synthetic: tr.Synthetic}
	if !replay.SharesTicks() {
		tally.OffTick = 1
	}
	if tr.StaleVel {
		tally.StaleVel = 1
	}
	if slices.ContainsFunc(p.Models, func(m *predictor.Model) bool { return p.otherTick(m, replay) }) {
		tally.OtherTick = 1
	}
	err := parallel.Map(ctx, p.settings(),
		func(ctx context.Context, s setting) (*Summary, error) {
			opts := p.Options(s.model, s.threshold, s.latency)
			// A reference needs its error only for the figures at equal error.
			opts.trafficOnly = !p.asks(s.model) && (s.model == delta || len(p.referenceMultiples()) == 1)
			opts.SenderOnly = opts.trafficOnly && replay.acksEveryTick(opts.Network)
			return replay.Run(ctx, opts)
		},
		func(s *Summary) error {
			tally.Summaries = append(tally.Summaries, s)
			return nil
		})
	return tally, err
}

// Run carries out the plan on every source, a few at a time.
func (p *Plan) Run(ctx context.Context, sources []trace.Source) (*Report, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	var total Tally
	err := parallel.Map(ctx, sources,
		func(ctx context.Context, source trace.Source) (Tally, error) {
			tr, err := source.Load(ctx)
			if err != nil {
				return Tally{}, err
			}
			return p.Trace(ctx, tr)
		},
		func(t Tally) error {
			total.Merge(t)
			return nil
		})
	if err != nil {
		return nil, err
	}
	return p.Report(total)
}
