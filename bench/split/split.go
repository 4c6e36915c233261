// Package split divides traces into those that a benchmark fits on and those that it measures on.
package split

import (
	"context"
	"math"

	"github.com/mlreckon/mlreckon/trace"
)

const trainShare = 0.75

// Sources gives three quarters of the sources to train, and the rest to test.
// There must be at least one. A lone source is split by time.
func Sources(ctx context.Context, sources []trace.Source) (train, test []trace.Source, err error) {
	if cut := int(trainShare * float64(len(sources))); cut > 0 {
		return sources[:cut], sources[cut:], nil
	}
	tr, err := sources[0].Load(ctx)
	if err != nil {
		return nil, nil, err
	}
	first, last := tr.Span()
	cut := first + trainShare*(last-first)
	train = []trace.Source{trace.Loaded(tr.Between(first, cut))}
	test = []trace.Source{trace.Loaded(tr.Between(cut, math.Inf(1)))}
	return train, test, nil
}
