package fit

import (
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
)

type register = entropy.Register

// constantRoom is the registers set aside for constants until [prune] closes the gap.
const constantRoom = 640

// A builder writes a program. It gives the same register for the same arithmetic, so that callers need not share results.
type builder struct {
	entropy.Program
	next      register
	constants int
	written   map[entropy.Op]register
}

func newBuilder(fields []entropy.Shape) builder {
	return builder{
		Program: entropy.Program{Fields: fields, Constants: make([]int32, constantRoom)},
		next:    entropy.Inputs + constantRoom,
		written: map[entropy.Op]register{},
	}
}

// emit adds an op and returns its first result.
func (b *builder) emit(op entropy.Op) register {
	if r, ok := b.written[op]; ok {
		return r
	}
	r := b.next
	if op.Code <= entropy.OpCurve {
		b.written[op] = r
	}
	b.Ops = append(b.Ops, op)
	b.next += register(op.Results())
	return r
}

// points returns the first of consecutive registers that hold these values.
func (b *builder) points(values ...int32) register {
	at := 0
	for ; at+len(values) <= b.constants; at++ {
		if slices.Equal(b.Constants[at:at+len(values)], values) {
			return entropy.Inputs + register(at)
		}
	}
	at = b.constants
	b.constants += copy(b.Constants[at:at+len(values)], values)
	return entropy.Inputs + register(at)
}

// addTable returns the table's index.
func (b *builder) addTable(t entropy.Table) int {
	b.Tables = append(b.Tables, t)
	return len(b.Tables) - 1
}

func (b *builder) constant(v int32) register { return b.points(v) }
func (b *builder) zero() register            { return b.points(0) }

func (b *builder) sub(x, y register) register {
	return b.emit(entropy.Op{Code: entropy.OpSub, A: x, B: y})
}

func (b *builder) negate(x register) register { return b.sub(b.zero(), x) }

// mix gives (p*q + r*s) >> shift, and in the next register (r*q - p*s) >> shift.
func (b *builder) mix(p, q, r, s register, shift uint8) register {
	return b.emit(entropy.Op{Code: entropy.OpMix, A: p, B: q, C: r, D: s, K: shift})
}

func (b *builder) times(x, y register, shift uint8) register {
	return b.mix(x, y, b.zero(), b.zero(), shift)
}

// blend gives (m*x + n*y) >> shift.
func (b *builder) blend(m int32, x register, n int32, y register, shift uint8) register {
	return b.mix(x, b.constant(m), y, b.constant(n), shift)
}

func (b *builder) scale(x register, by int32, shift uint8) register {
	return b.times(x, b.constant(by), shift)
}

// size gives the sum of absolute values.
func (b *builder) size(values ...register) register {
	sum := b.zero()
	for _, v := range values {
		sum = b.emit(entropy.Op{Code: entropy.OpSize, A: v, B: b.zero(), C: sum})
	}
	return sum
}

// ratio gives x*y/z, or 0 unless z is positive.
func (b *builder) ratio(x, y, z register) register {
	return b.emit(entropy.Op{Code: entropy.OpRatio, A: x, B: y, C: z})
}

func (b *builder) pick(sign, ifNegative, otherwise register) register {
	return b.emit(entropy.Op{Code: entropy.OpPick, A: sign, B: ifNegative, C: otherwise})
}

// curve gives f(x), where f takes the ends of the curve to be -1 and 1.
func (b *builder) curve(f func(float64) float64, x register) register {
	points := make([]int32, entropy.CurvePoints)
	for i := range points {
		points[i] = int32(math.Round(f(float64(i*entropy.CurveStep)/entropy.CurveEnd - 1)))
	}
	return b.emit(entropy.Op{Code: entropy.OpCurve, A: x, B: b.points(points...)})
}

func (b *builder) flip(sign register, cells ...int) {
	for _, cell := range cells {
		b.emit(entropy.Op{Code: entropy.OpFlip, A: sign, K: uint8(cell)})
	}
}

func (b *builder) swap(sign register, cell, other int) {
	b.emit(entropy.Op{Code: entropy.OpSwap, A: sign, K: uint8(cell), J: uint8(other)})
}

// A past is the first register of what a cell's number has done lately.
type past register

func (b *builder) past(cell int) past {
	return past(b.emit(entropy.Op{Code: entropy.OpPast, K: uint8(cell), J: entropy.PastValues}))
}

func (p past) value() register     { return register(p + entropy.PastValue) }
func (p past) bend() register      { return register(p + entropy.PastBend) }
func (p past) stepSize() register  { return register(p + entropy.PastStepSize) }
func (p past) bendSize() register  { return register(p + entropy.PastBendSize) }
func (p past) roughness() register { return register(p + entropy.PastRoughness) }

// step gives the newest step at age 0.
func (p past) step(age int) register { return register(p+entropy.PastStep) + register(age) }
