// Package bitio writes and reads numbers as bits, lowest bit first.
package bitio

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// Numbers are Rice codes: a quotient in unary and then `order` low bits. From
// riceLimit on, the quotient goes on as an Exp-Golomb code, so that a large
// number stays short.
const riceLimit = 3

// shiftMask is applied to a shift that is known to be under 64. That changes
// nothing, and spares the compiler's check for a larger one.
const shiftMask = 63

// lowBits returns the n lowest bits of v, for n under 64.
func lowBits(v uint64, n uint) uint64 { return v & (1<<(n&shiftMask) - 1) }

// A Writer appends bits to a buffer, lowest bit first.
type Writer struct {
	buf     []byte
	pending uint64
	count   uint // of pending bits; under 32 between calls
}

// NewWriter returns a writer that appends to buf. To undo some writes, restore a copy of the writer from before them.
func NewWriter(buf []byte) Writer { return Writer{buf: buf} }

// Bits writes v in n bits. It must fit, and n is at most 32.
func (w *Writer) Bits(v uint64, n uint) {
	w.pending |= v << (w.count & shiftMask)
	w.count += n
	if w.count >= 32 {
		w.buf = binary.LittleEndian.AppendUint32(w.buf, uint32(w.pending))
		w.pending >>= 32
		w.count -= 32
	}
}

// Wide writes the n lowest bits of v, for n up to 64.
func (w *Writer) Wide(v uint64, n uint) {
	for n > 32 {
		w.Bits(v&math.MaxUint32, 32)
		v >>= 32
		n -= 32
	}
	w.Bits(lowBits(v, n), n)
}

// Copy writes the first n bits of what another writer finished.
func (w *Writer) Copy(bytes []byte, n int) {
	for ; n >= 32; n -= 32 {
		w.Bits(uint64(binary.LittleEndian.Uint32(bytes)), 32)
		bytes = bytes[4:]
	}
	if len(bytes) >= 4 {
		w.Bits(lowBits(uint64(binary.LittleEndian.Uint32(bytes)), uint(n)), uint(n))
		return
	}
	for ; n >= 8; n -= 8 {
		w.Bits(uint64(bytes[0]), 8)
		bytes = bytes[1:]
	}
	if n > 0 {
		w.Bits(lowBits(uint64(bytes[0]), uint(n)), uint(n))
	}
}

// Bool writes one bit.
func (w *Writer) Bool(b bool) {
	var v uint64
	if b {
		v = 1
	}
	w.Bits(v, 1)
}

// Float writes 32 bits.
func (w *Writer) Float(v float32) { w.Bits(uint64(math.Float32bits(v)), 32) }

// Number writes v with an order from 0 to 16. At order 0, v must be under 2^63.
func (w *Writer) Number(v uint64, order uint) {
	quotient := v >> (order & shiftMask)
	if quotient < SmallQuotients {
		code := Small(v, order)
		w.Bits(code.Bits, code.Size)
		return
	}
	w.quotient(quotient)
	w.Bits(lowBits(v, order), order)
}

func (w *Writer) quotient(q uint64) {
	if q < riceLimit {
		w.Bits(1<<q, uint(q)+1)
		return
	}
	rest := q - riceLimit + 1
	width := uint(bits.Len64(rest)) - 1
	w.Wide(0, riceLimit+width)
	w.Wide(rest<<1|1, width+1) // the one that ends the zeros stands for the top bit of rest
}

// A Code is some bits, and their number. It holds the first 64.
type Code struct {
	Bits uint64
	Size uint
}

// Then returns c followed by d.
func (c Code) Then(d Code) Code { return Code{c.Bits | d.Bits<<(c.Size&shiftMask), c.Size + d.Size} }

// SmallQuotients bounds v>>order for [Small].
const SmallQuotients = 128

// Small returns what [Writer.Number] writes for a small number.
func Small(v uint64, order uint) Code {
	q := quotients[v>>(order&shiftMask)%SmallQuotients]
	return Code{lowBits(v, order)<<(q.size&shiftMask) | uint64(q.bits), uint(q.size) + order}
}

// quotients holds the codes of up to 16 bits. Looking one up spares a branch that is hard to predict.
var quotients = func() (codes [SmallQuotients]struct{ bits, size uint16 }) {
	for q := range codes {
		var w Writer
		w.quotient(uint64(q))
		codes[q].bits = uint16(w.pending)
		codes[q].size = uint16(w.count)
	}
	return codes
}()

