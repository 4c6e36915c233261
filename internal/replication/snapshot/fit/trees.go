package fit

import (
	"context"
	"math"

	"github.com/mlreckon/mlreckon/internal/pool"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/models/codetree"
)

// Limits for one number at full size. They keep position and facing under 40 kB and half a minute of training.
const (
	mostExamples    = 600_000
	mostGuessLeaves = 320
	mostTableLeaves = 192
	mostTables      = 128
	mostTerms       = 12
)

// What a question or a term must save, in nats for each example that reaches it, to be worth its time.
const (
	questionPenalty = 0.002
	termPenalty     = 0.0007
)

// About how many bits each part of a program takes in a model.
const (
	questionBits = 22
	leafBits     = 25 // of a guess tree, without its terms
	termBits     = 18
	tableBits    = 100
	stretchBits  = 12 // each stretch of equal frequencies in a table
)

// What a part may gain by chance, in nats. It must gain that besides the price of its bits.
const (
	guessChance   = 8   // a question of a guess tree
	splitChance   = 12  // and of a tree of tables
	symbolChance  = 0.8 // each symbol of a table that is kept apart from another
	tableChance   = 12
	stretchChance = 1.5
	digitChance   = 0.1
)

// A fitter writes one class's program, fitting each tree as it gets to it.
type fitter struct {
	builder
	examples
	Budget
	layout *field.Layout
	// bitPrice is what a bit of the program must save on the examples, in nats.
	bitPrice   float64
	missTables []*sharedTable
	matrix     codetree.Matrix
	memory     codetree.Memory
	coders     pool.Pool[entropy.Coder]
}

func newFitter(ctx context.Context, l *field.Layout, runs []Run, o Options, b Budget) *fitter {
	f := &fitter{builder: newBuilder(entropy.Shapes(l)), examples: drawExamples(ctx, l, runs, o, b), Budget: b, layout: l}
	f.bitPrice = math.Ln2 * f.drawn / b.Uses
	return f
}

func (f *fitter) share(limit float64) int { return int(math.Ceil(limit * f.Size)) }

func (f *fitter) growth(questions []int, leaves, chance, splitBits float64) codetree.Growth {
	return codetree.Growth{
		Questions: questions, Leaves: f.share(leaves), Depth: entropy.MaxTreeDepth,
		SplitPenalty: chance + splitBits*f.bitPrice, RowPenalty: questionPenalty, Meter: f.Meter, Memory: &f.memory,
	}
}

// A coded number is the first of the registers that tell later numbers what happened to it.
type coded register

func (c coded) change() register   { return register(c) }
func (c coded) miss() register     { return register(c + 1) }
func (c coded) missSize() register { return register(c + 2) }

// code fits the trees of a cell, and adds the ops that code it. With no terms, the guess is no change.
func (f *fitter) code(ctx context.Context, cell int, in inputs) (coded, error) {
	op := entropy.Op{Code: entropy.OpCode, K: uint8(cell), A: f.zero()}
	if len(in.terms) > 0 {
		tree, err := f.fitGuess(ctx, op, in)
		if err != nil {
			return 0, err
		}
		op.A = f.emit(entropy.Op{Code: entropy.OpGuess, Tree: tree})
		in.ask(op.A, op.A+1, op.A+2)
	}
	g := columnList{f.next, op.A}
	questions := g.columns(in.questions...)
	x, err := f.gather(ctx, f.moving, g, op)
	if err != nil {
		return 0, err
	}
	symbols := make([]uint8, len(f.moving))
	for i := range symbols {
		f.Meter.Spend(12)
		row := x.Row(int32(i))
		symbols[i] = likelySymbol(row[0], entropy.Whole(row[1]))
	}
	o := f.tableOptions(questions, missGroups(symbols))
	tree, counts, err := codetree.FitTables(ctx, x, symbols, o)
	if err != nil {
		return 0, err
	}
	op.Tree = withTables(tree, g, counts, f.addMissTable)
	return coded(f.emit(op)), nil
}

