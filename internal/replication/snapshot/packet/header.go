package packet

import (
	"math"
	"time"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
)

// Limits of what a packet builds on.
const (
	// MaxAge is the oldest tick that a header may list. The rest of the window lets a receiver decode a packet that comes late.
	MaxAge = 48
	// MaxBaseRuns and MaxReach bound the runs of a header, and the packets that they pass.
	MaxBaseRuns = 1024
	MaxReach    = 1 << 15
)

// SavingUnit is the value of [Header.OverDelta] that stands for 1.
const SavingUnit = 128

// A BaseRun skips some packets, then names some as bases. The runs of a header go back from the packet before its own.
type BaseRun struct{ Skipped, Used int }

// A Header starts a body. It gives most things as they differ from those of its reference, which is its newest base.
type Header struct {
	Bases []BaseRun
	Stamp

	Delay     time.Duration // one way, as the sender measures it; negative if left out
	OverDelta uint8         // the recent size of snapshots over that in delta's codes; 0 if left out
	HasDigest bool
	Digest    uint8 // see [Digest]
}

// A Stamp is what a packet hands on to those that have it as their reference.
type Stamp struct {
	Tick  uint32
	Time  time.Duration
	Model uint32 // the hash of the model that the body may use; 0 for none
	// LastID is that of the last entity which was sent whole: in this packet, or else as its reference has it, or else 0.
	// The header does not give it, so it is final only once the packet's changes have been passed.
	LastID uint64
}

// Orders of the header's numbers.
const (
	runOrder    = 2
	nearOrder   = 1
	jitterOrder = 10
	tickOrder   = 8
	timeOrder   = 16
)

// The forms of the bases, and of the time. Each is written as so many zeros and then a one, which the last form lacks.
const (
	lastPackets = iota // the schema's depth of them
	afterSkipped
	listedRuns
)

const (
	onTime = iota
	jittered
	nearlyOnTime // as rounding to microseconds leaves it
	unusual      // the tick and the extras come first
)

const mostNearly = 16 // zigzagged microseconds

func writeForm(w *bitio.Writer, form, last uint) {
	w.Bits(0, form)
	if form < last {
		w.Bool(true)
	}
}

func readForm(r *bitio.Reader, last uint) (form uint) {
	for form < last && !r.Bool() {
		form++
	}
	return form
}

// Write writes the header. The reference is ignored if there are no bases.
func (h *Header) Write(w *bitio.Writer, s *Schema, ref Stamp) {
	h.writeBases(w, s)
	if len(h.Bases) == 0 {
		w.Number(uint64(h.Tick), tickOrder)
		w.Number(bitio.Zigzag(h.Time.Microseconds()), timeOrder)
		h.writeExtras(w, 0)
		return
	}
	ticks := h.Tick - ref.Tick
	regular := ticks == h.usualTicks()
	if !regular || h.Delay >= 0 || h.OverDelta > 0 || h.HasDigest || h.Model != ref.Model {
		writeForm(w, unusual, unusual)
		if regular {
			w.Number(0, 0)
		} else {
			w.Number(uint64(ticks), 0)
		}
		h.writeExtras(w, ref.Model)
	}
	switch off := bitio.Zigzag((h.Time - ref.Time - s.Ticks(ticks)).Microseconds()); {
	case off == 0:
		writeForm(w, onTime, unusual)
	case off <= mostNearly:
		writeForm(w, nearlyOnTime, unusual)
		w.Number(off-1, nearOrder)
	default:
		writeForm(w, jittered, unusual)
		w.Number(off, jitterOrder)
	}
}

// usualTicks is the ticks since the reference, if each has one packet.
func (h *Header) usualTicks() uint32 { return uint32(h.Bases[0].Skipped + 1) }

