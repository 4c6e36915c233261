package entropy

import (
	"math/bits"
	"slices"

	"github.com/mlreckon/mlreckon/internal/pace"
)

// A writer writes a model of version 2.
type writer struct {
	numberWriter
	position
	c contexts
}

func writePrograms(programs []Program, meter *pace.Meter) []byte {
	w := &writer{numberWriter: numberWriter{encoder: NewEncoder(nil), meter: meter}}
	w.count(&w.c.count, len(programs))
	for i := range programs {
		w.program(&programs[i])
	}
	return w.encoder.Finish()
}

func (w *writer) program(p *Program) {
	w.count(&w.c.count, len(p.Fields))
	for _, shape := range p.Fields {
		w.count(&w.c.count, int(shape.Kind))
		w.count(&w.c.count, shape.Width)
	}
	w.constants(p.Constants)
	w.count(&w.c.count, len(p.Tables))
	for _, t := range p.Tables {
		w.table(t)
	}
	w.position = startOfOps(p)
	w.count(&w.c.count, len(p.Ops))
	for i := range p.Ops {
		w.op(&p.Ops[i])
	}
}

func (w *writer) constants(constants []int32) {
	const farthest = 300 // from what a curve would give
	w.count(&w.c.count, len(constants))
	var last lastConstants
	onCurve := 0
	for _, v := range constants {
		flag, miss := &w.c.onCurve[onCurve], v-last.next()
		onCurve = 0
		if miss > -farthest && miss < farthest {
			onCurve = 1
		}
		w.count(flag, onCurve)
		if onCurve == 1 {
			w.signed(&w.c.curveMiss, miss)
		} else {
			w.signed(&w.c.constant, v)
		}
		last.push(v)
	}
}

func (w *writer) table(t Table) {
	rest := slices.Index(t, 0)
	if rest < 0 {
		rest = len(t)
	}
	w.count(&w.c.symbols, len(t))
	w.count(&w.c.rest, rest)
	var last uint8
	for symbol, root := range t {
		switch {
		case symbol == rest:
		case symbol < FirstMiss:
			w.count(&w.c.firstRoot[symbol], int(root))
		default:
			w.signed(&w.c.root[bits.Len8(last)], int32(root)-int32(last))
			last = root
		}
	}
}

func (w *writer) op(op *Op) {
	w.count(&w.c.code, int(op.Code))
	if op.Code >= opcodes {
		return // the reader refuses it
	}
	w.count(&w.c.k[op.Code], int(op.K))
	w.count(&w.c.j[op.Code], int(op.J))
	for i, r := range [...]Register{op.A, op.B, op.C, op.D} {
		w.register(&w.c.operandKind[op.Code][i], &w.c.operand, r)
	}
	if op.Code.hasTree() {
		w.tree(op.Code, op.Tree)
	}
	w.next += op.Results()
}

func (w *writer) register(kind, distance *context, r Register) {
	switch {
	case r == 0:
		w.count(kind, unusedRegister)
	case r < w.results || int(r) >= w.next:
		w.count(kind, fixedRegister)
		w.count(&w.c.fixed, int(r))
	default:
		w.count(kind, resultRegister)
		w.count(distance, w.next-1-int(r))
	}
}

func (w *writer) tree(code Opcode, t *Tree) {
	if t.Over != nil {
		w.count(&w.c.isQuestion, 1)
		w.register(&w.c.inputKind, &w.c.input, t.Input)
		w.signed(&w.c.threshold, t.Threshold)
		w.tree(code, t.AtMost)
		w.tree(code, t.Over)
		return
	}
	w.count(&w.c.isQuestion, 0)
	if code == OpGuess {
		w.rule(&w.c.rules[0], t.Rules[0])
		w.rule(&w.c.rules[1], t.Rules[1])
		return
	}
	w.signed(&w.c.table, int32(t.Table-w.nextTable))
	w.nextTable = max(w.nextTable, t.Table+1)
}

// rule writes each weight as an odd number times a power of two, so that a round one is short.
func (w *writer) rule(c *ruleContexts, r Rule) {
	terms := slices.DeleteFunc(slices.Clone(r.Terms), func(t Term) bool { return t.Weight == 0 })
	w.signed(&c.bias, r.Bias)
	w.count(&c.terms, len(terms))
	for _, t := range terms {
		shift := bits.TrailingZeros32(uint32(t.Weight))
		w.register(&c.termKind, &c.term, t.Input)
		w.signed(&c.odd, t.Weight>>(shift+1))
		w.count(&c.shift, shift)
	}
}
