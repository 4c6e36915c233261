package train

import (
	"context"
	"reflect"
	"slices"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/motion"
)

// tune turns one of a model's dials at a time to its best value, until none
// helps or the passes run out.
func tune(ctx context.Context, s *scorer, cost costFunc, m *predictor.Model) error {
	const passes, worthIt = 2, 0.999
	params, tunable := m.Params.(motion.Tunable)
	if !tunable {
		return nil
	}
	counts, err := s.counts(ctx, m)
	if err != nil {
		return err
	}
	dials, least, idle := params.Dials(m.Config().Settings()), cost(counts[0]), 0
	for turn := 0; turn < passes*len(dials) && idle < len(dials); turn++ {
		dial := dials[turn%len(dials)]
		best := *dial.Value
		values := slices.DeleteFunc(slices.Clone(dial.Trials), func(v float64) bool { return v == best })
		trials := make([]*predictor.Model, len(values))
		for i := range values {
			*dial.Value = values[i]
			trials[i] = &predictor.Model{Name: m.Name, Training: m.Training, Params: shallowCopy(params)}
		}
		if counts, err = s.counts(ctx, trials...); err != nil {
			return err
		}
		idle++
		for i, c := range counts {
			if cost := cost(c); cost < worthIt*least {
				best, least, idle = values[i], cost, 1
			}
		}
		*dial.Value = best
	}
	return nil
}

// shallowCopy copies the struct that params points to, so that no baseline needs a method for that.
func shallowCopy(params motion.Tunable) motion.Params {
	clone := reflect.New(reflect.TypeOf(params).Elem())
	clone.Elem().Set(reflect.ValueOf(params).Elem())
	return clone.Interface().(motion.Params)
}
