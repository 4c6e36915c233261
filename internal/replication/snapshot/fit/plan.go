package fit

import (
	"context"
	"slices"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

// A plan decides the order in which a class's numbers are coded, and what their trees may use.
// It offers inputs freely, since [prune] drops those that go unused.
type plan struct {
	*fitter
	codeWith func(cell int, in inputs) (coded, error)
	err      error // the first

	pos, vel, facing, rotation *field.Span // nil if the class lacks them
	motion

	pasts  map[int]past
	done   map[int]coded
	shared inputs  // what every later number may use
	recent []coded // oldest first
}

// Limits that keep the time to fit a wide class in proportion to its width.
const (
	mostRecent    = 6 // coded numbers that the next may look at
	mostDiscretes = 4 // that other numbers may look at
	mostRotations = 4 // that are coded with their geometry
)

// fit returns the class's program. It calls fitted after each number.
func (f *fitter) fit(ctx context.Context, fitted func()) (entropy.Program, error) {
	p := &plan{fitter: f, pasts: map[int]past{}, done: map[int]coded{}, err: f.codeRest(ctx)}
	p.codeWith = func(cell int, in inputs) (coded, error) {
		c, err := f.code(ctx, cell, in)
		if err == nil {
			fitted()
		}
		return c, err
	}
	p.pos = p.named(field.PosName)
	p.vel = p.named(field.VelName)
	p.facing = p.named(field.FacingName)
	p.rotation = p.named(field.RotationName)
	p.shared.ask(entropy.Gap, entropy.Rows, entropy.Quiet)
	p.shared.size(entropy.Lag)
	moves := p.pos != nil || p.vel != nil
	if moves {
		p.describeMotion()
	}
	// Causes come before their effects: controls, facing, velocity, position.
	p.codeDiscretes()
	if moves {
		p.codeMotion()
	}
	rotations := 0
	for i := range f.layout.Spans {
		span := &f.layout.Spans[i]
		if _, ok := p.done[span.First]; ok {
			continue
		}
		if span.Kind == field.Rotation && rotations < mostRotations {
			p.codeRotation(span)
			rotations++
		} else {
			p.codePlain(span)
		}
	}
	if p.err != nil {
		return entropy.Program{}, p.err
	}
	f.Meter.Spend(300 * len(f.Ops))
	return prune(f.Program), nil
}

func (p *plan) named(name string) *field.Span {
	if i := slices.IndexFunc(p.layout.Class.Fields, func(f field.Field) bool { return f.Name == name }); i >= 0 {
		return &p.layout.Spans[i]
	}
	return nil
}

// number gives a cell's past. The cell must not be flipped or swapped afterwards.
func (p *plan) number(cell int) past {
	if _, ok := p.pasts[cell]; !ok {
		p.pasts[cell] = p.past(cell)
	}
	return p.pasts[cell]
}

// own returns the inputs from a number's own past.
func own(n past) (in inputs) {
	for age := range entropy.Depth {
		in.term(n.step(age))
	}
	in.term(entropy.Lag)
	in.ask(n.step(0), n.step(1), n.bend())
	in.size(n.stepSize(), n.bendSize(), n.roughness())
	return in
}

func (p *plan) codeCell(cell int, in inputs) coded {
	in.ask(p.shared.questions...)
	in.size(p.shared.sizes...)
	for _, c := range p.recent[max(len(p.recent)-mostRecent, 0):] {
		in.size(c.missSize())
	}
	var c coded
	if p.err == nil {
		c, p.err = p.codeWith(cell, in)
	}
	p.done[cell] = c
	p.recent = append(p.recent, c)
	return c
}

func (p *plan) codeDiscretes() {
	var cells []int
	for _, span := range p.layout.Spans {
		if span.Kind == field.Discrete {
			cells = append(cells, span.First)
		}
	}
	for _, cell := range cells[:min(len(cells), mostDiscretes)] {
		p.shared.ask(p.number(cell).value())
	}
	for i, cell := range cells {
		n := p.number(cell)
		c := p.codeCell(cell, inputs{questions: append(own(n).questions, n.value())})
		if i < mostDiscretes {
			p.shared.ask(c.change())
		}
	}
}

// codePlain codes a field whose meaning is unknown.
func (p *plan) codePlain(span *field.Span) {
	for cell := span.First; cell < span.End; cell++ {
		n := p.number(cell)
		in := own(n)
		in.term(n.value(), p.times(n.value(), entropy.Lag, 0))
		in.ask(n.value())
		for _, c := range p.recent[max(len(p.recent)-3, 0):] {
			in.term(c.change(), c.miss())
			in.ask(c.change())
		}
		p.codeCell(cell, in)
	}
}
