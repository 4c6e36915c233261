// Package entropy codes an entity's snapshot with a learned model and a range
// coder, in integers only, so that every platform decodes the same.
//
// A [Model] holds a small [Program] for each class. The program works out
// inputs from the entity's known past, guesses each number with a tree
// of linear rules, and picks a table of frequencies for the miss with another
// tree. All that is known of how things move lies in the program, so a decoder
// is a short interpreter, and training can improve without it changing.
package entropy

import (
	"slices"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

// A Coder is scratch space for one goroutine. Its zero value is ready to use.
// It must be given only classes that the model codes: see [Model.Match].
type Coder struct {
	loaded *machine // whose constants the registers hold
	past   past
	cost   int
	costs  [field.MaxWidth]int32 // the part of cost for each number that has been coded
	cells  [field.MaxWidth]cell
	r      registers
}

// A cell says which number of the row an op means, and with what sign.
type cell struct {
	number uint8
	sign   int8
}

// registers has room past the last for a whole past, of which an op may keep only the start.
type registers [MaxRegisters + PastValues]int32

// get spares a bounds check: compile has refused any register that is too high.
func (r *registers) get(i Register) int32 { return r[i%MaxRegisters] }

func (r *registers) set(i Register, v int32) { r[i%MaxRegisters] = v }

// Symbols appends the symbols of a row to dst. Their cost is an upper bound, in units of [CostPerBit].
func (c *Coder) Symbols(dst []Symbol, m *Model, class int, l *field.Layout, h *field.History, values []int32) (symbols []Symbol, cost int) {
	p := m.classes[class]
	c.start(p, l, h)
	c.cost = 0
	base := c.past.base()
	for i := c.run(p, 0); i < len(p.ops); i = c.run(p, i+1) {
		op := p.ops[i]
		t := &p.tables[c.r.leaf(op.root).first]
		switch {
		case op.code == OpCode:
			before := c.cost
			dst = c.appendChange(dst, t, op, c.change(op, values))
			c.costs[c.cells[op.k].number] = int32(c.cost - before)
		case slices.Equal(base, values[:len(base)]):
			dst = c.appendSymbol(dst, t, Still)
			return dst, c.cost
		default:
			dst = c.appendSymbol(dst, t, Moved)
		}
	}
	return dst, c.cost
}

// change returns the change in the cell that an op codes, and gives the op its results.
func (c *Coder) change(op *instruction, values []int32) int32 {
	s := c.cells[op.k]
	change := int32(s.sign) * c.past.turns[s.number].Change(c.past.ring[c.past.at[0]+int(s.number)], values[s.number])
	c.r.coded(op, change)
	return change
}

func (r *registers) coded(op *instruction, change int32) {
	miss := change*Fine - r.get(op.a)
	r.set(op.out, change)
	r.set(op.out+1, miss)
	r.set(op.out+2, abs(miss))
}

func abs(v int32) int32 { return max(v, -v) }

// negativeMask is all ones if v is negative, and otherwise 0. It chooses without a branch, which would be hard to foresee.
func negativeMask(v int32) int32 { return v >> 31 }

func (c *Coder) appendSymbol(dst []Symbol, t *codingTable, symbol int) []Symbol {
	e := t.entries[symbol]
	c.cost += int(e.cost)
	return append(dst, e.Symbol)
}

func (c *Coder) appendChange(dst []Symbol, t *codingTable, op *instruction, change int32) []Symbol {
	miss := change - Whole(c.r.get(op.a))
	symbol, extra, n := MissSymbol(miss)
	if symbol >= len(t.entries) {
		symbol, extra, n = Escape, uint32(miss), 32
	}
	if change == 0 && int(t.entries[Unchanged].cost) < int(t.entries[symbol].cost)+int(n)*CostPerBit {
		symbol, n = Unchanged, 0
	}
	dst = c.appendSymbol(dst, t, symbol)
	dst, cost := AppendBits(dst, extra, n)
	c.cost += cost
	return dst
}

// Read decodes a row into dst, which must not be a known row of the history.
func (c *Coder) Read(d *Decoder, m *Model, class int, l *field.Layout, h *field.History, dst []int32) {
	p := m.classes[class]
	c.start(p, l, h)
	base := c.past.base()
	for i := c.run(p, 0); i < len(p.ops); i = c.run(p, i+1) {
		op := p.ops[i]
		symbol := p.tables[c.r.leaf(op.root).first].read(d)
		if op.code == OpStill {
			if symbol == Still {
				copy(dst, base)
				return
			}
			continue
		}
		var change int32
		switch guess := Whole(c.r.get(op.a)); symbol {
		case Unchanged:
		case Escape:
			change = guess + int32(d.Bits(32))
		default:
			change = guess + readMiss(d, symbol)
		}
		c.r.coded(op, change)
		s := c.cells[op.k]
		dst[s.number] = l.Turns[s.number].Add(base[s.number], int32(s.sign)*change)
	}
}

func (c *Coder) start(p *machine, l *field.Layout, h *field.History) {
	if c.loaded != p {
		c.loaded = p
		copy(c.r[Inputs:], p.constants)
	}
	c.past.find(l, h)
	c.r[Lag] = c.past.lag
	c.r[Gap] = c.past.age[1]
	c.r[Rows] = int32(c.past.rows)
	c.r[Quiet] = int32(c.past.quiet())
	for i := range c.cells[:l.Width] {
		c.cells[i] = cell{uint8(i), 1}
	}
}

// run carries out the ops from i on, and returns the index of the first that needs a symbol.
func (c *Coder) run(p *machine, i int) int {
	r, ops := &c.r, p.ops
	for ; uint(i) < uint(len(ops)); i++ {
		op := ops[i]
		a, out := r.get(op.a), op.out%MaxRegisters
		switch op.code {
		case OpSub:
			r[out] = a - r.get(op.b)
		case OpSize:
			r[out] = abs(a-r.get(op.b)) + r.get(op.c)
		case OpMix:
			b, c, d := r.get(op.b), r.get(op.c), r.get(op.d)
			r[out] = (a*b + c*d) >> (op.k % 32)
			r.set(out+1, (c*b-a*d)>>(op.k%32))
		case OpRatio:
			r[out] = ratio(a*r.get(op.b), r.get(op.c))
		case OpPick:
			r[out] = r.get(op.b)&negativeMask(a) | r.get(op.c)&^negativeMask(a)
		case OpCurve:
			x := min(max(a, -CurveEnd), CurveEnd-1) + CurveEnd
			at := op.b + Register(x>>8)
			r[out] = r.get(at) + (r.get(at+1)-r.get(at))*(x%CurveStep)>>8
		case OpFlip:
			c.cells[op.k].sign *= int8(negativeMask(a) | 1)
		case OpSwap:
			other := op.j&uint8(negativeMask(a)) | op.k&^uint8(negativeMask(a))
			c.cells[op.k], c.cells[other] = c.cells[other], c.cells[op.k]
		case OpPast:
			s := c.cells[op.k]
			c.past.load((*[PastValues]int32)(r[out:]), op.j, int(s.number), int32(s.sign))
		case OpGuess:
			guess, scale := r.rules(r.leaf(op.root), p.terms)
			r[out] = guess
			r.set(out+1, scale)
			r.set(out+2, (guess+Fine/2)&(Fine-1))
		case OpStill:
			if r[Quiet] >= int32(op.k) {
				return i
			}
		default:
			return i
		}
	}
	return i
}

func ratio(a, b int32) int32 {
	if b <= 0 {
		return 0
	}
	return a / b
}
