package receiver

import (
	"errors"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/replica"
)

// ErrNoModel is the error of a packet that is coded with a model which the receiver was said to hold, and lacks.
var ErrNoModel = errors.New("wire: packet needs a model that this receiver was never given")

// decode applies a body if it can. One that passed its checksum and makes no
// sense shows that an earlier one was damaged, so the receiver is then out of step.
func (r *Receiver) decode(now time.Duration, b *body) (outcome, error) {
	d, s := &r.decoder, r.streams.schema
	if s == nil {
		return waits, nil
	}
	if r.log.find(b.seq) != nil { // it was rebuilt before it came
		return applied, nil
	}
	result := r.readHeader(b)
	if result == waits || result == tooLate {
		return result, nil
	}
	err := connection.ErrMalformed
	if result == applied {
		err = d.decode(r, b)
	}
	if err != nil {
		r.outOfStep = true
		return failed, err
	}
	r.commit(now, b)
	return applied, nil
}

// readHeader reads a body's header, and finds the ticks of its bases. It gives applied if the rest can be decoded.
func (r *Receiver) readHeader(b *body) outcome {
	d, s, line := &r.decoder, r.streams.schema, &r.world.line
	h := &d.header
	d.bits = packet.NewBodyReader(b.bytes, b.lead)
	h.ReadBases(&d.bits, s)
	if d.bits.Broken() {
		return failed
	}
	if result := r.findBases(b); result != applied {
		return result
	}
	var ref packet.Stamp
	if len(d.bases) > 0 {
		ref = d.bases[0].Stamp
	}
	h.ReadRest(&d.bits, s, ref)
	if d.bits.Broken() || !d.markBases(b.seq) {
		return failed
	}
	d.ahead = int32(h.Tick - line.Tick)
	if line.Known == 0 || d.ahead > replica.Window {
		d.ahead = replica.Window
	}
	switch {
	case d.ahead <= -replica.Window, len(d.bases) > 0 && replica.OldestAge(d.listed)-int(d.ahead) >= replica.Window:
		return tooLate
	case !line.Fits(d.ahead, h.Time):
		return failed
	}
	return applied
}

// findBases looks up the packets that the header lists, newest first.
func (r *Receiver) findBases(b *body) outcome {
	d, seq := &r.decoder, b.seq
	d.bases = d.bases[:0]
	for _, run := range d.header.Bases {
		seq -= connection.Seq(run.Skipped)
		for range run.Used {
			seq--
			base := r.log.find(seq)
			if base == nil {
				b.blocked, b.needs = true, seq
				return waits
			}
			d.bases = append(d.bases, base)
		}
	}
	return applied
}

// commit stores the body that the decoder holds, and sets the clocks by it.
func (r *Receiver) commit(now time.Duration, b *body) {
	d, s, line := &r.decoder, r.streams.schema, &r.world.line
	h := &d.header
	timedOut := r.viewClock.started && now-r.heard > s.Timeout
	if d.ahead > 0 && r.viewClock.started && r.viewClock.time(now) > line.Time(0) && !line.Paused() {
		r.stalls++
	}
	r.world.store(d, b.seq, s.Stride, &r.events)
	if timedOut {
		r.world.stopLingering() // the rows that have just left the window too
	}
	r.log.add(logged{seq: b.seq, decoded: true, all: d.outline.All, Stamp: h.Stamp}, line.Tick)
	r.decoded.Add(b.seq)
	r.viewRuns = packet.PackRuns(&r.decoded, &r.scratch)
	r.heard = now
	if b.newest {
		r.idle = 0
	}
	if h.OverDelta > 0 {
		r.overDelta = h.OverDelta
	}
	if h.Delay >= 0 {
		r.senderClock.delay = h.Delay
	}
	if r.viewClock.started && (timedOut || d.ahead >= replica.Window) {
		r.viewClock.skipTo(now, line.Time(0)) // so that the world before the gap is not drawn again
	}
	r.setClocks(now, b)
	if r.options.Decoded != nil {
		r.options.Decoded(h.Time, d.rows(r))
	}
}

// setClocks takes in the time of the body that was just stored.
//
// Both clocks go by when packets arrived, and not by when they could be decoded. So the
// view delay covers the usual loss, and a repair that takes longer is bridged by extrapolation.
func (r *Receiver) setClocks(now time.Duration, b *body) {
	s, line, h := r.streams.schema, &r.world.line, &r.decoder.header
	if line.Paused() {
		r.senderClock.pause()
		r.viewClock.runTo(now, line.Time(0))
		return
	}
	if r.senderClock.stopped() || b.newest && r.decoder.ahead > 0 {
		if r.senderClock.observe(h.Time, b.arrived, s.Ticks(1)) {
			r.viewClock.waiting = true
		}
		if after := r.log.find(b.after); b.newest && after != nil && after.Time < h.Time && r.viewClock.started {
			r.viewClock.delay.observe(b.arrived, r.senderClock.arriving(b.arrived)-after.Time, s.Ticks(1))
		}
	}
	r.viewClock.steer(now, &r.senderClock, line.Time(0), s, &r.options)
}
