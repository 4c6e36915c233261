package eval

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/parallel"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/twophase"
	"github.com/mlreckon/mlreckon/trace"
)

// The errors of having nothing to score.
var (
	ErrNoModels = errors.New("there is no two-phase model (reptree, bagging, mlp or lwl) to score")
	ErrNoRows   = errors.New("no avatar moves for a whole step, so there is nothing to score")
)

// TwoPhase scores the two-phase ones among models, and any other contestants, on
// the rows that those models were trained for. See [Compare].
func TwoPhase(ctx context.Context, sources []trace.Source, models []*predictor.Model, seed uint64, others ...Contestant) (Result, error) {
	var first *predictor.Model
	var view features.TableOptions
	var contestants []Contestant
	for _, m := range models {
		params, ok := m.Params.(*twophase.Model)
		switch {
		case !ok:
			continue
		case first == nil:
			first = m
			view = params.View
		case !reflect.DeepEqual(params.View, view):
			return Result{}, fmt.Errorf("models %s and %s were trained with different steps, views or NPCs: train them together, or score them apart",
				first.Name, m.Name)
		}
		contestants = append(contestants, Contestant{Name: m.Name, Answer: params.Answer})
	}
	if first == nil {
		return Result{}, ErrNoModels
	}
	return Compare(ctx, sources, view, seed, append(contestants, others...)...)
}

// Compare scores contestants and the baselines on the rows of the sources. It
// works on several sources at once, so contestants must be safe for concurrent
// use. The seed is the bootstrap's.
func Compare(ctx context.Context, sources []trace.Source, opts features.TableOptions, seed uint64, contestants ...Contestant) (Result, error) {
	type scored struct {
		tally     *Tally
		avatars   int
		synthetic bool
	}
	total := NewTally(contestants...)
	data := Data{Traces: len(sources), Step: opts.Step}
	err := parallel.Map(ctx, sources,
		func(ctx context.Context, source trace.Source) (scored, error) {
			tr, err := source.Load(ctx)
			if err != nil {
				return scored{}, err
			}
			// Its features would be interpolated, and its steps perhaps too long.
			if c := tr.Cadence(); c.Regular && c.Tick > opts.Tick*tickSlack {
				return scored{}, fmt.Errorf("%s: its tick of %g s is slower than the models' %g s", source.Name, c.Tick, opts.Tick)
			}
			tally := NewTally(contestants...)
			err = features.Batches(ctx, tr, opts, func(rows *features.Table) error { return tally.Add(ctx, rows) })
			return scored{tally, tr.Avatars(), tr.Synthetic}, err
		},
		func(s scored) error {
			total.Merge(s.tally)
			data.Avatars += s.avatars
			data.Synthetic = data.Synthetic || s.synthetic
			return nil
		})
	if err != nil {
		return Result{}, err
	}
	result := total.Result(seed)
	if result.Rows == 0 {
		return Result{}, ErrNoRows
	}
	result.Data = data
	return result, nil
}

// tickSlack allows for the jitter of a measured tick.
const tickSlack = 1.25
