package packet

// A Digest sums up what a body decodes to. A short checksum lets one damaged packet
// in 65,536 through, and later packets build on it. The next digest shows that.
type Digest uint32

const golden = 0x9e3779b1

func scramble(v uint32) uint32 {
	v *= golden
	return v ^ v>>15
}

// Add takes in one entity of the packet. The order does not matter.
func (d *Digest) Add(id uint64, numbers []int32) {
	hash := scramble(uint32(id) ^ uint32(id>>32))
	for _, n := range numbers {
		hash = scramble(hash + uint32(n))
	}
	*d += Digest(hash)
}

// Byte returns what the header of a packet with this stamp carries.
func (d Digest) Byte(s Stamp) uint8 {
	return uint8(scramble(scramble(uint32(d)+s.Tick)+uint32(s.Time.Microseconds())) >> 24)
}
