package connection

import (
	"fmt"
	"time"
)

// A Host is what all the connections of one sender share.
type Host struct {
	Tick time.Duration // the usual time between ticks
	MTU  int

	Epoch, Now time.Duration // the times of the first tick and the last

	started bool
	repeats int // ticks at the same time as the last, in a row
	pauses  int // that have ended
	opened  int
}

// Advance starts a tick. A tick at the same time as the last is a pause.
func (h *Host) Advance(now time.Duration) error {
	now = now.Truncate(time.Microsecond)
	switch {
	case !h.started:
		h.started, h.Epoch = true, now
	case now < h.Now:
		return fmt.Errorf("time went back from %v to %v", h.Now, now)
	case now == h.Now:
		h.repeats++
	case h.repeats > 0:
		h.repeats = 0
		h.pauses++
	}
	h.Now = now
	return nil
}

// Paused reports whether this tick has the same time as the last.
func (h *Host) Paused() bool { return h.repeats > 0 }

// identify returns the ID and the first packet number of the nth connection.
// The numbers of successive connections lie far apart, so that an ack or a
// packet left over from one means nothing to the next. The epoch does the same
// for a sender that was started again.
func (h *Host) identify(n int) (id, first uint16) {
	const golden = 0x9e3779b97f4a7c15
	salt := uint16(uint64(h.Epoch.Microseconds()) * golden >> 48)
	return salt + uint16(n), 1 + salt + uint16(uint64(n)*golden>>48)
}
