// Package fit fits the model of the learned snapshot coder: [Fit] for training on
// traces, and [Program] for one class on a budget, as while a game runs.
package fit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/mlreckon/mlreckon/internal/pace"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

// Options holds what [Fit] needs beside the rows.
type Options struct {
	Seed uint64
	// Tick is the time between rows. It says which lags a round trip will give.
	Tick time.Duration
	// Progress, if set, is called as each whole number of each class is fitted.
	Progress func(done, total int)
}

// A Budget limits the time that fitting a class takes, and the size of its program.
type Budget struct {
	// Examples is the most that the trees are fitted on.
	Examples int
	// Lags is a sample of those that peers have. Each row is fitted at one of them, or on the chain if there are none.
	Lags []int
	// OffChain says that one row in so many is also fitted against a random connection's acknowledged bases. At 1, every example is.
	OffChain int
	// Size is the share of the largest trees that the class may have.
	Size float64
	// Uses is how many times as many rows as it is given the program is expected to code for each
	// download. Each part of the program must save its own bytes over those.
	Uses float64
	// Meter, if set, paces the fit, which then also searches less.
	Meter *pace.Meter
}

// A trained model is mostly shipped and not downloaded, so its bytes cost little.
const trainedUses = 15

// slowestChain is the longest tick at which most peers are on a chain. Past it, a repair would take too long.
const slowestChain = 60 * time.Millisecond

// trainedOffChain returns [Budget.OffChain].
func trainedOffChain(tick time.Duration) int {
	if tick > slowestChain {
		return 1
	}
	return 4
}

// Fit returns a model for the classes, at every lag. A class with few rows or none gets a cautious
// model, which still codes any row. The same runs and options give the same model on any number of cores.
func Fit(ctx context.Context, layouts []*field.Layout, runs []Run, o Options) (*entropy.Model, error) {
	if o.Tick <= 0 {
		return nil, errors.New("the tick must be positive")
	}
	byClass := make([][]Run, len(layouts))
	for i, run := range runs {
		if run.Class < 0 || run.Class >= len(layouts) || len(run.Numbers)%layouts[run.Class].Width != 0 {
			return nil, fmt.Errorf("run %d is not whole rows of a known class", i)
		}
		byClass[run.Class] = append(byClass[run.Class], run)
	}
	done, total := 0, 0
	for _, l := range layouts {
		total += l.Width
	}
	fitted := func() {
		done++
		if o.Progress != nil {
			o.Progress(done, total)
		}
	}
	programs := make([]entropy.Program, len(layouts))
	for class, size := range sizes(layouts, byClass) {
		b := Budget{Examples: int(math.Ceil(size * mostExamples)), OffChain: trainedOffChain(o.Tick), Size: size, Uses: trainedUses}
		var err error
		programs[class], err = newFitter(ctx, layouts[class], byClass[class], o, b).fit(ctx, fitted)
		if err != nil {
			return nil, err
		}
	}
	return entropy.New(programs)
}

// Program returns the program for one class, from runs of that class. It does not report progress.
func Program(ctx context.Context, l *field.Layout, runs []Run, o Options, b Budget) (entropy.Program, error) {
	return newFitter(ctx, l, runs, o, b).fit(ctx, func() {})
}

// sizes returns each class's [Budget.Size]. Training time and the model's size stop growing at eight
// numbers' worth. Classes divide that by the square root of how much they change, and a rare one gets some more.
func sizes(layouts []*field.Layout, byClass [][]Run) []float64 {
	const worth, leastShare = 8, 0.1
	shares := make([]float64, len(layouts))
	var sum float64
	for class, l := range layouts {
		changed := 0
		for _, run := range byClass[class] {
			changed += run.Changed(l)
		}
		shares[class] = math.Sqrt(float64(1 + changed*l.Width))
		sum += shares[class]
	}
	for class, l := range layouts {
		shares[class] = min(1, worth*max(shares[class]/sum, leastShare)/float64(l.Width))
	}
	return shares
}
