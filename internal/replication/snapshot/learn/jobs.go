package learn

import (
	"context"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/pace"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/delta"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/fit"
)

// A program codes one class. The zero value stands for delta's codes.
type program struct {
	entropy.Program
	alone *entropy.Model // of this class only
}

// A fitJob fits a candidate for each class that has a layout in it.
type fitJob struct {
	options fit.Options
	classes []classToFit
}

type classToFit struct {
	layout *field.Layout
	runs   []fit.Run
	budget fit.Budget
}

func (j fitJob) run(meter *pace.Meter) []program {
	candidates := make([]program, len(j.classes))
	for i, c := range j.classes {
		if c.layout == nil {
			continue
		}
		// A fit fails only if its program is past the format's limits. The class then keeps what it has.
		c.budget.Meter = meter
		p, err := fit.Program(context.Background(), c.layout, c.runs, j.options, c.budget)
		if err != nil {
			continue
		}
		if alone, err := entropy.NewPaced([]entropy.Program{p}, meter); err == nil {
			candidates[i] = program{p, alone}
		}
	}
	return candidates
}

// A trial codes play that no program in it was fitted on.
type trial []classOnTrial

type classOnTrial struct {
	layout             *field.Layout
	play               runList
	lags               []int
	expectedRows       float64 // that a peer will be sent
	present, candidate program
}

// A choice is the result of a trial.
type choice struct {
	model     *entropy.Model // nil if the present one stays
	programs  []program
	overDelta float64 // the bits of whichever is chosen
}

// choose takes each candidate that saves more than it adds to the model, if together they save the whole model's bytes.
func (t trial) choose(meter *pace.Meter) choice {
	const (
		mostRows, fewestRows = 5000, 30
		// A smaller saving, as a share of delta's bits, is mostly chance. Over hours it would still seem to pay.
		leastSaving = 0.01
	)
	s := newScorer(meter, mostRows)
	chosen := make([]program, len(t))
	programs := make([]entropy.Program, len(t))
	var deltaBits, presentBits, saved float64
	for i, c := range t {
		byDelta := s.expectedBits(c, program{})
		// A sender falls back on delta's codes where they are shorter.
		present := min(s.expectedBits(c, c.present), byDelta)
		deltaBits += byDelta
		presentBits += present
		chosen[i] = c.present
		if c.candidate.alone != nil && c.play.rows >= fewestRows {
			saving := present - s.expectedBits(c, c.candidate)
			if saving > max(c.candidate.bits()-c.present.bits(), 0) {
				chosen[i] = c.candidate
				saved += saving
			}
		}
		programs[i] = chosen[i].Program
	}
	if saved > leastSaving*deltaBits {
		model, err := entropy.NewPaced(programs, meter)
		if err == nil && saved > float64(8*len(model.Bytes())) {
			return choice{model, chosen, (presentBits - saved) / deltaBits}
		}
	}
	return choice{overDelta: presentBits / max(deltaBits, 1)}
}

// overDelta returns the present programs' bits over delta's.
func (t trial) overDelta(meter *pace.Meter) float64 {
	const mostRows = 1000
	s := newScorer(meter, mostRows)
	var deltaBits, presentBits float64
	for _, c := range t {
		deltaBits += s.expectedBits(c, program{})
		presentBits += s.expectedBits(c, c.present)
	}
	return presentBits / max(deltaBits, 1)
}

// bits returns what the program adds to a model, at most.
func (p program) bits() float64 {
	if p.alone == nil {
		return 0
	}
	return float64(8 * len(p.alone.Bytes()))
}

// A scorer counts the bits that rows take at peers' lags.
type scorer struct {
	meter    *pace.Meter
	mostRows int // of each class; it skips some if there are more
	coder    entropy.Coder
	symbols  []entropy.Symbol
	buf      []byte
}

func newScorer(meter *pace.Meter, mostRows int) *scorer {
	return &scorer{meter: meter, mostRows: mostRows}
}

// expectedBits returns what a peer would be sent of a class, if the play goes on as it is.
func (s *scorer) expectedBits(c classOnTrial, p program) float64 {
	stride := c.play.rows/s.mostRows + 1
	var bits float64
	seen, scored := 0, 0
	for i := range c.play.runs {
		run := &c.play.runs[i]
		first, end := run.Coded(c.layout)
		for row := first; row < end; row++ {
			if seen%stride == 0 {
				bits += s.bits(c.layout, p, run.Example(c.layout, row).AtLag(c.lags[scored%len(c.lags)]))
				scored++
			}
			seen++
		}
	}
	return bits / float64(max(scored, 1)) * c.expectedRows
}

func (s *scorer) bits(l *field.Layout, p program, e fit.Example) float64 {
	h, values := e.History(l)
	if p.alone == nil {
		s.meter.Spend(60 + 15*l.Width)
		w := bitio.NewWriter(s.buf[:0])
		delta.Write(&w, l, &h, values)
		bits := w.Len()
		s.buf = w.Finish()
		return float64(bits)
	}
	s.meter.Spend(100 + 60*l.Width + 5*len(p.Ops))
	symbols, cost := s.coder.Symbols(s.symbols[:0], p.alone, 0, l, &h, values)
	s.symbols = symbols
	return float64(cost) / entropy.CostPerBit
}
