package entropy

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/internal/pace"
)

// A machine is a program that has been checked and made ready to run.
type machine struct {
	shapes    []Shape
	constants []int32
	ops       []*instruction
	terms     []term
	tables    []codingTable
	registers int
	uncoded   []bool // by cell
}

type instruction struct {
	code            Opcode
	k, j            uint8
	a, b, c, d, out Register
	root            *node
}

// compile refuses any program that could make two ends disagree, except one that leaves cells uncoded.
func compile(p *Program, meter *pace.Meter) (*machine, error) {
	m := &machine{shapes: p.Fields, constants: p.Constants, registers: int(Inputs) + len(p.Constants)}
	for _, shape := range p.Fields {
		m.uncoded = append(m.uncoded, slices.Repeat([]bool{true}, shape.Width)...)
	}
	for _, roots := range p.Tables {
		meter.Spend(150 + 15*len(roots))
		t, err := newCodingTable(roots)
		if err != nil {
			return nil, err
		}
		m.tables = append(m.tables, t)
	}
	for i := range p.Ops {
		meter.Spend(50 + 80*p.Ops[i].Tree.leaves())
		if err := m.add(&p.Ops[i]); err != nil {
			return nil, fmt.Errorf("op %d: %w", i, err)
		}
	}
	if m.registers > MaxRegisters {
		return nil, fmt.Errorf("more than %d registers", MaxRegisters)
	}
	return m, nil
}

var (
	errUnset  = errors.New("it reads a register that has no value yet")
	errWeight = errors.New("a weight is too large")
)

func (m *machine) add(op *Op) error {
	if int(max(op.A, op.B, op.C, op.D)) >= m.registers {
		return errUnset
	}
	if !m.inRange(op) {
		return errors.New("an operand is out of range")
	}
	root, err := m.addTree(op, op.Tree)
	if err != nil {
		return err
	}
	if op.Code == OpCode {
		m.uncoded[op.K] = false
	}
	m.ops = append(m.ops, &instruction{op.Code, op.K, op.J, op.A, op.B, op.C, op.D, Register(m.registers), root})
	m.registers += op.Results()
	return nil
}

func (m *machine) inRange(op *Op) bool {
	uncoded := func(cell uint8) bool { return int(cell) < len(m.uncoded) && m.uncoded[cell] }
	switch op.Code {
	case OpSub, OpSize, OpRatio, OpPick, OpGuess, OpStill:
		return true
	case OpMix:
		return op.K < 32
	case OpCurve:
		return int(op.B)+CurvePoints <= m.registers
	case OpFlip, OpCode:
		return uncoded(op.K)
	case OpSwap:
		return uncoded(op.K) && uncoded(op.J)
	case OpPast:
		return int(op.K) < len(m.uncoded) && op.J <= PastValues
	default:
		return false
	}
}

func (m *machine) addTree(op *Op, t *Tree) (n *node, err error) {
	if t == nil {
		return nil, nil
	}
	if t.Over == nil {
		return m.addLeaf(op, t)
	}
	n = &node{inputs: [3]Register{2: t.Input}, thresholds: [3]int32{math.MaxInt32, math.MaxInt32, t.Threshold}}
	for side, child := range []*Tree{t.AtMost, t.Over} {
		answers := []*Tree{child}
		if child.Over != nil {
			n.inputs[side] = child.Input
			n.thresholds[side] = child.Threshold
			answers = []*Tree{child.AtMost, child.Over}
		}
		for i, answer := range answers {
			n.links[2*side+i], err = m.addTree(op, answer)
			if err != nil {
				return nil, err
			}
		}
	}
	if int(slices.Max(n.inputs[:])) >= m.registers {
		return nil, errUnset
	}
	return n, nil
}

func (m *machine) addLeaf(op *Op, t *Tree) (*node, error) {
	if op.Code != OpGuess {
		if t.Table >= len(m.tables) {
			return nil, errors.New("it names a table that is missing")
		}
		return &node{first: int32(t.Table)}, nil
	}
	n := &node{first: int32(len(m.terms))}
	for i, rule := range t.Rules {
		n.biases[i] = rule.Bias
		n.counts[i] = uint8(len(rule.Terms))
		for _, t := range rule.Terms {
			if int(t.Input) >= m.registers {
				return nil, errUnset
			}
			if t.Weight < -MaxWeight || t.Weight > MaxWeight {
				return nil, errWeight
			}
			m.terms = append(m.terms, term{t.Weight, t.Input})
		}
	}
	return n, nil
}
