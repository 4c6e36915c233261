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
	least := cost(counts[0])
	dials := params.Dials(m.Config().Settings())
	idle := 0
	for turn := 0; turn < passes*len(dials) && idle < len(dials); turn++ {
		dial := dials[turn%len(dials)]
		values := slices.DeleteFunc(slices.Clone(dial.Trials), func(v float64) bool { return v == *dial.Value })
		counts, err = s.counts(ctx, trialsOf(m, dial, values)...)
		if err != nil {
			return err
		}
		idle++
		for i, c := range counts {
			if cost(c) < worthIt*least {
				*dial.Value = values[i]
				least = cost(c)
				idle = 1
			}
		}
	}
	return nil
}

// trialsOf returns a copy of a model for each value of one of its dials.
func trialsOf(m *predictor.Model, dial motion.Dial, values []float64) []*predictor.Model {
	present := *dial.Value
	trials := make([]*predictor.Model, len(values))
	for i, value := range values {
		*dial.Value = value
		trials[i] = &predictor.Model{Name: m.Name, Training: m.Training, Params: shallowCopy(m.Params.(motion.Tunable))}
	}
	*dial.Value = present
	return trials
}

// shallowCopy copies the struct that params points to, so that no baseline needs a method for that.
func shallowCopy(params motion.Tunable) motion.Params {
	clone := reflect.New(reflect.TypeOf(params).Elem())
	clone.Elem().Set(reflect.ValueOf(params).Elem())
	return clone.Interface().(motion.Params)
}
