package entropy

import (
	"errors"
	"math/bits"
)

// The symbols of a number's table. Misses follow in order of size, 0 and -1 first.
const (
	Unchanged = 0 // the number did not change, whatever the guess
	Escape    = 1 // the miss follows in 32 bits
	FirstMiss = 2
	// MaxSymbols is enough for every miss.
	MaxSymbols = FirstMiss + 2*120
)

// The symbols of an [OpStill] table.
const (
	Moved = 0
	Still = 1
)

// MissSymbol returns the symbol for a miss, and the n further bits that make it exact.
// Misses from -8 to 7 have symbols of their own. Beyond them each sign has four to an octave.
func MissSymbol(miss int32) (symbol int, extra uint32, n uint) {
	size := uint32(miss ^ negativeMask(miss)) // -miss-1 if it is negative
	sign := uint32(miss) >> 31
	n = uint(bits.Len32(size|7)) - 3
	return int(FirstMiss + 2*(4*uint32(n)+size>>n) + sign), size & (1<<n - 1), n
}

// readMiss reads the rest of a miss whose symbol has been read.
func readMiss(d *Decoder, symbol int) int32 {
	size := uint32(symbol-FirstMiss) >> 1
	if size >= 8 {
		n := uint(size>>2 - 1)
		size = (4|size&3)<<n | d.Bits(n)
	}
	negative := -int32(symbol & 1) // all ones for an odd symbol
	return int32(size) ^ negative
}

// A Table gives the probability of each symbol as the square root of its frequency in 65536ths,
// which loses almost nothing in a byte. One entry is 0, and that symbol has what the others leave.
type Table []uint8

// A codingTable is a Table made ready for use.
type codingTable struct {
	// nearest holds the symbol at the start of each equal part of the range.
	nearest [total / partSize]uint8
	entries []tableEntry
}

const partSize = total / 64

type tableEntry struct {
	Symbol
	cost uint16
}

func newCodingTable(roots Table) (t codingTable, err error) {
	rest, zeros := total, 0
	for _, root := range roots {
		rest -= int(root) * int(root)
		if root == 0 {
			zeros++
		}
	}
	if zeros != 1 || rest < 1 || len(roots) < 2 || len(roots) > MaxSymbols {
		return t, errors.New("a table's frequencies do not add up")
	}
	t.entries = make([]tableEntry, len(roots))
	start := 0
	for symbol, root := range roots {
		size := int(root) * int(root)
		if root == 0 {
			size = rest
		}
		t.entries[symbol] = tableEntry{Symbol{uint16(start), uint16(size)}, costOf(uint32(size))}
		for part := (start + partSize - 1) / partSize; part*partSize < start+size; part++ {
			t.nearest[part] = uint8(symbol)
		}
		start += size
	}
	return t, nil
}

// costOf returns an upper bound on the cost of a symbol, with the under 2^-16 of its share that the coder drops.
func costOf(size uint32) uint16 {
	// Each squaring of the mantissa gives one more bit of its logarithm.
	log := bits.Len32(size) - 1
	mantissa := uint64(size) << (31 - log)
	mantissa -= mantissa >> symbolBits
	if mantissa < 1<<31 {
		mantissa <<= 1
		log--
	}
	for range bits.Len(CostPerBit - 1) {
		mantissa = mantissa * mantissa >> 31
		carry := mantissa >> 32
		mantissa >>= carry
		log = 2*log + int(carry)
	}
	return uint16(symbolBits*CostPerBit - log)
}

func (t *codingTable) read(d *Decoder) int {
	point := d.peek()
	for symbol := int(t.nearest[point/partSize%(total/partSize)]); ; symbol++ {
		if s := t.entries[symbol]; point-uint32(s.start) < uint32(s.size) {
			d.take(uint32(s.start), uint32(s.size))
			return symbol
		}
	}
}
