package entropy

import (
	"math"
	"math/bits"

	"github.com/mlreckon/mlreckon/internal/pace"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

// A reader reads what a [writer] wrote.
type reader struct {
	numberReader
	position
	c contexts
}

func readPrograms(body []byte, meter *pace.Meter) ([]Program, error) {
	r := &reader{numberReader: numberReader{decoder: NewDecoder(body), meter: meter}}
	programs := readList(&r.check, r.number(&r.c.count, field.MaxClasses), r.program)
	return programs, r.err
}

// within returns v, or fails and returns 0 if it is not from 0 to limit.
func (r *reader) within(v int64, limit int64) int64 {
	if v < 0 || v > limit {
		r.fail(outOfRange)
		return 0
	}
	return v
}

func (r *reader) program() (p Program) {
	p.Fields = readList(&r.check, r.number(&r.c.count, field.MaxFields), r.shape)
	p.Constants = r.constants()
	p.Tables = readList(&r.check, r.number(&r.c.count, maxTables), r.table)
	r.position = startOfOps(&p)
	p.Ops = readList(&r.check, r.number(&r.c.count, maxOps), r.op)
	return p
}

func (r *reader) shape() Shape {
	return Shape{field.Kind(r.small(&r.c.count)), int(r.number(&r.c.count, maxShapeWidth))}
}

func (r *reader) constants() []int32 {
	var last lastConstants
	var onCurve uint32
	return readList(&r.check, r.number(&r.c.count, MaxRegisters), func() (v int32) {
		onCurve = r.number(&r.c.onCurve[onCurve], 1)
		if onCurve == 1 {
			v = last.next() + r.signed(&r.c.curveMiss)
		} else {
			v = r.signed(&r.c.constant)
		}
		last.push(v)
		return v
	})
}

func (r *reader) table() Table {
	r.countPart()
	t := make(Table, r.number(&r.c.symbols, MaxSymbols))
	rest := int(r.number(&r.c.rest, MaxSymbols))
	var last uint8
	for symbol := range t {
		switch {
		case symbol == rest:
		case symbol < FirstMiss:
			t[symbol] = r.small(&r.c.firstRoot[symbol])
		default:
			change := r.signed(&r.c.root[bits.Len8(last)])
			last = uint8(r.within(int64(last)+int64(change), math.MaxUint8))
			t[symbol] = last
		}
	}
	return t
}

func (r *reader) op() (op Op) {
	op.Code = Opcode(r.number(&r.c.code, uint32(opcodes)-1))
	op.K = r.small(&r.c.k[op.Code])
	op.J = r.small(&r.c.j[op.Code])
	for i, operand := range [...]*Register{&op.A, &op.B, &op.C, &op.D} {
		*operand = r.register(&r.c.operandKind[op.Code][i], &r.c.operand)
	}
	if op.Code.hasTree() {
		op.Tree = r.tree(op.Code, 0)
	}
	r.next += op.Results()
	return op
}

func (r *reader) register(kind, distance *context) Register {
	switch r.number(kind, resultRegister) {
	case fixedRegister:
		return Register(r.number(&r.c.fixed, MaxRegisters-1))
	case resultRegister:
		back := r.number(distance, MaxRegisters-1)
		return Register(r.within(int64(r.next)-1-int64(back), MaxRegisters-1))
	default:
		return 0
	}
}

func (r *reader) tree(code Opcode, depth int) *Tree {
	r.countNode(depth)
	if r.number(&r.c.isQuestion, 1) == 1 {
		return &Tree{
			Input: r.register(&r.c.inputKind, &r.c.input), Threshold: r.signed(&r.c.threshold),
			AtMost: r.tree(code, depth+1), Over: r.tree(code, depth+1),
		}
	}
	if code == OpGuess {
		return &Tree{Rules: []Rule{r.rule(&r.c.rules[0]), r.rule(&r.c.rules[1])}}
	}
	table := int(r.within(int64(r.nextTable)+int64(r.signed(&r.c.table)), maxTables-1))
	r.nextTable = max(r.nextTable, table+1)
	return &Tree{Table: table}
}

func (r *reader) rule(c *ruleContexts) Rule {
	bias := r.signed(&c.bias)
	return Rule{bias, readList(&r.check, r.number(&c.terms, MaxTerms), func() Term { return r.term(c) })}
}

func (r *reader) term(c *ruleContexts) Term {
	input := r.register(&c.termKind, &c.term)
	odd := 2*int64(r.signed(&c.odd)) + 1
	weight := odd << r.number(&c.shift, maxWeightBits)
	if weight < -MaxWeight || weight > MaxWeight {
		r.fail(errWeight.Error())
	}
	return Term{input, int32(weight)}
}
