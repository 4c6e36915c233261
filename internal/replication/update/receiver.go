package update

import (
	"math"
	"time"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
)

// A Pose is where an avatar is and where it looks.
type Pose = struct {
	Pos    Vec
	Facing float64
}

// A Receiver keeps a replica of each avatar that a connection tells it about.
type Receiver struct {
	conn      *connection.Inbound
	smoothing time.Duration
	format    Format
	since     connection.Seq // earlier packets were in another format
	offered   Format         // by the packet that is being applied

	slots   []*replica
	byID    map[uint64]*replica
	records []parsedRecord
}

// NewReceiver returns a receiver that blends each correction over smoothing.
func NewReceiver(conn *connection.Inbound, smoothing time.Duration) *Receiver {
	return &Receiver{conn: conn, smoothing: smoothing, byID: make(map[uint64]*replica)}
}

// Apply takes in a packet that arrived at now. One that gives an error changes no replica.
func (r *Receiver) Apply(now time.Duration, packet []byte) error {
	d := decoder{Reader: bitio.NewReader(packet), header: header{format: &r.offered}}
	h := &d.header
	if err := h.read(&d.Reader); err != nil {
		return err
	}
	seq, standing, err := r.conn.Place(now, &h.Header)
	if !h.Hello {
		h.format = &r.format
	}
	changed := h.Hello && r.offered != r.format
	inOldFormat := standing > connection.Newest && (changed || seq < r.since)
	if err != nil || standing == connection.Stale || inOldFormat {
		return err
	}
	r.records, err = d.records(r.records[:0])
	if err != nil {
		return err
	}
	switch {
	case standing == connection.First:
		r.format = r.offered
		r.since = math.MinInt64
		r.slots = nil
		clear(r.byID)
	case changed: // the sender has a new model, or an earlier hello was damaged
		r.format = r.offered
		r.since = seq
	}

	// A packet that lacks a base is not acknowledged, so the sender soon sends those avatars in full.
	if !r.hasBases(seq) {
		return nil
	}
	if standing == connection.Newest && len(r.records) == 0 {
		r.conn.Pause(&h.Header)
	}
	r.conn.Accept(now, &h.Header, seq, standing)
	if standing != connection.Repeated {
		for i := range r.records {
			r.apply(&r.records[i], seq, h.Time, r.conn.SenderTime(now))
		}
	}
	return nil
}

// hasBases reports whether every record that would change a replica can be restored.
func (r *Receiver) hasBases(seq connection.Seq) bool {
	for i := range r.records {
		rec := &r.records[i]
		rec.base = nil
		if rec.kind == fullRecord || rec.kind == removalRecord {
			continue
		}
		rep := r.slot(rec.slot)
		rec.base = rep.base(seq, rec.back)
		if rec.base == nil && seq > rep.seq {
			return false
		}
	}
	return true
}

func (r *Receiver) apply(rec *parsedRecord, seq connection.Seq, sent, now time.Duration) {
	rep := r.slot(rec.slot)
	got := base{seq: seq, id: rec.id}
	switch {
	case rec.kind == fullRecord:
		got.update = r.format.restore(nil, &rec.delta)
	case rec.base != nil:
		got.id = rec.base.id
		got.update = r.format.restore(&rec.base.update, &rec.delta)
	default:
		if rec.kind == removalRecord && seq > rep.seq {
			rep.seq = seq
			r.hide(rep)
		}
		return
	}
	rep.remember(&got)
	if seq <= rep.seq {
		return
	}

	same := rep.id == got.id && r.live(rep, now)
	if same && r.smoothing > 0 && rep.teleports == got.update.Teleports {
		rep.startBlend(now, r.smoothing)
	} else {
		rep.blend.start, rep.blend.end = 0, 0
	}
	if rep.id != got.id {
		r.hide(rep)
	}
	rep.id = got.id
	rep.seq = seq
	rep.heard = sent
	rep.teleports = got.update.Teleports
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

// show lets rep be found by its id, unless a newer slot has that id. An avatar that
// leaves and returns is in two slots until the first removal arrives.
func (r *Receiver) show(rep *replica) {
	if other := r.byID[rep.id]; other != nil {
		if other.seq > rep.seq {
			return
		}
		other.shown = false
	}
	r.byID[rep.id] = rep
	rep.shown = true
}

func (r *Receiver) hide(rep *replica) {
	if rep.shown {
		delete(r.byID, rep.id)
		rep.shown = false
	}
}

func (r *Receiver) live(rep *replica, t time.Duration) bool {
	return rep != nil && rep.shown && t-rep.heard <= time.Duration(r.format.Timeout)*time.Millisecond
}

// At returns an avatar's pose at a time on the sender's clock.
func (r *Receiver) At(id uint64, t time.Duration, smooth bool) (Pose, bool) {
	switch rep := r.byID[id]; {
	case !r.live(rep, t):
		return Pose{}, false
	case smooth:
		return rep.display(t), true
	default:
		return rep.unsmoothed(t), true
	}
}

// Next returns the first avatar from a slot on, its smoothed pose at a time on the sender's clock, and the slot after it.
func (r *Receiver) Next(t time.Duration, slot int) (id uint64, pose Pose, next int, ok bool) {
	for ; slot < len(r.slots); slot++ {
		if rep := r.slots[slot]; r.live(rep, t) {
			return rep.id, rep.display(t), slot + 1, true
		}
	}
	return 0, Pose{}, slot, false
}