// fitGuess fits the tree that guesses the change that an op will code.
func (f *fitter) fitGuess(ctx context.Context, code entropy.Op, in inputs) (*entropy.Tree, error) {
	g := columnList{f.next}
	o := codetree.LinearOptions{
		Growth: f.growth(g.columns(in.questions...), mostGuessLeaves, guessChance, questionBits+leafBits),
		Terms:  g.columns(in.terms...), Sizes: g.columns(in.sizes...), MaxTerms: mostTerms, TermPenalty: termPenalty,
		TermPrice: termBits * f.bitPrice, DigitPrice: digitChance + f.bitPrice, Quick: f.Meter != nil,
	}
	x, err := f.gather(ctx, f.moving, g, code)
	if err != nil {
		return nil, err
	}
	changes := make([]int32, len(f.moving))
	for i := range changes {
		f.Meter.Spend(8)
		changes[i] = x.Row(int32(i))[0]
	}
	tree, err := codetree.FitLinear(ctx, x, changes, o)
	if err != nil {
		return nil, err
	}
	return convert(tree, g, func(leaf codetree.Linear) entropy.Tree {
		return entropy.Tree{Rules: []entropy.Rule{wholeRule(leaf.Centre, g), wholeRule(leaf.Scale, g)}}
	}), nil
}

func wholeRule(r codetree.Rule, g columnList) entropy.Rule {
	whole := func(v float64, limit float64) int32 {
		if math.IsNaN(v) {
			return 0
		}
		return int32(math.Round(min(max(v, -limit), limit)))
	}
	// The half makes up for the sum being rounded down.
	rule := entropy.Rule{Bias: whole(entropy.Fine*r.Bias+0.49, math.MaxInt32)}
	for _, t := range r.Terms {
		if weight := whole(t.Weight*(entropy.Fine<<entropy.RuleShift), entropy.MaxWeight); weight != 0 {
			rule.Terms = append(rule.Terms, entropy.Term{Input: g[t.Column], Weight: weight})
		}
	}
	return rule
}

func (f *fitter) tableOptions(questions []int, groups []uint8) codetree.TableOptions {
	return codetree.TableOptions{
		Growth: f.growth(questions, mostTableLeaves, splitChance, questionBits+tableBits/2), Groups: groups,
		Tables: f.share(mostTables), TablePenalty: tableChance + tableBits*f.bitPrice,
	}
}

// withTables adds a table for each row of counts, and returns the tree that picks among them.
// They are added in the order of the leaves, which is the cheapest to store.
func withTables(tree *codetree.Tree[int], g columnList, counts [][]float64, add func(counts []float64) (table int)) *entropy.Tree {
	added := map[int]int{}
	return convert(tree, g, func(leaf int) entropy.Tree {
		if _, ok := added[leaf]; !ok {
			added[leaf] = add(counts[leaf])
		}
		return entropy.Tree{Table: added[leaf]}
	})
}

func convert[Leaf any](t *codetree.Tree[Leaf], g columnList, leaf func(Leaf) entropy.Tree) *entropy.Tree {
	if t.Over == nil {
		return new(leaf(t.Leaf))
	}
	return &entropy.Tree{Input: g[t.Column], Threshold: t.Threshold, AtMost: convert(t.AtMost, g, leaf), Over: convert(t.Over, g, leaf)}
}

// codeRest adds the op that ends the record of an entity that stays still, before any costly input is worked out.
func (f *fitter) codeRest(ctx context.Context) error {
	var g columnList
	questions := g.columns(entropy.Lag, entropy.Quiet, entropy.Rows)
	x, err := f.gather(ctx, f.resting, g)
	if err != nil {
		return err
	}
	symbols := make([]uint8, len(f.resting))
	for i, picked := range f.resting {
		f.Meter.Spend(100)
		if _, still := f.example(f.layout, picked).rest(f.layout); still {
			symbols[i] = entropy.Still
		}
	}
	tree, counts, err := codetree.FitTables(ctx, x, symbols, f.tableOptions(questions, []uint8{entropy.Moved, entropy.Still}))
	if err != nil {
		return err
	}
	f.emit(entropy.Op{Code: entropy.OpStill, K: restingTicks, Tree: withTables(tree, g, counts, f.addRestTable)})
	return nil
}
