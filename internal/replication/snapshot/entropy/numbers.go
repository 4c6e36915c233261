package entropy

import (
	"math"
	"math/bits"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/pace"
)

// A number in a model is coded as its count of binary digits, in unary, and then the digits after
// the first. The chance of each bit comes from the bits that have followed the same start of a number in
// the same context. The writer and the reader count those alike, so no statistics are stored.

// countedDigits is how many digits are coded by their counts. The rest are raw.
const countedDigits = 8

// A context counts the bits that have come at one point of a number. Its zero value is ready to use.
type context struct {
	seen [2]uint32
	next [2]*context
}

// symbol returns a bit's share of the range.
func (c *context) symbol(bit uint32) Symbol {
	zeros, ones := uint64(c.seen[0]), uint64(c.seen[1])
	zeroSize := 1 + (total-2)*(2*zeros+1)/(2*(zeros+ones)+2)
	if bit == 0 {
		return Symbol{0, uint16(zeroSize)}
	}
	return Symbol{uint16(zeroSize), uint16(total - zeroSize)}
}

// after counts a bit, and returns the context of the bit after it.
func (c *context) after(bit uint32) *context {
	c.seen[bit]++
	if c.next[bit] == nil {
		c.next[bit] = new(context)
	}
	return c.next[bit]
}

func numberWork(digits int) pace.Work { return 40 + 30*digits }

type numberWriter struct {
	encoder Encoder
	meter   *pace.Meter
	symbols []Symbol
}

func (w *numberWriter) number(c *context, v uint32) {
	digits := bits.Len32(v)
	w.meter.Spend(numberWork(digits))
	w.symbols = w.symbols[:0]
	for range digits {
		c = w.bit(c, 1)
	}
	c = w.bit(c, 0)
	raw := max(digits-1-countedDigits, 0)
	for digit := digits - 2; digit >= raw; digit-- {
		c = w.bit(c, v>>digit&1)
	}
	w.symbols, _ = AppendBits(w.symbols, v, uint(raw))
	w.encoder.Put(w.symbols)
}

func (w *numberWriter) bit(c *context, bit uint32) (next *context) {
	w.symbols = append(w.symbols, c.symbol(bit))
	return c.after(bit)
}

func (w *numberWriter) count(c *context, v int)    { w.number(c, uint32(v)) }
func (w *numberWriter) signed(c *context, v int32) { w.number(c, uint32(bitio.Zigzag(int64(v)))) }

type numberReader struct {
	check
	decoder Decoder
	meter   *pace.Meter
	numbers int
}

func (r *numberReader) number(c *context, limit uint32) uint32 {
	r.numbers++
	if r.numbers > maxNumbers {
		r.fail("it has too many numbers")
	}
	if r.err != nil {
		return 0
	}
	v, ok := r.digits(c)
	if !ok || v > limit || r.decoder.Broken() {
		r.fail(outOfRange)
		return 0
	}
	return v
}

func (r *numberReader) digits(c *context) (v uint32, ok bool) {
	digits := 0
	bit, c := r.bit(c)
	for ; bit == 1; bit, c = r.bit(c) {
		digits++
		if digits > 32 {
			return 0, false
		}
	}
	r.meter.Spend(numberWork(digits))
	if digits == 0 {
		return 0, true
	}
	v = 1
	raw := max(digits-1-countedDigits, 0)
	for range digits - 1 - raw {
		bit, c = r.bit(c)
		v = 2*v + bit
	}
	return v<<raw | r.decoder.Bits(uint(raw)), true
}

func (r *numberReader) bit(c *context) (bit uint32, next *context) {
	s := c.symbol(0)
	if r.decoder.peek() >= uint32(s.size) {
		bit = 1
		s = c.symbol(1)
	}
	r.decoder.take(uint32(s.start), uint32(s.size))
	return bit, c.after(bit)
}

func (r *numberReader) small(c *context) uint8 { return uint8(r.number(c, math.MaxUint8)) }

func (r *numberReader) signed(c *context) int32 {
	return int32(bitio.Unzigzag(uint64(r.number(c, math.MaxUint32))))
}
