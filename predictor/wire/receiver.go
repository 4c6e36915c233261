package wire

import (
	"errors"
	"iter"
	"math"
	"time"
)

// Errors of [Receiver.Apply], beside [ErrMalformed].
var (
	ErrNoFormat        = errors.New("wire: the packets that carry the format never reached this receiver")
	ErrOtherConnection = errors.New("wire: packet is from another connection; each needs a new Receiver")
)

// ReceiverOptions configures a [Receiver]. The zero value is a good default.
type ReceiverOptions struct {
	// Smoothing is how long a replica takes to blend from its old trajectory
	// to a new one. It hides corrections, at the price of error past the
	// sender's threshold. A teleport is never blended.
	Smoothing time.Duration
}

// A Pose is where an avatar is and where it looks.
type Pose struct {
	Pos    Vec
	Facing float64 // radians in [-π, π]; NaN unless the sender replicates facing
}

// A Receiver keeps a replica of each avatar that one sender tells it about.
//
// Every now is a reading of the client's own steady clock, from any origin.
// The receiver works out how that relates to the sender's.
//
// Apply and AppendAck must not run at the same time as any other method. The
// rest only read, and may run together. Nothing allocates once the most
// avatars ever held has stopped growing.
type Receiver struct {
	smoothing  int64
	format     Format
	offered    Format // by the packet in hand
	connection uint16
	started    bool
	newest     int64 // the newest packet's time
	clock      clock
	arrivals   arrivals

	slots   []*replica
	byID    map[uint64]*replica
	records []record
}

// NewReceiver returns a receiver for one connection.
func NewReceiver(opts ReceiverOptions) *Receiver {
	return &Receiver{smoothing: max(opts.Smoothing.Microseconds(), 0), byID: make(map[uint64]*replica)}
}

// Apply takes in a packet that arrived at now. Packets may be lost, repeated or
// out of order. A packet that gives an error changes nothing.
func (r *Receiver) Apply(now time.Duration, packet []byte) error {
	if len(packet) > MaxPacket {
		return ErrMalformed
	}
	local := now.Microseconds()
	d := decoder{bitReader: bitReader{buf: packet}, header: header{format: &r.offered}}
	h, err := &d.header, d.header.read(&d.bitReader)
	switch {
	case err != nil:
		return err
	case !r.started && !h.hello:
		return ErrNoFormat
	case r.started && h.hello && (r.offered != r.format || h.connection != r.connection):
		return ErrOtherConnection
	case !h.hello:
		h.format, h.time = &r.format, unwrap(h.time, r.newest, timeBits)
	}
	if r.records, err = d.records(r.records[:0]); err != nil {
		return err
	}

	seq, fresh := r.admit(h, local)
	if fresh {
		for i := range r.records {
			r.apply(&r.records[i], seq, h.time, r.clock.senderTime(local))
		}
	}
	return nil
}

// admit does a packet's bookkeeping, and reports whether it is still to be applied.
func (r *Receiver) admit(h *header, local int64) (seq int64, fresh bool) {
	if !r.started {
		before := int64(h.seq) - 1
		r.started, r.format, r.connection, r.newest = true, r.offered, h.connection, h.time
		r.arrivals = arrivals{newest: before, acked: [2]int64{before, before}}
	}
	newest := r.arrivals.newest
	seq = unwrap(int64(h.seq), newest, 16)
	// Time settles the order when the numbers are more than half a turn apart.
	if h.time > r.newest && seq <= newest {
		seq += 1 << 16
	}
	if h.time < r.newest && seq > newest || seq <= newest-ackWindow {
		return seq, false
	}
	if seq > newest {
		r.newest = h.time
		if h.hasDelay {
			r.clock.delay = h.delay
		}
		r.clock.observe(h.time, local)
	}
	fresh = !r.arrivals.has(seq)
	r.arrivals.add(seq, local)
	return seq, fresh
}

