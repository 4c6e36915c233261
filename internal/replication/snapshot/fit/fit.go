// Package fit fits the model of the learned snapshot coder.
package fit

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

// A Run is the rows of one entity on consecutive ticks, end to end.
type Run struct {
	Class   int
	Numbers []int32
}

// Options holds what [Fit] needs beside the rows.
type Options struct {
	Seed uint64
	// Tick is the time between rows. It says which lags a round trip will give.
	Tick time.Duration
	// Progress, if set, is called as each whole number of each class is fitted.
	Progress func(done, total int)
}

// Fit returns a model for the classes, at every lag. A class with few rows or none gets a cautious
// model, which still codes any row. The same runs and options give the same model on any number of cores.
func Fit(ctx context.Context, layouts []*field.Layout, runs []Run, o Options) (*entropy.Model, error) {
	if o.Tick <= 0 {
		return nil, errors.New("the tick must be positive")
	}
	byClass := make([][][]int32, len(layouts))
	lengths, length := make([]int, len(layouts)), 0
	for i, run := range runs {
		if run.Class < 0 || run.Class >= len(layouts) || len(run.Numbers)%layouts[run.Class].Width != 0 {
			return nil, fmt.Errorf("run %d is not whole rows of a known class", i)
		}
		byClass[run.Class] = append(byClass[run.Class], run.Numbers)
		lengths[run.Class], length = lengths[run.Class]+len(run.Numbers), length+len(run.Numbers)
	}
	done, total := 0, 0
	for _, l := range layouts {
		total += l.Width
	}
	programs := make([]entropy.Program, len(layouts))
	for class, l := range layouts {
		f := &fitter{builder: newBuilder(entropy.Shapes(l)), layout: l, effort: effort(l, lengths[class], length)}
		f.records = drawRecords(ctx, rand.New(rand.NewPCG(o.Seed, uint64(class))), l, byClass[class], o.Tick, f.share(mostRecords))
		f.fitted = func() {
			if done++; o.Progress != nil {
				o.Progress(done, total)
			}
		}
		if err := f.fit(ctx); err != nil {
			return nil, err
		}
		programs[class] = prune(f.Program)
	}
	return entropy.New(programs)
}

// effort returns the share of the full limits that each number of a class gets. Training time and the
// model's size stop growing at eight numbers' worth, which classes divide by how much of the runs they are.
func effort(l *field.Layout, length, allLengths int) float64 {
	const worth = 8
	return min(1, worth*float64(length+1)/float64(allLengths+1)/float64(l.Width))
}
