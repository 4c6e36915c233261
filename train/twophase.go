package train

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mlreckon/mlreckon/eval/stats"
	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/parallel"
	"github.com/mlreckon/mlreckon/models"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/twophase"
	"github.com/mlreckon/mlreckon/trace"
)

// learnerOf returns the learner of a two-phase model, or nil for any other name.
func learnerOf(name string) models.Learner {
	switch name {
	case "reptree":
		return models.REPTree{}
	case "bagging":
		return models.Bagging{}
	case "mlp":
		return models.MLP{}
	case "lwl":
		return models.LWL{}
	}
	return nil
}

// fitTwoPhase trains the two-phase models that opts names. They share one step
// and one set of columns, so that they can be scored on the same rows.
func fitTwoPhase(ctx context.Context, t *predictor.Training, p *parts, opts *Options) ([]*predictor.Model, error) {
	names := slices.DeleteFunc(slices.Clone(predictor.Trainable()), func(name string) bool { return learnerOf(name) == nil || !opts.wants(name) })
	if len(names) == 0 {
		return nil, nil
	}
	opts.report("choosing the step", 0)
	s := newScorer(t, p.choose, tuneSamples)
	trial, err := twoPhaseTrial(ctx, s, p, opts)
	if err != nil {
		return nil, err
	}
	opts.report("choosing the step", 1)
	rows, err := newTables(ctx, p.fit, p.choose, trial.View, maxRows)
	if err != nil {
		return nil, err
	}
	if len(opts.NPCs) > 0 && !rows.fit.SeesNPCs() {
		return nil, errors.New("no NPC is ever in an avatar's view: check --map, and that the NPCs are for these traces")
	}
	var fitted []*predictor.Model
	for _, name := range names {
		opts.report("fitting "+name, 0)
		model, err := rows.model(ctx, learnerOf(name), t.Seed)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		// A share of 0 is dead reckoning, and stays unless turning sends less.
		straight := trial.Sending
		straight.Share = 0
		m, _, err := cheapestSending(ctx, s, name, model.Model, straight, trial.Sending)
		if err != nil {
			return nil, err
		}
		fitted = append(fitted, m)
		opts.report("fitting "+name, 1)
	}
	return fitted, nil
}

const (
	maxRows = 200_000 // to fit on; a tenth as many choose the cut-off
	minRows = 50
)

var errFewRows = errors.New("too little data to train")

// tables holds the rows that a two-phase model is made from.
type tables struct {
	view        features.TableOptions
	fit, choose *features.Table
}

func newTables(ctx context.Context, fit, choose []*trace.Trace, view features.TableOptions, limit int) (t tables, err error) {
	t.view = view
	t.fit, err = rowsOf(ctx, fit, view, limit)
	if err != nil {
		return t, err
	}
	t.choose, err = rowsOf(ctx, choose, view, maxRows/10)
	if err != nil {
		return t, err
	}
	if t.fit.Len() < minRows || t.choose.Len() == 0 {
		return t, fmt.Errorf("%w: the two-phase models need avatars to move in %d steps to fit on and 1 to validate on, "+
			"but with steps of %g s there are %d and %d: give longer traces or a shorter --step",
			errFewRows, minRows, view.Step, t.fit.Len(), t.choose.Len())
	}
	return t, nil
}

// rowsOf returns the rows of traces, evenly thinned to at most limit.
func rowsOf(ctx context.Context, traces []*trace.Trace, view features.TableOptions, limit int) (*features.Table, error) {
	all := &features.Table{}
	stride, seen := 1, 0
	err := parallel.Map(ctx, traces,
		func(ctx context.Context, tr *trace.Trace) (*features.Table, error) {
			return features.Rows(ctx, tr, view)
		},
		func(t *features.Table) error {
			n := t.Len()
			t.Keep(func(row int) bool { return (seen+row)%stride == 0 })
			all.Append(t)
			seen += n
			for all.Len() > limit {
				all.Keep(func(row int) bool { return row%2 == 0 })
				stride *= 2
			}
			return nil
		})
	return all, err
}

// A twoPhaseFit is a model with its final hit rate on the rows for choices.
type twoPhaseFit struct {
	twophase.Model
	hitRate float64
	rows    int
}

// model fits both phases.
//
// Phase 2 learns from the misses, as published. It then never answers with a
// small turn, even where the facing shows that one is coming. So if it does not
// clearly beat the facing alone, it learns again from every row.
func (t *tables) model(ctx context.Context, learner models.Learner, seed uint64) (best *twoPhaseFit, _ error) {
	const clearly = 0.03
	inputs := twophase.Inputs(t.fit)
	hit, err := learner.FitClassifier(ctx, inputs, t.fit.Hit, seed)
	if err != nil {
		return nil, err
	}
	facingRate := t.rate(func(row int) bool {
		return stats.AngleError(t.choose.Bearing[row].Facing, t.choose.Heading[row]) < features.Tolerance
	})
	for _, everyRow := range []bool{false, true} {
		var rows []int
		var turns []float32
		for row, hit := range t.fit.Hit {
			if everyRow || !hit {
				rows = append(rows, row)
				turns = append(turns, t.fit.Turn[row])
			}
		}
		if len(rows) < minRows/5 {
			continue
		}
		model := &twoPhaseFit{Model: twophase.Model{View: t.view, Hit: hit}, rows: t.choose.Len()}
		model.Turn, err = learner.FitAngle(ctx, inputs.Select(rows), turns, features.Tolerance, seed)
		if err != nil {
			return nil, err
		}
		model.hitRate, err = t.setCutOff(ctx, &model.Model, everyRow)
		if err != nil {
			return nil, err
		}
		if best == nil || model.hitRate > best.hitRate {
			best = model
		}
		if best.hitRate > facingRate+clearly {
			break
		}
	}
	return best, nil
}

// rate returns the share of the rows for choices that are right.
func (t *tables) rate(right func(row int) bool) float64 {
	n := 0.0
	for row := range t.choose.Len() {
		if right(row) {
			n++
		}
	}
	return n / float64(t.choose.Len())
}

// setCutOff chooses below what chance of a hit a row goes on to phase 2, for the
// best final hit rate, which it returns. A cut-off of 0 is dead reckoning, and wins a tie.
func (t *tables) setCutOff(ctx context.Context, model *twophase.Model, everyRow bool) (float64, error) {
	inputs := twophase.Inputs(t.choose)
	chances, err := model.Hit.PredictAll(ctx, inputs)
	if err != nil {
		return 0, err
	}
	turns, err := model.Turn.PredictAll(ctx, inputs)
	if err != nil {
		return 0, err
	}
	const grid = 50
	best, lowest := -1.0, 0
	if everyRow { // phase 2 knows hits too, so only noise would favour asking it less
		lowest = grid * 9 / 10
	}
	for i := lowest; i <= grid; i++ {
		trial := twophase.Model{CutOff: float64(i) / grid}
		rate := t.rate(func(row int) bool {
			if trial.Holds(chances[row], t.choose.Bearing[row]) {
				return t.choose.Hit[row]
			}
			return stats.AngleError(turns[row], float64(t.choose.Turn[row])) < features.Tolerance
		})
		if rate > best {
			model.CutOff = trial.CutOff
			best = rate
		}
	}
	return best, nil
}