// Size returns the length of the buffer once the pending bits are padded to a byte.
func (w *Writer) Size() int { return len(w.buf) + int(w.count+7)/8 }

// Len returns the number of bits in the buffer.
func (w *Writer) Len() int { return 8*len(w.buf) + int(w.count) }

// Finish pads the bits with zeros to a whole byte, and returns the buffer.
func (w *Writer) Finish() []byte {
	for range (w.count + 7) / 8 {
		w.buf = append(w.buf, byte(w.pending))
		w.pending >>= 8
	}
	w.count = 0
	return w.buf
}

// A Reader reads what a Writer wrote. Past the end it reads zeros and
// reports itself broken.
type Reader struct {
	buf []byte
	at  uint // in bits
	// tail is the last eight bytes, or all if there are fewer, so that the end needs no loop.
	tail   uint64
	tailAt uint // in bytes
	bad    bool
}

// NewReader returns a reader at the start of buf.
func NewReader(buf []byte) Reader {
	var tail [8]byte
	tailAt := max(len(buf)-len(tail), 0)
	copy(tail[:], buf[tailAt:])
	return Reader{buf: buf, tail: binary.LittleEndian.Uint64(tail[:]), tailAt: uint(tailAt)}
}

// Break marks what was read as malformed.
func (r *Reader) Break() { r.bad = true }

// Broken reports whether the reader has passed the end or met something malformed.
func (r *Reader) Broken() bool { return r.bad || r.Left() < 0 }

// Left returns the number of unread bits.
func (r *Reader) Left() int { return 8*len(r.buf) - int(r.at) }

// Peek returns the next 57 bits or more.
func (r *Reader) Peek() uint64 {
	if at := r.at / 8; at < r.tailAt {
		return binary.LittleEndian.Uint64(r.buf[at:]) >> (r.at % 8)
	}
	return r.tail >> (r.at - 8*r.tailAt)
}

// Skip passes over n bits.
func (r *Reader) Skip(n uint) { r.at += n }

// Bits reads n bits, at most 64.
func (r *Reader) Bits(n uint) uint64 {
	if n > 32 {
		low := r.Bits(32)
		return low | r.Bits(n-32)<<32
	}
	v := r.Peek() & (1<<n - 1)
	r.at += n
	return v
}

// Bool reads one bit.
func (r *Reader) Bool() bool { return r.Bits(1) == 1 }

// Float reads 32 bits.
func (r *Reader) Float() float32 { return math.Float32frombits(uint32(r.Bits(32))) }

// Unary counts zeros up to a one. More than limit of them break the reader.
func (r *Reader) Unary(limit uint) uint {
	for zeros := uint(0); zeros <= limit; zeros += 32 {
		if word := uint32(r.Peek()); word != 0 {
			n := uint(bits.TrailingZeros32(word))
			r.at += n + 1
			if zeros+n <= limit {
				return zeros + n
			}
			break
		}
		r.at += 32
	}
	r.bad = true
	return 0
}

// Number reads what [Writer.Number] wrote.
func (r *Reader) Number(order uint) uint64 {
	next := r.Peek()
	if zeros := uint(bits.TrailingZeros64(next)); zeros < riceLimit {
		r.at += zeros + 1 + order
		return uint64(zeros)<<order | next>>(zeros+1)&(1<<order-1)
	}
	quotient := uint64(r.Unary(riceLimit + 63 - order))
	if quotient >= riceLimit {
		width := uint(quotient - riceLimit)
		quotient = (1<<width | r.Bits(width)) + riceLimit - 1
	}
	return quotient<<order | r.Bits(order)
}

// Bounded reads a number, and breaks the reader if it is over limit.
func (r *Reader) Bounded(order uint, limit int64) int64 {
	v := r.Number(order)
	if v > uint64(limit) {
		r.bad = true
		return 0
	}
	return int64(v)
}

// Zigzag orders signed numbers by size: 0, -1, 1, -2, 2 and so on.
func Zigzag(v int64) uint64 { return uint64(v<<1) ^ uint64(v>>63) }

// Unzigzag undoes [Zigzag].
func Unzigzag(v uint64) int64 { return int64(v>>1) ^ -int64(v&1) }
