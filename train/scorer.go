package train

import (
	"context"
	"time"

	"github.com/mlreckon/mlreckon/internal/parallel"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
)

// A scorer scores models by running the simulator.
type scorer struct {
	training *predictor.Training
	replays  []*sim.Replay
}

// newScorer replays the start of each trace, at most about limit samples in all.
func newScorer(t *predictor.Training, traces []*trace.Trace, limit int) *scorer {
	s := &scorer{training: t}
	for _, tr := range starts(traces, limit) {
		s.replays = append(s.replays, sim.NewReplay(tr))
	}
	return s
}

// starts returns the start of each trace, at most about limit samples in all.
func starts(traces []*trace.Trace, limit int) []*trace.Trace {
	share := float64(limit) / float64(samplesIn(traces))
	if share >= 1 {
		return traces
	}
	cut := make([]*trace.Trace, len(traces))
	for i, tr := range traces {
		first, last := tr.Span()
		cut[i] = tr.Cut(trace.Window{To: share * (last - first)})
	}
	return cut
}

// planFor returns the simulation of models under the settings of training.
func planFor(t *predictor.Training, models ...*predictor.Model) *sim.Plan {
	cfg := t.Config()
	cfg.Classes = t.Classes
	return &sim.Plan{
		Models: models, Config: cfg, Speed: t.Speed, Thresholds: []float64{t.Threshold},
		Latencies: []time.Duration{trace.Duration(t.Latency)}, Network: sim.Network{Seed: t.Seed},
	}
}

// counts returns what each model sends.
func (s *scorer) counts(ctx context.Context, models ...*predictor.Model) ([]sim.Counts, error) {
	type job struct {
		model  int
		replay *sim.Replay
	}
	var jobs []job
	for model := range models {
		for _, replay := range s.replays {
			jobs = append(jobs, job{model, replay})
		}
	}
	plan := planFor(s.training)
	totals := make([]sim.Counts, len(models))
	done := 0
	err := parallel.Map(ctx, jobs, func(ctx context.Context, job job) (*sim.Summary, error) {
		opts := plan.Options(models[job.model], plan.Thresholds[0], plan.Latencies[0])
		opts.SenderOnly = !s.weighsError()
		return job.replay.Run(ctx, opts)
	}, func(summary *sim.Summary) error {
		totals[jobs[done].model].Add(&summary.Counts)
		done++
		return nil
	})
	return totals, err
}

// A costFunc says what training makes small.
type costFunc func(sim.Counts) float64

// byMessages is messages, with a little weight on bytes to settle near ties.
// Where the aim is least error it is that times the mean error, so that no
// predictor buys accuracy by sending more.
func (s *scorer) byMessages(c sim.Counts) float64 {
	const bytesPerMessage = 160 // so that a message's four bytes add a fortieth to it
	return s.withError(c, float64(c.Messages)+float64(c.Payload)/bytesPerMessage)
}

// fewestMessages returns the index of the first of the counts that is least by [scorer.byMessages].
func (s *scorer) fewestMessages(counts []sim.Counts) int {
	best := 0
	for i, c := range counts {
		if s.byMessages(c) < s.byMessages(counts[best]) {
			best = i
		}
	}
	return best
}

// weighsError reports whether training aims for the least error, and not only for the least traffic.
func (s *scorer) weighsError() bool { return s.training.Rate > 0 || s.training.Latency > 0 }

func (s *scorer) withError(c sim.Counts, traffic float64) float64 {
	if s.weighsError() {
		return traffic * c.MeanError()
	}
	return traffic
}

// withinPayload returns byMessages with a steep price on payload past a share of
// dead reckoning's, and on wire bytes past all of its, since a saving
// that costs bytes is a doubtful one.
func (s *scorer) withinPayload(ctx context.Context, share float64) (costFunc, error) {
	const payloadPerMessage, wirePerMessage = 8, 32
	dr, err := s.counts(ctx, mustBaseline("dr"))
	return func(c sim.Counts) float64 {
		payload := float64(c.Payload) - share*float64(dr[0].Payload)
		wire := float64(c.Wire - dr[0].Wire)
		return s.byMessages(c) + s.withError(c, max(payload, 0)/payloadPerMessage+max(wire, 0)/wirePerMessage)
	}, err
}
