package field

// Window is the number of ticks that a [History] has room for.
const Window = 64

// A History is what both ends know of one entity's past.
type History struct {
	// Ring holds the numbers of tick t at Ring[(t%Window)*Stride:][:Width].
	Ring   []int32
	Stride int
	// Tick is the tick being coded.
	Tick uint32
	// Known has bit i set if tick Tick-1-i is acknowledged. No other row may be read.
	// It is never 0, and only its low 48 bits are used.
	Known uint64
}

// Row returns the numbers of the tick that is age ticks before the one being coded.
func (h *History) Row(age, width int) []int32 {
	at := int((h.Tick-uint32(age))%Window) * h.Stride
	return h.Ring[at : at+width]
}