func (h *Header) writeBases(w *bitio.Writer, s *Schema) {
	switch {
	case len(h.Bases) != 1 || h.Bases[0].Used != s.Depth:
		writeForm(w, listedRuns, listedRuns)
		w.Number(uint64(len(h.Bases)), 0)
		for _, run := range h.Bases {
			w.Number(uint64(run.Skipped), runOrder)
			w.Number(uint64(run.Used-1), runOrder)
		}
	case h.Bases[0].Skipped == 0:
		writeForm(w, lastPackets, listedRuns)
	default:
		writeForm(w, afterSkipped, listedRuns)
		w.Number(uint64(h.Bases[0].Skipped-1), runOrder)
	}
}

func (h *Header) writeExtras(w *bitio.Writer, model uint32) {
	optional := func(present bool, v uint64, n uint) {
		w.Bool(present)
		if present {
			w.Bits(v, n)
		}
	}
	optional(h.Delay >= 0, uint64(min(h.Delay/connection.DelayUnit, math.MaxUint16)), 16)
	optional(h.OverDelta > 0, uint64(h.OverDelta), 8)
	optional(h.Model != model, uint64(h.Model), 32)
	optional(h.HasDigest, uint64(h.Digest), 8)
}

// ReadBases reads the start of a header, from which the reference can be found.
func (h *Header) ReadBases(r *bitio.Reader, s *Schema) {
	*h = Header{Bases: h.Bases[:0], Delay: -1}
	switch readForm(r, listedRuns) {
	case lastPackets:
		h.Bases = append(h.Bases, BaseRun{0, s.Depth})
	case afterSkipped:
		h.Bases = append(h.Bases, BaseRun{1 + int(r.Bounded(runOrder, MaxReach)), s.Depth})
	default:
		reach := 0
		for range r.Bounded(0, MaxBaseRuns) {
			run := BaseRun{int(r.Bounded(runOrder, MaxReach)), 1 + int(r.Bounded(runOrder, MaxReach))}
			h.Bases = append(h.Bases, run)
			reach += run.Skipped + run.Used
		}
		if reach > MaxReach {
			r.Break()
		}
	}
}

// MaxTime bounds a packet's time, so that no sum of two overflows. It is 142 years.
const MaxTime = 1 << 52 * time.Microsecond

// ReadRest reads the rest of the header.
func (h *Header) ReadRest(r *bitio.Reader, s *Schema, ref Stamp) {
	const mostZigzagged = int64(2 * MaxTime / time.Microsecond)
	if len(h.Bases) == 0 {
		h.Tick = uint32(r.Bounded(tickOrder, math.MaxUint32))
		h.Time = zigzaggedTime(r.Bounded(timeOrder, mostZigzagged))
		h.readExtras(r)
		return
	}
	h.Model, h.LastID = ref.Model, ref.LastID
	ticks := h.usualTicks()
	form := readForm(r, unusual)
	if form == unusual {
		if given := r.Bounded(0, MaxAge); given > 0 {
			ticks = uint32(given)
		}
		h.readExtras(r)
		form = readForm(r, unusual)
	}
	var off int64
	switch form {
	case jittered:
		off = r.Bounded(jitterOrder, mostZigzagged)
	case nearlyOnTime:
		off = 1 + r.Bounded(nearOrder, mostNearly-1)
	}
	h.Tick = ref.Tick + ticks
	h.Time = ref.Time + s.Ticks(min(ticks, MaxAge)) + zigzaggedTime(off)
	if form == unusual || ticks > MaxAge || h.Time < ref.Time || h.Time > MaxTime {
		r.Break()
	}
}

func zigzaggedTime(v int64) time.Duration { return connection.Microseconds(bitio.Unzigzag(uint64(v))) }

func (h *Header) readExtras(r *bitio.Reader) {
	if r.Bool() {
		h.Delay = time.Duration(r.Bits(16)) * connection.DelayUnit
	}
	if r.Bool() {
		h.OverDelta = uint8(r.Bits(8))
	}
	if r.Bool() {
		h.Model = uint32(r.Bits(32))
	}
	h.HasDigest = r.Bool()
	if h.HasDigest {
		h.Digest = uint8(r.Bits(8))
	}
}
