package connection

const (
	// SlotBits is the width of the highest slot.
	SlotBits = 19
	// MaxSlots is the most avatars that one receiver holds. The highest slot is never taken.
	MaxSlots = 1<<SlotBits - 1
)

// Empty is the avatar of a slot that has none.
const Empty = -1

// Slots gives each avatar that a peer sees a small number, which stands for it on the wire.
type Slots struct {
	// Avatars holds each slot's avatar, by the sender's index, or Empty.
	Avatars []int32
	free    []int32
}

// Take gives an avatar a slot, if one is left.
func (s *Slots) Take(avatar int32) (slot int32, ok bool) {
	switch n := len(s.free); {
	case n > 0:
		slot, s.free = s.free[n-1], s.free[:n-1]
		s.Avatars[slot] = avatar
	case len(s.Avatars) < MaxSlots:
		slot = int32(len(s.Avatars))
		s.Avatars = append(s.Avatars, avatar)
	default:
		return 0, false
	}
	return slot, true
}

// Release lets an empty slot be taken again, once the receiver knows that its avatar has gone.
func (s *Slots) Release(slot int32) { s.free = append(s.free, slot) }
