package train

import (
	"context"

	"github.com/mlreckon/mlreckon/predictor"
)

// A dial is one setting of a model, and the values to try for it.
type dial[Settings any] struct {
	field  func(*Settings) *float64
	values []float64
}

// tune turns one dial at a time to its best value, until none helps or the
// passes run out. model wraps a copy of the settings for the simulator.
func tune[Settings any](ctx context.Context, j *judge, cost tariff, best Settings, model func(Settings) *predictor.Model, dials []dial[Settings]) (*predictor.Model, error) {
	const passes, worthIt = 2, 0.999
	counts, err := j.counts(ctx, model(best))
	if err != nil {
		return nil, err
	}
	least, idle := cost(counts[0]), 0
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
			if cost := cost(c); cost < worthIt*least {
				best, least, idle = trials[i], cost, 1
			}
		}
	}
	return model(best), nil
}

func scaled(unit float64, values ...float64) []float64 {
	for i := range values {
		values[i] *= unit
	}
	return values
}
