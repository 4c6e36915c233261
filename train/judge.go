package train

import (
	"context"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
)

// A judge scores models by running the simulator.
type judge struct {
	training *predictor.Training
	replays  []*sim.Replay
}

// newJudge replays the start of each trace, at most about limit samples in all.
func newJudge(t *predictor.Training, traces []*trace.Trace, limit int) *judge {
	j := &judge{training: t}
	share := float64(limit) / float64(samplesIn(traces))
	for _, tr := range traces {
		if share < 1 {
			first, last := tr.Span()
			tr = tr.Cut(trace.Window{To: share * (last - first)})
		}
		j.replays = append(j.replays, sim.NewReplay(tr))
	}
	return j
}

// planFor returns the simulation of models under the settings of training.
func planFor(t *predictor.Training, models ...*predictor.Model) *sim.Plan {
	cfg := t.Config()
	cfg.Tick = 0
	return &sim.Plan{
		Models: models, Config: cfg, Thresholds: []float64{t.Threshold},
		Latencies: []time.Duration{predictor.Duration(t.Latency)}, Network: sim.Network{Seed: t.Seed},
	}
}

// counts returns what each model sends.
func (j *judge) counts(ctx context.Context, models ...*predictor.Model) ([]sim.Counts, error) {
	type job struct {
		model  int
		replay *sim.Replay
	}
	var jobs []job
	for model := range models {
		for _, replay := range j.replays {
			jobs = append(jobs, job{model, replay})
		}
	}
	plan, totals, done := planFor(j.training), make([]sim.Counts, len(models)), 0
	err := trace.Map(ctx, jobs, func(ctx context.Context, job job) (*sim.Summary, error) {
		return job.replay.Run(ctx, plan.Options(models[job.model], plan.Thresholds[0], plan.Latencies[0]))
	}, func(s *sim.Summary) error {
		totals[jobs[done].model].Add(&s.Counts)
		done++
		return nil
	})
	return totals, err
}

// cost is what training makes small. It is messages, with a little weight on
// bytes to settle near ties. Where the aim is least error it is error times
// messages, so that no predictor buys accuracy by sending more.
func cost(t *predictor.Training, c sim.Counts) float64 {
	const bytesPerMessage = 80 // so that a message of four bytes costs 5% more for them
	traffic := float64(c.Messages) + float64(c.Payload)/bytesPerMessage
	if t.Rate > 0 || t.Latency > 0 {
		return traffic * c.MeanError()
	}
	return traffic
}

// A dial is one setting of a model, and the values to try for it.
type dial[Settings any] struct {
	field  func(*Settings) *float64
	values []float64
}

// tune turns one dial at a time to its best value, until none helps or the
// passes run out. model wraps a copy of the settings for the simulator.
func tune[Settings any](ctx context.Context, j *judge, best Settings, model func(Settings) *predictor.Model, dials []dial[Settings]) (*predictor.Model, error) {
	const passes, worthIt = 2, 0.999
	counts, err := j.counts(ctx, model(best))
	if err != nil {
		return nil, err
	}
	least, idle := cost(j.training, counts[0]), 0
	for turn := 0; turn < passes*len(dials) && idle < len(dials); turn++ {
		d := dials[turn%len(dials)]
		var trials []Settings
		var models []*predictor.Model
		for _, value := range d.values {
			if trial := best; *d.field(&trial) != value {
				*d.field(&trial) = value
				trials, models = append(trials, trial), append(models, model(trial))
			}
		}
		if counts, err = j.counts(ctx, models...); err != nil {
			return nil, err
		}
		idle++
		for i, c := range counts {
			if cost := cost(j.training, c); cost < worthIt*least {
				best, least, idle = trials[i], cost, 1
			}
		}
	}
	return model(best), nil
}
