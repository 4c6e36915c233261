package fit

import (
	"context"
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/internal/parallel"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/models/codetree"
)

// Limits for one number at full effort. They keep position and facing under 100 kB and half a minute of training.
const (
	mostRecords     = 600_000
	mostGuessLeaves = 320
	mostTableLeaves = 192
	mostTables      = 128
	mostTerms       = 8
	mostBytes       = 23_000 // for the guess tree and the tables, both of which fine steps make larger
)

// What a question or a term must save, in nats for each record that reaches it, to be worth its time.
const (
	questionPenalty = 0.002
	termPenalty     = 0.0007
)

// A fitter writes one class's program, fitting each tree as it gets to it.
type fitter struct {
	builder
	records
	layout *field.Layout
	effort float64
	fitted func()
	values []int32 // room for a matrix
}

func (f *fitter) share(limit float64) int { return int(math.Ceil(limit * f.effort)) }

func (f *fitter) growth(questions []int, leaves float64) codetree.Growth {
	return codetree.Growth{
		Questions: questions, Leaves: f.share(leaves), Depth: entropy.MaxTreeDepth,
		SplitPenalty: 18 * math.Pow(f.repeats, 0.75), RowPenalty: questionPenalty,
	}
}

// inputs are the registers that a number's trees may use.
type inputs struct {
	terms     []register // for the guess
	sizes     []register // for the scale; never negative
	questions []register
}

func (in *inputs) term(r ...register) { in.terms = append(in.terms, r...) }
func (in *inputs) ask(r ...register)  { in.questions = append(in.questions, r...) }
func (in *inputs) size(r ...register) { in.sizes = append(in.sizes, r...); in.ask(r...) }

// A gathering names the registers that become a matrix's columns.
type gathering []register

// columns adds registers and returns their columns, each once.
func (g *gathering) columns(registers ...register) (columns []int) {
	for _, r := range registers {
		if !slices.Contains(*g, r) {
			*g = append(*g, r)
		}
		if column := slices.Index(*g, r); !slices.Contains(columns, column) {
			columns = append(columns, column)
		}
	}
	return columns
}

// gather runs the program so far and then one more op on the records, and returns the registers' values.
func (f *fitter) gather(ctx context.Context, records []record, g gathering, last ...entropy.Op) (codetree.Matrix, error) {
	const chunk = 1 << 13
	p := f.Program
	p.Ops = slices.Concat(p.Ops, last)
	draft, err := entropy.NewDraft(&p)
	if err != nil {
		return codetree.Matrix{}, err
	}
	f.values = slices.Grow(f.values[:0], len(g)*len(records))
	x := codetree.Matrix{Width: len(g), Values: f.values[:len(g)*len(records)]}
	var firsts []int
	for first := 0; first < len(records); first += chunk {
		firsts = append(firsts, first)
	}
	return x, parallel.Map(ctx, firsts, func(_ context.Context, first int) (struct{}, error) {
		var coder entropy.Coder
		for i := first; i < min(first+chunk, len(records)); i++ {
			h, values := records[i].history(f.layout)
			registers, row := coder.Registers(draft, f.layout, &h, values), x.Values[i*len(g):]
			for column, r := range g {
				row[column] = registers[r]
			}
		}
		return struct{}{}, nil
	}, func(struct{}) error { return nil })
}

// A coded number is the first of the registers that tell later numbers what happened to it.
type coded register

func (c coded) change() register   { return register(c) }
func (c coded) miss() register     { return register(c + 1) }
func (c coded) missSize() register { return register(c + 2) }

