package fit

import (
	"context"
	"slices"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/models/codetree"
)

// inputs are the registers that a number's trees may use.
type inputs struct {
	terms     []register // for the guess
	sizes     []register // for the scale; never negative
	questions []register
}

func (in *inputs) term(r ...register) { in.terms = append(in.terms, r...) }
func (in *inputs) ask(r ...register)  { in.questions = append(in.questions, r...) }

func (in *inputs) size(r ...register) {
	in.sizes = append(in.sizes, r...)
	in.ask(r...)
}

// A columnList names the registers that become a matrix's columns.
type columnList []register

// columns adds registers and returns their columns, each once.
func (g *columnList) columns(registers ...register) (columns []int) {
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

// gather runs the program so far and then one more op on some examples, and returns the registers' values.
// They last until the next call.
func (f *fitter) gather(ctx context.Context, picks []pick, g columnList, last ...entropy.Op) (*codetree.Matrix, error) {
	const chunk = 1 << 13
	f.Meter.Spend(100 * len(f.Ops))
	p := entropy.Program{Fields: f.Fields, Constants: f.Constants, Ops: slices.Concat(f.Ops, last)}
	for i, op := range p.Ops {
		if op.Code != entropy.OpGuess {
			p.Ops[i].Tree = nil
		}
	}
	draft, err := entropy.NewDraft(&p)
	if err != nil {
		return nil, err
	}
	x := &f.matrix
	x.Resize(len(picks), len(g), f.Meter)
	return x, f.Meter.For(ctx, (len(picks)+chunk-1)/chunk, func(n int) {
		coder := f.coders.Get()
		defer f.coders.Put(coder)
		for i := n * chunk; i < min((n+1)*chunk, len(picks)); i++ {
			f.Meter.Spend(200 + 5*len(p.Ops) + 2*len(g))
			h, values := f.example(f.layout, picks[i]).History(f.layout)
			registers, row := coder.Registers(draft, f.layout, &h, values), x.Row(int32(i))
			for column, r := range g {
				row[column] = registers[r]
			}
		}
	})
}
