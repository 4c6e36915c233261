package bitio

import "math/bits"

// NumberLen returns how many bits [Writer.Number] writes.
func NumberLen(v uint64, order uint) int {
	quotient := v >> order
	if quotient < riceLimit {
		return int(quotient) + 1 + int(order)
	}
	width := bits.Len64(quotient-riceLimit+1) - 1
	return riceLimit + 2*width + 1 + int(order)
}