// code fits the trees of a slot, and adds the ops that code it. With no terms, the guess is no change.
func (f *fitter) code(ctx context.Context, slot int, in inputs) (coded, error) {
	op := entropy.Op{Code: entropy.OpCode, K: uint8(slot), A: f.zero()}
	room := f.share(mostBytes)
	if len(in.terms) > 0 {
		tree, err := f.fitGuess(ctx, op, in)
		if err != nil {
			return 0, err
		}
		op.A = f.emit(entropy.Op{Code: entropy.OpGuess, Tree: tree})
		room -= tree.Size()
		in.ask(op.A, op.A+1, op.A+2)
	}
	g := gathering{f.next, op.A}
	questions := g.columns(in.questions...)
	x, err := f.gather(ctx, f.moving, g, op)
	if err != nil {
		return 0, err
	}
	symbols := make([]uint8, len(f.moving))
	for i := range symbols {
		row := x.Values[i*x.Width:]
		symbols[i] = likelySymbol(row[0], entropy.Whole(row[1]))
	}
	o := f.tableOptions(questions, missGroups(symbols))
	o.Tables = min(o.Tables, max(room/(len(o.Groups)+spareSymbols), o.Tables/8, 1))
	tree, counts, err := codetree.FitTables(ctx, x, symbols, o)
	if err != nil {
		return 0, err
	}
	op.Tree = f.addTables(tree, g, counts, missTable)
	f.fitted()
	return coded(f.emit(op)), nil
}

// fitGuess fits the tree that guesses the change that an op will code.
func (f *fitter) fitGuess(ctx context.Context, code entropy.Op, in inputs) (*entropy.Tree, error) {
	g := gathering{f.next}
	o := codetree.LinearOptions{
		Growth: f.growth(g.columns(in.questions...), mostGuessLeaves),
		Terms:  g.columns(in.terms...), Sizes: g.columns(in.sizes...), MaxTerms: mostTerms, TermPenalty: termPenalty,
	}
	x, err := f.gather(ctx, f.moving, g, code)
	if err != nil {
		return nil, err
	}
	changes := make([]int32, len(f.moving))
	for i := range changes {
		changes[i] = x.Values[i*x.Width]
	}
	tree, err := codetree.FitLinear(ctx, x, changes, o)
	if err != nil {
		return nil, err
	}
	return convert(tree, g, func(leaf codetree.Linear) entropy.Tree {
		return entropy.Tree{Rules: []entropy.Rule{wholeRule(leaf.Centre, g), wholeRule(leaf.Scale, g)}}
	}), nil
}

func wholeRule(r codetree.Rule, g gathering) entropy.Rule {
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
	return codetree.TableOptions{Growth: f.growth(questions, mostTableLeaves), Groups: groups, Tables: f.share(mostTables), TablePenalty: 20}
}

// addTables adds a table for each row of counts, and returns the tree that picks among them.
func (f *fitter) addTables(tree *codetree.Tree[int], g gathering, counts [][]float64, table func([]float64) entropy.Table) *entropy.Tree {
	first := len(f.Tables)
	for _, c := range counts {
		f.Tables = append(f.Tables, table(c))
	}
	return convert(tree, g, func(leaf int) entropy.Tree { return entropy.Tree{Table: first + leaf} })
}

func convert[Leaf any](t *codetree.Tree[Leaf], g gathering, leaf func(Leaf) entropy.Tree) *entropy.Tree {
	if t.Over == nil {
		return new(leaf(t.Leaf))
	}
	return &entropy.Tree{Input: g[t.Column], Threshold: t.Threshold, AtMost: convert(t.AtMost, g, leaf), Over: convert(t.Over, g, leaf)}
}

// codeRest adds the op that ends the record of an entity that stays still, before any costly input is worked out.
func (f *fitter) codeRest(ctx context.Context) error {
	var g gathering
	questions := g.columns(entropy.Lag, entropy.Quiet, entropy.Rows)
	x, err := f.gather(ctx, f.resting, g)
	if err != nil {
		return err
	}
	symbols := make([]uint8, len(f.resting))
	for i, r := range f.resting {
		h, values := r.history(f.layout)
		if _, base := entropy.Rest(f.layout, &h); slices.Equal(base, values) {
			symbols[i] = entropy.Still
		}
	}
	tree, counts, err := codetree.FitTables(ctx, x, symbols, f.tableOptions(questions, []uint8{entropy.Moved, entropy.Still}))
	if err != nil {
		return err
	}
	f.emit(entropy.Op{Code: entropy.OpStill, K: restingTicks, Tree: f.addTables(tree, g, counts, restTable)})
	return nil
}
