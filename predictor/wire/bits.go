package wire

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// Numbers are Rice codes: a quotient in unary and then `order` low bits. From
// riceLimit on, the quotient goes on as an Exp-Golomb code, so that a large
// number stays short.
const riceLimit = 3

// bitWriter appends bits to a buffer, lowest bit first.
type bitWriter struct {
	buf     []byte
	pending uint64
	count   uint // of pending bits; under 32 between calls
}

// put writes the n lowest bits of v, of which there are no others; n is at most 32.
func (w *bitWriter) put(v uint64, n uint) {
	w.pending |= v << w.count
	if w.count += n; w.count >= 32 {
		w.buf = binary.LittleEndian.AppendUint32(w.buf, uint32(w.pending))
		w.pending >>= 32
		w.count -= 32
	}
}

// putWide writes the n lowest bits of v, for n up to 64.
func (w *bitWriter) putWide(v uint64, n uint) {
	for ; n > 32; n, v = n-32, v>>32 {
		w.put(v&(1<<32-1), 32)
	}
	w.put(v&(1<<n-1), n)
}

func (w *bitWriter) putBool(b bool) {
	var v uint64
	if b {
		v = 1
	}
	w.put(v, 1)
}

func (w *bitWriter) putFloat(v float32) { w.put(uint64(math.Float32bits(v)), 32) }

// putNumber writes v with an order from 0 to 16. At order 0, v must be under 2^63.
func (w *bitWriter) putNumber(v uint64, order uint) {
	quotient, low := v>>order, v&(1<<order-1)
	if quotient < riceLimit {
		w.put((low<<1|1)<<quotient, uint(quotient)+1+order)
		return
	}
	rest := quotient - riceLimit + 1
	width := uint(bits.Len64(rest)) - 1
	w.putWide(0, riceLimit+width)
	w.putWide(rest<<1|1, width+1)
	w.put(low, order)
}

// size returns the length of the buffer once the pending bits are padded to a byte.
func (w *bitWriter) size() int { return len(w.buf) + int(w.count+7)/8 }

func (w *bitWriter) finish() []byte {
	for range (w.count + 7) / 8 {
		w.buf = append(w.buf, byte(w.pending))
		w.pending >>= 8
	}
	w.count = 0
	return w.buf
}

// bitReader reads what a bitWriter wrote. Past the end it reads zeros and
// reports itself broken.
type bitReader struct {
	buf []byte
	at  uint // in bits
	bad bool
}

func (r *bitReader) broken() bool { return r.bad || r.left() < 0 }

func (r *bitReader) left() int { return 8*len(r.buf) - int(r.at) }

// peek returns the next 57 bits or more.
func (r *bitReader) peek() uint64 {
	rest := r.buf[min(int(r.at/8), len(r.buf)):]
	if len(rest) >= 8 {
		return binary.LittleEndian.Uint64(rest) >> (r.at % 8)
	}
	var v uint64
	for i, b := range rest {
		v |= uint64(b) << (8 * i)
	}
	return v >> (r.at % 8)
}

// take reads n bits, at most 64.
func (r *bitReader) take(n uint) uint64 {
	if n > 32 {
		low := r.take(32)
		return low | r.take(n-32)<<32
	}
	v := r.peek() & (1<<n - 1)
	r.at += n
	return v
}

func (r *bitReader) takeBool() bool { return r.take(1) == 1 }

func (r *bitReader) takeFloat() float32 { return math.Float32frombits(uint32(r.take(32))) }

// takeUnary counts zeros up to a one. More than limit of them break the reader.
func (r *bitReader) takeUnary(limit uint) uint {
	for zeros := uint(0); zeros <= limit; zeros += 32 {
		if word := uint32(r.peek()); word != 0 {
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

func (r *bitReader) takeNumber(order uint) uint64 {
	quotient := uint64(r.takeUnary(riceLimit + 63 - order))
	if quotient >= riceLimit {
		width := uint(quotient - riceLimit)
		quotient = (1<<width | r.take(width)) + riceLimit - 1
	}
	return quotient<<order | r.take(order)
}

// zigzag orders signed numbers by size: 0, -1, 1, -2, 2 and so on.
func zigzag(v int64) uint64 { return uint64(v<<1) ^ uint64(v>>63) }

func unzigzag(v uint64) int64 { return int64(v>>1) ^ -int64(v&1) }
