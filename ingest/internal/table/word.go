package table

import (
	"encoding/binary"
	"math/bits"
)

// A word is eight bytes of text, the first in its lowest bits. Cells differ in length at
// random, so a loop over their bytes would mostly wait on mispredicted branches.
type word uint64

const (
	everyByte word = 0x0101010101010101 // multiplies a byte into all eight
	topBits        = 0x80 * everyByte
)

func loadWord(text []byte) word { return word(binary.LittleEndian.Uint64(text)) }

// xor turns each b into 0. With '0', it turns digits into their values.
func (w word) xor(b byte) word { return w ^ everyByte*word(b) }

// zeros marks the first zero byte with its top bit. Later bytes may be marked falsely.
func (w word) zeros() word { return (w - everyByte) &^ w & topBits }

// overNine marks each byte over 9 with its top bit.
func (w word) overNine() word { return (w | (w + (0x80-10)*everyByte)) & topBits }

// firstMark returns the index of the first marked byte.
func (w word) firstMark() int { return bits.TrailingZeros64(uint64(w)) / 8 & 7 }

func (w word) hasOneMark() bool { return w&(w-1) == 0 }

func (w word) byteAt(i int) byte { return byte(w >> (8 * i & 63)) }

// keepFirst moves the first n bytes to the end, after zeros.
func (w word) keepFirst(n int) word { return w << ((64 - 8*n) & 63) }

// without removes byte i, and moves up those before it.
func (w word) without(i int) word {
	before := word(1)<<(8*i&63) - 1
	return w&(^before<<8) | w&before<<8
}

// decimal returns the number whose digits the bytes are. It joins them in pairs, then fours, then eights.
func (w word) decimal() uint64 {
	w = (w*10 + w>>8) & 0x00ff00ff00ff00ff
	w = (w*100 + w>>16) & 0x0000ffff0000ffff
	return uint64(uint32(w*10000 + w>>32))
}
