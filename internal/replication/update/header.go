package update

import (
	"math"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
)

// Version is the version of the packets that carry threshold updates.
const Version = 1

// The kinds of number whose Rice order each packet states.
const (
	posNumbers = iota
	velNumbers
	termNumbers
	numberKinds
)

type header struct {
	connection.Header
	slotBits uint
	orders   [numberKinds]uint
	format   *Format // where to read it to, or what to write
}

func (h *header) write(w *bitio.Writer) {
	w.Bits(uint64(h.Number), 16)
	w.Bits(Version, 3)
	w.Bool(h.Hello)
	w.Bool(h.Delay >= 0)
	w.Bits(uint64(h.slotBits), 5)
	for _, order := range h.orders {
		w.Bits(uint64(order), 3)
	}
	h.WriteTimes(w)
	if h.Hello {
		h.format.write(w)
	}
}

func (h *header) read(r *bitio.Reader) error {
	h.Number = uint16(r.Bits(16))
	r.Bits(3) // the version
	h.Hello = r.Bool()
	hasDelay := r.Bool()
	h.slotBits = uint(r.Bits(5))
	for i := range h.orders {
		h.orders[i] = uint(r.Bits(3))
	}
	h.ReadTimes(r, hasDelay)
	if h.Hello {
		*h.format = Format{}
		h.format.read(r)
	}
	switch {
	case r.Broken() || h.slotBits > connection.SlotBits:
		return connection.ErrMalformed
	case h.Hello:
		return h.format.Validate()
	}
	return nil
}

func (f *Format) write(w *bitio.Writer) {
	w.Wide(math.Float64bits(f.PosStep), 64)
	w.Float(f.VelStep)
	w.Bits(uint64(f.Tick), 32)
	w.Bits(uint64(f.Timeout), 32)
	w.Bits(uint64(f.Carry), 8)
	w.Bits(uint64(f.FacingBits), 9)
	w.Bool(f.Planar)
	w.Bits(uint64(f.termsSent()), uint(NumTerms))
	for _, step := range f.TermSteps {
		if step != 0 {
			w.Float(step)
		}
	}
	f.Shapes.write(w)
}

func (f *Format) read(r *bitio.Reader) {
	f.PosStep = math.Float64frombits(r.Bits(64))
	f.VelStep = r.Float()
	f.Tick = uint32(r.Bits(32))
	f.Timeout = uint32(r.Bits(32))
	f.Carry = uint8(r.Bits(8))
	f.FacingBits = uint8(r.Bits(9))
	f.Planar = r.Bool()
	present := r.Bits(uint(NumTerms))
	for term := range f.TermSteps {
		if present>>term&1 == 1 {
			f.TermSteps[term] = r.Float()
		}
	}
	f.Shapes.read(r)
}
