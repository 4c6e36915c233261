package codetree

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// A Rule is a bias plus a weighted sum of a few columns.
type Rule struct {
	Bias  float64
	Terms []Term
}

// A Term is a column and its weight.
type Term struct {
	Column int
	Weight float64
}

// At returns the rule's value for a row.
func (r Rule) At(row []int32) float64 {
	sum := r.Bias
	for _, t := range r.Terms {
		sum += t.Weight * float64(row[t.Column])
	}
	return sum
}

// Linear is a leaf that takes the target to follow Student's t, whose heavy tails let a fit ignore sudden changes.
type Linear struct{ Centre, Scale Rule }

// LinearOptions says what a tree of [Linear] leaves may use.
type LinearOptions struct {
	Growth
	// Terms are the columns for the centre. Sizes are those for the scale, and are never negative.
	Terms, Sizes []int
	// A rule has at most MaxTerms terms. Each must gain TermPrice, and TermPenalty for each of its leaf's rows.
	MaxTerms               int
	TermPrice, TermPenalty float64
	// DigitPrice is what each binary digit of a weight must gain.
	DigitPrice float64
	// Quick gives up a little of the fit to save most of the time and memory.
	Quick bool
}

const (
	freedom     = 2.5  // of Student's t
	leastScale  = 0.25 // the target is a whole number, so a finer scale would gain nothing
	chanceGain  = 2    // what a useless term might gain by luck
	scaleShare  = 0.5  // of a gain in the scale; tables would find the rest anyway
	linearBins  = 24
	leastLinear = 100 // rows in a leaf
)

// A search says how hard a fit looks.
type search struct {
	firstRows int // that the first rules are fitted on
	splitRows int // that choose a leaf's split, besides an eighth of its rows
	mostRows  int // that any one regression reads
	shortlist int // splits that are fitted in full
}

var (
	fullSearch  = search{firstRows: 4000, splitRows: 3000, mostRows: 20000, shortlist: 12}
	quickSearch = search{firstRows: 400, splitRows: 1000, mostRows: 4000, shortlist: 3}
)

type linearFit struct {
	LinearOptions
	search
	x       *Matrix
	target  []int32
	answers *answers
	inOrder []int32 // 0, 1, 2 and so on
}

// A workspace is the memory for fitting one leaf at a time.
type workspace struct {
	centre, scale regression
	solver        solver
	part          gram
	scores        []score
	atMost, over  []int32
}

// FitLinear fits a tree that gives the centre and scale of each row's target.
func FitLinear(ctx context.Context, x *Matrix, target []int32, o LinearOptions) (*Tree[Linear], error) {
	o.Memory = cmp.Or(o.Memory, new(Memory))
	a, err := newAnswers(ctx, x, o.Growth, linearBins)
	if err != nil {
		return nil, err
	}
	f := &linearFit{LinearOptions: o, search: fullSearch, x: x, target: target, answers: a}
	if o.Quick {
		f.search = quickSearch
	}
	f.inOrder = firstRows(nil, min(len(target), f.mostRows))
	root := &Tree[Linear]{Leaf: f.first()}
	leaves, err := grow(ctx, root, a, o.Growth, f.examine)
	if err != nil {
		return nil, err
	}
	return root, o.Meter.For(ctx, len(leaves), func(i int) { f.finish(&leaves[i].tree.Leaf, leaves[i].rows) })
}

// first returns a fit to start from, made on a few rows.
func (f *linearFit) first() Linear {
	w := f.Memory.workspaces.Get()
	defer f.Memory.workspaces.Put(w)
	rows := f.inOrder[:min(len(f.inOrder), f.firstRows)]
	leaf := Linear{Scale: Rule{Bias: 1}}
	for _, target := range f.target[:len(rows)] {
		leaf.Scale.Bias += math.Abs(float64(target)) / float64(len(rows))
	}
	f.refit(w, &leaf, rows, len(rows), 4)
	return leaf
}

// finish gives a leaf its last fit, and rounds its weights.
func (f *linearFit) finish(leaf *Linear, rows []int32) {
	w := f.Memory.workspaces.Get()
	defer f.Memory.workspaces.Put(w)
	f.refit(w, leaf, rows[:min(len(rows), f.mostRows)], len(rows), 2)
	leaf.Centre = f.rounded(w, &w.centre, f.DigitPrice)
	leaf.Scale = f.rounded(w, &w.scale, f.DigitPrice/scaleShare)
}

func (f *linearFit) rounded(w *workspace, r *regression, digitPrice float64) Rule {
	w.solver.solve(&r.whole, f.selection(r, r.rows), f.Meter)
	f.Meter.Spend(600 * len(w.solver.kept))
	w.solver.roundedWeights(r.weights, digitPrice*r.sampled)
	return r.rule()
}

// A regression is one step towards a rule's best weights.
type regression struct {
	design
	columns  []int
	positive bool
	rows     int
	sampled  float64 // the share of its leaf's rows that those are
	whole    gram
	weights  []float64
	loss     float64
}

