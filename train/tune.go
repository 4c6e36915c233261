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
		values, err = s.screened(ctx, m, dial, values)
		if err != nil {
			return err
		}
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

// screened returns those of a dial's values that are worth scoring in full.
// With screening, that is the best on a part of the play, unless it is clearly worse there than the present value.
func (s *scorer) screened(ctx context.Context, m *predictor.Model, dial motion.Dial, values []float64) ([]float64, error) {
	const clearlyWorse = 1.01
	if s.screen == nil || len(values) == 0 {
		return values, nil
	}
	counts, err := s.screen.counts(ctx, append(trialsOf(m, dial, values), m)...)
	if err != nil {
		return nil, err
	}
	present := counts[len(values)]
	best := s.fewestMessages(counts[:len(values)])
	if s.byMessages(counts[best]) > clearlyWorse*s.byMessages(present) {
		return nil, nil
	}
	return values[best : best+1], nil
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
