package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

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

// fitTwoPhase trains the two-phase models that opts names.
func fitTwoPhase(ctx context.Context, t *predictor.Training, p *parts, opts *Options) ([]*predictor.Model, error) {
	var fitted []*predictor.Model
	var rows *tables
	for _, name := range predictor.Trainable() {
		learner := learnerOf(name)
		if learner == nil || !opts.wants(name) {
			continue
		}
		opts.report("fitting "+name, 0)
		var err error
		if rows == nil {
			if rows, err = newTables(ctx, p, t.Table(cmp.Or(opts.Step, time.Second).Seconds(), opts.NPCs)); err != nil {
				return nil, err
			}
		}
		m := &predictor.Model{Name: name, Training: t}
		if m.Params, err = rows.model(ctx, learner, t.Seed); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		fitted = append(fitted, m)
		opts.report("fitting "+name, 1)
	}
	return fitted, nil
}

const (
	maxRows = 200_000 // to fit on; a quarter as many choose the cut-off
	minRows = 50
)

// tables holds the rows that every two-phase model is made from.
type tables struct {
	view        features.TableOptions
	fit, choose *features.Table
}

func newTables(ctx context.Context, p *parts, view features.TableOptions) (*tables, error) {
	fit, err := rowsOf(ctx, p.fit, view, maxRows)
	if err != nil {
		return nil, err
	}
	choose, err := rowsOf(ctx, p.choose, view, maxRows/4)
	if err != nil {
		return nil, err
	}
	if fit.Len() < minRows || choose.Len() == 0 {
		return nil, fmt.Errorf("too little data to train: avatars move in %d steps of %g s, and in %d more that are kept for validation, "+
			"but the two-phase models need %d and 1: give longer traces or a shorter --step",
			fit.Len(), view.Step, choose.Len(), minRows)
	}
	if len(view.NPCs) > 0 && !fit.SeesNPCs() {
		return nil, errors.New("no NPC is ever in an avatar's view: check --map, and that the NPCs are for these traces")
	}
	return &tables{view, fit, choose}, nil
}

// rowsOf returns the rows of traces, evenly thinned to at most limit.
func rowsOf(ctx context.Context, traces []*trace.Trace, view features.TableOptions, limit int) (*features.Table, error) {
	all, stride, seen := &features.Table{}, 1, 0
	err := parallel.Map(ctx, traces,
		func(ctx context.Context, tr *trace.Trace) (*features.Table, error) {
			return features.Rows(ctx, tr, view)
		},
		func(t *features.Table) error {
			n := t.Len()
			t.Keep(func(row int) bool { return (seen+row)%stride == 0 })
			all.Append(t)
			for seen += n; all.Len() > limit; stride *= 2 {
				all.Keep(func(row int) bool { return row%2 == 0 })
			}
			return nil
		})
	return all, err
}

func (t *tables) model(ctx context.Context, learner models.Learner, seed uint64) (*twophase.Model, error) {
	inputs := twophase.Inputs(t.fit)
	hit, err := learner.FitClassifier(ctx, inputs, t.fit.Hit, seed)
	if err != nil {
		return nil, err
	}
	// Phase 2 learns from the misses, or from every row where they are too few.
	var rows []int
	var turns []float32
	misses := t.fit.Len() - count(t.fit.Hit)
	for row, hit := range t.fit.Hit {
		if !hit || misses < minRows/5 {
			rows, turns = append(rows, row), append(turns, t.fit.Turn[row])
		}
	}
	turn, err := learner.FitAngle(ctx, inputs.Select(rows), turns, features.Tolerance, seed)
	if err != nil {
		return nil, err
	}
	model := &twophase.Model{View: t.view, Hit: hit, Turn: turn}
	model.CutOff, err = t.cutOff(ctx, model)
	return model, err
}

func count(flags []bool) int {
	n := 0
	for _, flag := range flags {
		if flag {
			n++
		}
	}
	return n
}

// cutOff chooses below what chance of a hit a row goes on to phase 2, for the
// best final hit rate. A cut-off of 0 is always dead reckoning, and wins a tie.
func (t *tables) cutOff(ctx context.Context, model *twophase.Model) (float64, error) {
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
	best, most := 0.0, -1
	for i := range grid + 1 {
		trial, right := twophase.Model{CutOff: float64(i) / grid}, 0
		for row, hit := range t.choose.Hit {
			if !trial.Holds(chances[row], t.choose.Bearing[row]) {
				hit = stats.AngleError(turns[row], float64(t.choose.Turn[row])) < features.Tolerance
			}
			if hit {
				right++
			}
		}
		if right > most {
			best, most = trial.CutOff, right
		}
	}
	return best, nil
}