func (r *Receiver) apply(rec *record, seq, sent, now int64) {
	rep := r.slot(rec.slot)
	if rec.kind == removalRecord {
		if seq > rep.seq {
			rep.seq = seq
			r.hide(rep)
		}
		return
	}
	got := baseline{seq: seq, id: rec.id}
	if rec.kind == fullRecord {
		got.update = r.format.restore(nil, &rec.delta)
	} else if base := rep.baseline(seq, rec.back); base != nil {
		got.id, got.update = base.id, r.format.restore(&base.update, &rec.delta)
	} else {
		return
	}
	rep.remember(&got)
	if seq <= rep.seq {
		return
	}

	same := rep.id == got.id && r.live(rep, now)
	if same && r.smoothing > 0 && rep.warps == got.update.Warps {
		rep.startBlend(now, r.smoothing)
	} else {
		rep.blend.start, rep.blend.end = 0, 0
	}
	if rep.id != got.id {
		r.hide(rep)
	}
	rep.id, rep.seq, rep.heard, rep.warps = got.id, seq, sent, got.update.Warps
	rep.path = r.format.Trajectory(&got.update)
	if !rep.shown {
		r.show(rep)
	}
}

func (r *Receiver) slot(i int) *replica {
	if i >= len(r.slots) {
		r.slots = append(r.slots, make([]*replica, i+1-len(r.slots))...)
	}
	if r.slots[i] == nil {
		r.slots[i] = &replica{seq: math.MinInt64}
	}
	return r.slots[i]
}

// show gives rep its id, unless a newer slot has it: an avatar that leaves and
// returns is in two slots until the first removal arrives.
func (r *Receiver) show(rep *replica) {
	if other := r.byID[rep.id]; other != nil {
		if other.seq > rep.seq {
			return
		}
		other.shown = false
	}
	r.byID[rep.id], rep.shown = rep, true
}

func (r *Receiver) hide(rep *replica) {
	if rep.shown {
		delete(r.byID, rep.id)
		rep.shown = false
	}
}

func (r *Receiver) live(rep *replica, now int64) bool {
	return rep != nil && rep.shown && now-rep.heard <= int64(r.format.Timeout)*1000
}

// AppendAck appends the bytes to send back to the sender, or nothing if no
// packet has arrived since the last call. Call it at least once a frame.
func (r *Receiver) AppendAck(buf []byte, now time.Duration) []byte {
	if !r.arrivals.owed {
		return buf
	}
	return r.arrivals.appendAck(buf, now.Microseconds())
}

// At returns an avatar's pose at now, smoothed if the receiver smooths. It
// reports false for an avatar that is unknown, removed or timed out.
func (r *Receiver) At(id uint64, now time.Duration) (Pose, bool) {
	rep, t := r.byID[id], r.clock.senderTime(now.Microseconds())
	if !r.live(rep, t) {
		return Pose{}, false
	}
	return rep.display(t), true
}

// Exact is [Receiver.At] without smoothing: the pose that the error bound is about.
func (r *Receiver) Exact(id uint64, now time.Duration) (Pose, bool) {
	rep, t := r.byID[id], r.clock.senderTime(now.Microseconds())
	if !r.live(rep, t) {
		return Pose{}, false
	}
	return rep.exact(t), true
}

// All yields the id and pose of every avatar that [Receiver.At] knows at now.
func (r *Receiver) All(now time.Duration) iter.Seq2[uint64, Pose] {
	return func(yield func(uint64, Pose) bool) {
		t := r.clock.senderTime(now.Microseconds())
		for _, rep := range r.slots {
			if r.live(rep, t) && !yield(rep.id, rep.display(t)) {
				return
			}
		}
	}
}

// SenderTime returns the receiver's estimate of the sender's clock at now, less
// any look-ahead that the sender runs behind by. It needs a packet to mean anything.
func (r *Receiver) SenderTime(now time.Duration) time.Duration {
	return time.Duration(r.clock.senderTime(now.Microseconds())) * time.Microsecond
}
