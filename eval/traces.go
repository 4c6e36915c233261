package eval

import (
	"context"
	"errors"
	"fmt"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/trace"
)

// ErrNoRows is returned for traces in which no avatar moves for a whole step.
var ErrNoRows = errors.New("no avatar moves for a whole step, so there is nothing to score")

// Compare scores contestants and the baselines on the rows of the sources. It
// works on several sources at once, so contestants must be safe for concurrent
// use. The seed is the bootstrap's.
func Compare(ctx context.Context, sources []trace.Source, opts features.TableOptions, seed uint64, contestants ...Contestant) (Result, error) {
	type scored struct {
		tally     *Tally
		avatars   int
		synthetic bool
	}
	total, data := NewTally(contestants...), Data{Traces: len(sources), Step: opts.Step}
	err := trace.Map(ctx, sources,
		func(ctx context.Context, source trace.Source) (scored, error) {
			tr, err := source.Load(ctx)
			if err != nil {
				return scored{}, err
			}
			// Rows of a longer step would be scored as if they were the ones asked for.
			if tick := tr.Cadence().Tick; tick > opts.Tick*tickSlack {
				return scored{}, fmt.Errorf("%s: its tick of %g s is slower than the models' %g s", source.Name, tick, opts.Tick)
			}
			tally := NewTally(contestants...)
			return scored{tally, tr.Avatars(), tr.Synthetic}, features.Batches(ctx, tr, opts, tally.Add)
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
