package entropy

import "encoding/binary"

// The coder's range stays from 2^32 to 2^48, so that a port can hold it in a double.
const (
	symbolBits = 16
	total      = 1 << symbolBits // of a table's frequencies
	rangeBits  = 48
	leastRange = 1 << (rangeBits - symbolBits)
)

// CostPerBit is the unit of a record's cost. Symbols that cost c in all are
// coded in at most c/(8*CostPerBit) bytes, rounded up.
const CostPerBit = 256

// A Symbol is a share of the coder's range, in 65536ths.
type Symbol struct{ start, size uint16 }

// AppendBits appends the symbols for the n lowest bits of v, and returns their cost. N is at most 32.
func AppendBits(dst []Symbol, v uint32, n uint) (symbols []Symbol, cost int) {
	for n > 0 {
		part := min(n, symbolBits)
		dst = append(dst, Symbol{uint16(v << (symbolBits - part)), 1 << (symbolBits - part)})
		v >>= part
		n -= part
		cost += int(part)*CostPerBit + 1
	}
	return dst, cost
}

// An Encoder appends range-coded symbols to a buffer.
type Encoder struct {
	buf       []byte
	first     int // bytes that the buffer came with
	low, span uint64
}

// NewEncoder returns an encoder that appends to buf.
func NewEncoder(buf []byte) Encoder { return Encoder{buf: buf, first: len(buf), span: 1 << rangeBits} }

// Put codes symbols.
func (e *Encoder) Put(symbols []Symbol) {
	low, span := e.low, e.span
	for _, s := range symbols {
		unit := span >> symbolBits
		low += unit * uint64(s.start)
		span = unit * uint64(s.size)
		if span < leastRange {
			low = e.shift(low)
			span <<= symbolBits
		}
	}
	e.low, e.span = low, span
}

// shift moves the top 16 bits of low to the buffer, after carrying any overflow into it.
func (e *Encoder) shift(low uint64) uint64 {
	if low>>rangeBits != 0 {
		for i := len(e.buf) - 1; ; i-- {
			e.buf[i]++
			if e.buf[i] != 0 {
				break
			}
		}
	}
	e.buf = binary.BigEndian.AppendUint16(e.buf, uint16(low/leastRange))
	return low % leastRange << symbolBits
}

// Finish returns the buffer with the shortest ending that decodes if zeros follow it.
func (e *Encoder) Finish() []byte {
	step := uint64(1) << rangeBits
	for roundUp(e.low, step)-e.low >= e.span {
		step >>= 8
	}
	e.shift(roundUp(e.low, step))
	end := len(e.buf)
	for end > e.first && e.buf[end-1] == 0 {
		end--
	}
	return e.buf[:end]
}

func roundUp(v, step uint64) uint64 { return (v + step - 1) / step * step }

// A Decoder reads what an Encoder wrote. Past the end it reads zeros.
type Decoder struct {
	rest       []byte
	code, span uint64 // code is under span
	broken     bool
}

// NewDecoder returns a decoder of all of buf.
func NewDecoder(buf []byte) Decoder {
	d := Decoder{rest: buf, span: 1 << rangeBits}
	for range rangeBits / symbolBits {
		d.shift()
	}
	return d
}

// Broken reports whether the decoder met bytes that no encoder writes. Most damage does not show here.
func (d *Decoder) Broken() bool { return d.broken }

// Bits reads what [AppendBits] wrote.
func (d *Decoder) Bits(n uint) (v uint32) {
	for done := uint(0); done < n; done += symbolBits {
		spare := symbolBits - min(n-done, symbolBits)
		part := d.peek() >> spare
		d.take(part<<spare, 1<<spare)
		v |= part << done
	}
	return v
}

// peek returns a point within the next symbol's share.
func (d *Decoder) peek() uint32 {
	point := d.code / (d.span >> symbolBits)
	if point >= total {
		d.code = 0
		d.broken = true
		return 0
	}
	return uint32(point)
}

func (d *Decoder) take(start, size uint32) {
	unit := d.span >> symbolBits
	d.code -= unit * uint64(start)
	d.span = unit * uint64(size)
	if d.span < leastRange {
		d.span <<= symbolBits
		d.shift()
	}
}

func (d *Decoder) shift() {
	d.code <<= symbolBits
	switch len(d.rest) {
	case 0:
	case 1:
		d.code |= uint64(d.rest[0]) << 8
		d.rest = nil
	default:
		d.code |= uint64(binary.BigEndian.Uint16(d.rest))
		d.rest = d.rest[2:]
	}
}
