package delta

import (
	"math/bits"

	"github.com/mlreckon/mlreckon/internal/bitio"
)

// A bucket is a range of zigzagged numbers that share a prefix code.
type bucket struct {
	first         uint32
	code          uint8 // lowest bit first
	length, extra uint8 // bits of the code, and of the offset from first
}

const (
	longestCode = 6
	shortNumber = 256 // numbers under this are written from a table
)

var (
	buckets = makeBuckets()
	// byCode finds a bucket from the next bits of a stream.
	byCode = indexBuckets()
	// shortCodes holds each short number's bits above their count, which takes a byte.
	shortCodes = makeShortCodes()
)

// makeBuckets assigns canonical codes: counting up, and gaining zeros as they lengthen.
func makeBuckets() (all [16]bucket) {
	lengths := [...]uint8{2, 3, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 6, 6, 6, 6}
	extras := [...]uint8{0, 0, 1, 2, 3, 4, 6, 8, 10, 12, 15, 18, 21, 24, 27, 32}
	var first uint32
	var code uint8 // highest bit first, at the top of the byte
	for i := range all {
		all[i] = bucket{first, bits.Reverse8(code), lengths[i], extras[i]}
		first += 1 << extras[i]
		code += 1 << (8 - lengths[i])
	}
	return all
}

func indexBuckets() (index [1 << longestCode]bucket) {
	for _, b := range buckets {
		for next := int(b.code); next < len(index); next += 1 << b.length {
			index[next] = b
		}
	}
	return index
}

func makeShortCodes() (codes [shortNumber]uint32) {
	for z := range codes {
		code, length := encode(uint32(z))
		codes[z] = uint32(code)<<8 | uint32(length)
	}
	return codes
}

func encode(zigzagged uint32) (code uint64, length uint) {
	i := 0
	for i+1 < len(buckets) && zigzagged >= buckets[i+1].first {
		i++
	}
	b := buckets[i]
	return uint64(zigzagged-b.first)<<b.length | uint64(b.code), uint(b.length + b.extra)
}

func writeNumber(w *bitio.Writer, v int32) {
	if z := bitio.Zigzag(int64(v)); z < shortNumber {
		w.Bits(uint64(shortCodes[z]>>8), uint(shortCodes[z]&0xff))
	} else {
		w.Wide(encode(uint32(z)))
	}
}

func readNumber(r *bitio.Reader) int32 {
	next := r.Peek()
	b := byCode[next%(1<<longestCode)]
	r.Skip(uint(b.length + b.extra))
	return int32(bitio.Unzigzag(uint64(b.first + uint32(next>>b.length&(1<<b.extra-1)))))
}