func (r *regression) reset(columns []int, rows, leafRows int) {
	r.columns = columns
	r.rows = rows
	r.sampled = float64(rows) / float64(max(leafRows, 1))
	r.width = len(columns) + 2
	r.values = resized(r.values, rows*r.width)
	r.weights = resized(r.weights, r.width-1)
}

func (r *regression) set(i int, row []int32, target, root float64) {
	dst := r.row(int32(i))
	dst[0] = root
	dst[len(dst)-1] = root * target
	dst = dst[1:][:len(r.columns)]
	for j, column := range r.columns {
		dst[j] = root * float64(row[column])
	}
}

func (r *regression) rule() Rule {
	rule := Rule{Bias: r.weights[0]}
	for j, weight := range r.weights[1:] {
		if weight != 0 {
			rule.Terms = append(rule.Terms, Term{r.columns[j], weight})
		}
	}
	return rule
}

func (f *linearFit) selection(r *regression, rows int) selection {
	price := f.TermPrice * r.sampled
	if r.positive {
		price /= scaleShare
	}
	return selection{most: f.MaxTerms, positive: r.positive, penalty: chanceGain + price + f.TermPenalty*float64(rows)}
}

func (f *linearFit) solve(w *workspace, r *regression) Rule {
	r.whole.sum(&r.design, f.inOrder[:r.rows], f.Meter)
	r.loss = w.solver.solve(&r.whole, f.selection(r, r.rows), f.Meter)
	w.solver.weights(r.weights)
	return r.rule()
}

// refit improves a leaf on a sample of its rows, by reweighted least squares for the centre and
// Fisher scoring for the scale. It takes at least the given steps, and goes on while they gain much.
func (f *linearFit) refit(w *workspace, leaf *Linear, sample []int32, leafRows, steps int) {
	const (
		mostSteps   = 12
		settled     = 0.03 // the gain for each row
		information = 2 * freedom / (freedom + 3)
	)
	w.centre.reset(f.Terms, len(sample), leafRows)
	w.scale.reset(f.Sizes, len(sample), leafRows)
	w.scale.positive = true
	for step := 1; step <= mostSteps; step++ {
		var loss float64
		for i, at := range sample {
			f.Meter.Spend(50 + 3*(len(f.Terms)+len(f.Sizes))/2)
			row, y := f.x.Row(at), float64(f.target[at])
			scale := max(leaf.Scale.At(row), leastScale)
			miss := y - leaf.Centre.At(row)
			square := miss*miss + leastScale*leastScale
			weight := (freedom + 1) / (freedom*scale*scale + square)
			shift := (weight*square - 1) / information
			loss += (weight*miss*miss + information*shift*shift) / 2
			w.centre.set(i, row, y, math.Sqrt(weight))
			w.scale.set(i, row, scale*(1+shift), math.Sqrt(information)/scale)
		}
		leaf.Centre = f.solve(w, &w.centre)
		leaf.Scale = f.solve(w, &w.scale)
		if gain := loss - w.centre.loss - w.scale.loss; step >= steps && gain < settled*float64(len(sample)) {
			return
		}
	}
}

// examine refits a leaf on a sample of its rows, and fits both sides of the most promising splits.
func (f *linearFit) examine(leaf *Linear, rows []int32) (best split) {
	if len(rows) < 2*leastLinear {
		return best
	}
	w := f.Memory.workspaces.Get()
	defer f.Memory.workspaces.Put(w)
	sample := rows[:min(len(rows), f.splitRows+len(rows)/8, f.mostRows)]
	f.refit(w, leaf, sample, len(rows), 1)
	splits := f.screen(w, sample)
	slices.SortStableFunc(splits, byFallingGain)
	for _, s := range splits[:min(len(splits), f.shortlist)] {
		side := f.smallerSide(w, sample, s)
		s.gain = (f.gain(w, &w.centre, side) + scaleShare*f.gain(w, &w.scale, side)) / w.centre.sampled
		if s.gain > best.gain {
			best = s
		}
	}
	return best
}

// smallerSide returns the places in a sample of the rows on the side of a split that has fewer.
func (f *linearFit) smallerSide(w *workspace, sample []int32, s split) []int32 {
	f.Meter.Spend(7 * len(sample))
	w.atMost = w.atMost[:0]
	w.over = w.over[:0]
	for i, at := range sample {
		if int(f.answers.row(at)[s.question]) <= s.bin {
			w.atMost = append(w.atMost, int32(i))
		} else {
			w.over = append(w.over, int32(i))
		}
	}
	if len(w.over) < len(w.atMost) {
		return w.over
	}
	return w.atMost
}

// gain returns what a regression gains if some of its rows have a rule of their own.
func (f *linearFit) gain(w *workspace, r *regression, some []int32) float64 {
	w.part.sum(&r.design, some, f.Meter)
	these := w.solver.solve(&w.part, f.selection(r, len(some)), f.Meter)
	w.part.subtractFrom(&r.whole)
	others := w.solver.solve(&w.part, f.selection(r, r.rows-len(some)), f.Meter)
	return r.loss - these - others
}
