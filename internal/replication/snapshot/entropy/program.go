package entropy

import (
	"fmt"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

// A Program codes the records of one class. It runs once for each record, from top to bottom.
//
// Its registers are the inputs, then the constants, then each op's results in turn. Each number of
// the row starts in the cell of the same index. Ops may swap cells and flip their signs, so that
// one tree serves all the mirror images of a move.
type Program struct {
	Fields    []Shape
	Constants []int32
	Tables    []Table
	Ops       []Op
}

// A Shape is what a model must know of a field.
type Shape struct {
	Kind  field.Kind
	Width int
}

const maxShapeWidth = 4

// String names the shape for an error message.
func (s Shape) String() string {
	if s.Kind == field.Vector {
		return fmt.Sprintf("%dD-vector", s.Width)
	}
	return s.Kind.String()
}

// Shapes returns the shapes of a layout's fields.
func Shapes(l *field.Layout) []Shape {
	shapes := make([]Shape, len(l.Spans))
	for i, span := range l.Spans {
		shapes[i] = Shape{span.Kind, span.End - span.First}
	}
	return shapes
}

// A Register is the index of one of a program's values.
type Register uint16

// MaxRegisters limits a program's length.
const MaxRegisters = 1 << 13

// The input registers. The base is the newest known row.
const (
	Lag   Register = iota // ticks since the base
	Gap                   // ticks from the row before the base to the base, or 0 if there is none
	Rows                  // how many rows the steps come from
	Quiet                 // how many of those rows, counting back from the one before the base, equal it
	Inputs
)

// An Opcode says what an op does. Below, a, b, c and d are the values of its registers. Arithmetic wraps at 32 bits.
type Opcode uint8

// The opcodes.
const (
	OpSub   Opcode = iota // gives a - b
	OpSize                // gives |a - b| + c
	OpMix                 // gives (a*b + c*d) >> K, then (c*b - a*d) >> K
	OpRatio               // gives a*b / c, or 0 unless c is positive
	OpPick                // gives b if a is negative, and otherwise c
	OpCurve               // gives the curve whose points start at register B, at a
	OpFlip                // flips the sign of cell K if a is negative
	OpSwap                // swaps cells K and J if a is negative
	OpPast                // gives the first J values of cell K's past
	OpGuess               // gives the two rules of a leaf, a guess and its scale, then the guess's fraction
	OpStill               // if Quiet is at least K, codes whether the row equals the base, and if it does ends the record
	OpCode                // codes cell K's change with a as the guess, and gives the change, the miss and its size
	opcodes
)

func (c Opcode) hasTree() bool { return c == OpGuess || c == OpStill || c == OpCode }

// The values of a cell's past. A step is the change over one tick, multiplied by the lag.
const (
	PastValue     = iota             // in the base
	PastStep                         // the newest of Depth steps
	PastBend      = PastStep + Depth // the newest step less the one before
	PastStepSize  = PastBend + 1
	PastBendSize  = PastBend + 2
	PastRoughness = PastBend + 3 // the sum of the sizes of the older bends
	PastValues    = PastBend + 4
)

// Guesses and misses are fine: in 16ths of a whole number.
const (
	FineBits = 4
	Fine     = 1 << FineBits
)

// Whole rounds a fine number.
func Whole(fine int32) int32 { return (fine + Fine/2) >> FineBits }

// An Op is one instruction.
type Op struct {
	Code       Opcode
	K, J       uint8
	A, B, C, D Register
	Tree       *Tree // for OpGuess, OpStill and OpCode
}

// Results returns how many registers the op fills.
func (op *Op) Results() int {
	switch op.Code {
	case OpFlip, OpSwap, OpStill:
		return 0
	case OpMix:
		return 2
	case OpGuess, OpCode:
		return 3
	case OpPast:
		return int(op.J)
	default:
		return 1
	}
}

// A curve is straight between points CurveStep apart, the middle one at 0, and level beyond them.
const (
	CurvePoints = 65
	CurveStep   = 256
	CurveEnd    = CurvePoints / 2 * CurveStep
)

// A Tree is a question with two answers, or else a leaf.
type Tree struct {
	Input        Register
	Threshold    int32
	AtMost, Over *Tree

	Rules []Rule // two in a leaf of OpGuess
	Table int    // in other leaves
}

func (t *Tree) leaves() int {
	switch {
	case t == nil:
		return 0
	case t.Over == nil:
		return 1
	}
	return t.AtMost.leaves() + t.Over.leaves()
}

// A Rule gives its bias plus a 256th of its weighted terms, rounded down.
type Rule struct {
	Bias  int32
	Terms []Term
}

// A Term is a register and its weight.
type Term struct {
	Input  Register
	Weight int32
}

// Limits that keep a rule's sum under 2^53.
const (
	RuleShift = 8
	MaxTerms  = 16
	MaxWeight = 1 << maxWeightBits

	maxWeightBits = 17
)
