package connection

import "math/bits"

// Window is how many packets behind the newest another may be and still count.
const Window = 1024

// Recent is a set of packets, of which it remembers the last [Window]. The zero value is empty.
type Recent struct {
	newest Seq
	words  [Window / 64]uint64
}

func (r *Recent) bit(seq Seq) (word *uint64, mask uint64) {
	i := uint64(seq) % Window
	return &r.words[i/64], 1 << (i % 64)
}

// Newest returns the highest packet in the set.
func (r *Recent) Newest() Seq { return r.newest }

// Has reports whether a packet is in the set, and within the window.
func (r *Recent) Has(seq Seq) bool {
	word, mask := r.bit(seq)
	return seq <= r.newest && seq > r.newest-Window && *word&mask != 0
}

// Add puts a packet in the set, unless it is behind the window.
func (r *Recent) Add(seq Seq) {
	if seq <= r.newest-Window {
		return
	}
	for skipped := max(r.newest+1, seq-Window); skipped < seq; skipped++ {
		word, mask := r.bit(skipped)
		*word &^= mask
	}
	r.newest = max(r.newest, seq)
	word, mask := r.bit(seq)
	*word |= mask
}

// before returns in bit i whether the packet i+1 before seq is in the set. It does not check the window.
func (r *Recent) before(seq Seq) uint64 {
	first := uint64(seq-64) % Window
	low, high := r.words[first/64], r.words[(first/64+1)%uint64(len(r.words))]
	return bits.Reverse64(low>>(first%64) | high<<(64-first%64))
}

// Run returns how many packets in a row, from one backwards, are all in the set or all out of it.
// It stops at most, and at the end of the window.
func (r *Recent) Run(from Seq, most int) int {
	var flip uint64
	if r.Has(from) {
		flip = ^flip
	}
	limit, n := min(int(from-r.newest)+Window, most), 0
	for n < limit {
		alike := bits.TrailingZeros64(r.before(from+1-Seq(n)) ^ flip)
		n += alike
		if alike < 64 {
			break
		}
	}
	return max(min(n, limit), 0)
}
