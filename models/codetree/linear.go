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
	// A rule has at most MaxTerms terms. Each must gain TermPenalty for each of its leaf's rows.
	MaxTerms    int
	TermPenalty float64
}

const (
	freedom     = 2.5  // of Student's t
	leastScale  = 0.25 // the target is a whole number, so a finer scale would gain nothing
	chanceGain  = 2    // what a useless term might gain by luck
	scaleShare  = 0.5  // of a gain in the scale; tables would find the rest anyway
	linearBins  = 24
	leastLinear = 100   // rows in a leaf
	mostLinear  = 20000 // rows that one fit reads
	shortlist   = 12    // splits that are fitted in full
)

type linearFit struct {
	LinearOptions
	x       Matrix
	target  []int32
	answers *answers
}

// FitLinear fits a tree that gives the centre and scale of each row's target.
func FitLinear(ctx context.Context, x Matrix, target []int32, o LinearOptions) (*Tree[Linear], error) {
	a, err := newAnswers(ctx, x, o.Questions, linearBins)
	if err != nil {
		return nil, err
	}
	f := &linearFit{o, x, target, a}
	root := &Tree[Linear]{Leaf: f.first()}
	leaves, err := grow(ctx, root, a, o.Growth, f.examine)
	if err != nil {
		return nil, err
	}
	return root, each(ctx, leaves, func(b *bud[Linear]) {
		f.refit(&b.tree.Leaf, b.rows[:min(len(b.rows), mostLinear)], 2)
	})
}

// first returns a fit to start from, made on a few rows.
func (f *linearFit) first() Linear {
	rows := make([]int32, min(len(f.target), 4000))
	leaf := Linear{Scale: Rule{Bias: 1}}
	for i := range rows {
		rows[i] = int32(i)
		leaf.Scale.Bias += math.Abs(float64(f.target[i])) / float64(len(rows))
	}
	f.refit(&leaf, rows, 4)
	return leaf
}

// A regression is one step towards a rule's best weights.
type regression struct {
	design
	columns []int
	want    selection
	whole   gram
	weights []float64
	loss    float64
}

func (f *linearFit) newRegression(columns []int, rows int, positive bool) *regression {
	width := len(columns) + 2
	return &regression{design: design{width, make([]float64, rows*width)}, columns: columns, want: selection{most: f.MaxTerms, positive: positive}}
}

func (r *regression) set(i int, row []int32, target, root float64) {
	dst := r.row(int32(i))
	dst[0], dst[len(dst)-1] = root, root*target
	dst = dst[1:][:len(r.columns)]
	for j, column := range r.columns {
		dst[j] = root * float64(row[column])
	}
}

func (f *linearFit) selection(r *regression, rows int) selection {
	want := r.want
	want.penalty = chanceGain + f.TermPenalty*float64(rows)
	return want
}

func (f *linearFit) solve(r *regression, all []int32) Rule {
	r.whole = r.gram(all)
	r.weights, r.loss = r.whole.solve(f.selection(r, len(all)))
	rule := Rule{Bias: r.weights[0]}
	for j, weight := range r.weights[1:] {
		if weight != 0 {
			rule.Terms = append(rule.Terms, Term{r.columns[j], weight})
		}
	}
	return rule
}

// refit improves a leaf by reweighted least squares for the centre and Fisher scoring for the scale.
// It takes at least the given steps, and goes on while they gain much.
func (f *linearFit) refit(leaf *Linear, rows []int32, steps int) (centre, scale *regression) {
	const mostSteps, settled = 12, 0.03 // the gain for each row
	centre, scale = f.newRegression(f.Terms, len(rows), false), f.newRegression(f.Sizes, len(rows), true)
	all := make([]int32, len(rows))
	information := 2 * freedom / (freedom + 3)
	for step := 1; ; step++ {
		var loss float64
		for i, at := range rows {
			row, y := f.x.row(at), float64(f.target[at])
			s, miss := max(leaf.Scale.At(row), leastScale), y-leaf.Centre.At(row)
			square := miss*miss + leastScale*leastScale
			weight := (freedom + 1) / (freedom*s*s + square)
			shift := (weight*square - 1) / information
			loss += (weight*miss*miss + information*shift*shift) / 2
			centre.set(i, row, y, math.Sqrt(weight))
			scale.set(i, row, s*(1+shift), math.Sqrt(information)/s)
			all[i] = int32(i)
		}
		leaf.Centre, leaf.Scale = f.solve(centre, all), f.solve(scale, all)
		if gain := loss - centre.loss - scale.loss; step == mostSteps || step >= steps && gain < settled*float64(len(rows)) {
			return centre, scale
		}
	}
}

// examine refits a leaf on a sample of its rows, and fits both sides of the most promising splits.
func (f *linearFit) examine(leaf *Linear, rows []int32) (best split) {
	if len(rows) < 2*leastLinear {
		return best
	}
	sample := rows[:min(len(rows), 3000+len(rows)/8, mostLinear)]
	centre, scale := f.refit(leaf, sample, 1)
	splits := f.screen(sample, centre, scale)
	slices.SortStableFunc(splits, func(a, b split) int { return cmp.Compare(b.gain, a.gain) })
	order, spare := make([]int32, len(sample)), make([]int32, len(sample))
	for _, s := range splits[:min(len(splits), shortlist)] {
		atMost, over := order[:0], spare[:0]
		for i, at := range sample {
			if int(f.answers.row(at)[s.question]) <= s.bin {
				atMost = append(atMost, int32(i))
			} else {
				over = append(over, int32(i))
			}
		}
		fewer := atMost
		if len(over) < len(atMost) {
			fewer = over
		}
		s.gain = f.gain(centre, fewer, len(sample)) + scaleShare*f.gain(scale, fewer, len(sample))
		if s.gain *= float64(len(rows)) / float64(len(sample)); s.gain > best.gain {
			best = s
		}
	}
	return best
}

// gain returns what a regression gains if some of its rows have a rule of their own.
func (f *linearFit) gain(r *regression, some []int32, rows int) float64 {
	part := r.gram(some)
	_, these := part.solve(f.selection(r, len(some)))
	_, others := r.whole.minus(part).solve(f.selection(r, rows-len(some)))
	return r.loss - these - others
}
