package predictor

import (
	"time"

	"github.com/mlreckon/mlreckon/predictor/wire"
)

// Times in microseconds.
const (
	firstTimeout   = 1_000_000  // until a packet counts as lost, before any round trip is known
	longestBackoff = 2_000_000  // between repairs to a peer that has been silent for longer than this
	ackPatience    = 10_000_000 // after which an ack comes too late to be of use
)

// flight tracks the packets that a peer has not acknowledged.
type flight struct {
	packets fifo[packet] // the last is lastSeq
	records fifo[record]
	lastSeq int64
	checked int64 // packets up to this one are acknowledged or repaired
	written int64 // records ever, so that a packet can find its own

	greeted   bool  // some packet was acknowledged, so the receiver has the format
	heard     int64 // when the newest such packet was sent
	waiting   bool  // a packet was sent since the last ack
	waitsFrom int64 // when the first was

	measured       bool
	rtt, deviation int64
	reported       int64 // the delay last put in a packet
}

type packet struct {
	sent, firstRecord int64
	records           int32
	acked             bool
}

type record struct {
	slot           int32
	version, sends uint32
}

func (f *flight) sent(now int64, records int, delay int64) {
	f.packets.push(packet{sent: now, firstRecord: f.written, records: int32(records)})
	f.written += int64(records)
	f.lastSeq++
	if !f.waiting {
		f.waiting, f.waitsFrom = true, now
	}
	if delay >= 0 {
		f.reported = delay
	}
}

// packet returns packet seq, or nil if it was never sent or is forgotten.
func (f *flight) packet(seq int64) *packet {
	packets := f.packets.all()
	if i := int64(len(packets)) - 1 - (f.lastSeq - seq); i >= 0 && seq <= f.lastSeq {
		return &packets[i]
	}
	return nil
}

func (f *flight) recordsOf(p *packet) []record {
	return f.records.all()[p.firstRecord-f.packets.all()[0].firstRecord:][:p.records]
}

// unwrap returns the latest packet sent with this number.
func (f *flight) unwrap(seq uint16) int64 { return f.lastSeq - int64(uint16(f.lastSeq)-seq) }

// measure smooths round trips as TCP does (RFC 6298).
func (f *flight) measure(rtt int64) {
	rtt = max(rtt, 0)
	if !f.measured {
		f.measured, f.rtt, f.deviation = true, rtt, rtt/4
		return
	}
	miss := rtt - f.rtt
	f.deviation += (max(miss, -miss) - f.deviation) / 4
	f.rtt += miss / 8
}

// timeout returns how long a packet may go unacknowledged before it counts as lost.
func (f *flight) timeout(now int64, tick time.Duration) int64 {
	timeout := int64(firstTimeout)
	if f.measured {
		// A client may hold an ack until its next frame.
		timeout = f.rtt + max(4*f.deviation, f.rtt/8) + min(tick.Microseconds(), 50_000) + 20_000
	}
	if silence := now - f.waitsFrom; f.waiting && silence > longestBackoff {
		return max(timeout, min(silence/4, longestBackoff))
	}
	return timeout
}

// needsHello reports whether a packet sent now must carry the format and the whole time.
func (f *flight) needsHello(now int64) bool {
	return !f.greeted || now-f.heard > wire.MaxUnacknowledged
}

// delayToReport returns the one-way delay if the receiver needs telling, else -1.
// It is repeated now and then, in case the packet that had it was lost.
func (f *flight) delayToReport() int64 {
	delay := f.rtt / 2
	change := max(delay-f.reported, f.reported-delay)
	if change > 1000+delay/16 || delay > 0 && f.lastSeq%16 == 0 {
		return delay
	}
	return -1
}

// Ack takes in the bytes of [wire.Receiver.AppendAck], which arrived at now.
// Acks may be lost, repeated or out of order.
func (p *Peer) Ack(now time.Duration, ack []byte) error {
	a, err := wire.ParseAck(ack)
	if err != nil {
		return err
	}
	f := &p.flight
	newest := f.unwrap(a.Newest)
	for back := range a.Earlier(len(f.packets.all()) - 1 - int(f.lastSeq-newest)) {
		p.acknowledge(newest - int64(back))
	}
	p.Delivered(now-a.Held, a.Newest)
	return nil
}

// Delivered is [Peer.Ack] for a game with acks of its own: at now it learned
// that the packet with this [wire.Sequence] reached the receiver.
func (p *Peer) Delivered(now time.Duration, seq uint16) {
	if packet := p.acknowledge(p.flight.unwrap(seq)); packet != nil {
		p.flight.measure(now.Microseconds() - packet.sent)
	}
}

// acknowledge returns packet seq if this is the first news of its arrival.
func (p *Peer) acknowledge(seq int64) *packet {
	f := &p.flight
	packet := f.packet(seq)
	if packet == nil || packet.acked {
		return nil
	}
	if !f.greeted || packet.sent > f.heard {
		f.heard = packet.sent
	}
	packet.acked, f.greeted, f.waiting = true, true, false
	for _, r := range f.recordsOf(packet) {
		switch l := &p.links[r.slot]; {
		case l.firstSeq == 0 || seq < l.firstSeq: // about the slot's last avatar
		case r.version == 0:
			p.vacate(r.slot)
		case seq > l.ackedSeq:
			l.ackedSeq, l.ackedVersion, l.ackedSends = seq, r.version, r.sends
		}
	}
	return packet
}

// repair queues again each slot whose latest news was in a packet that is
// overdue, and forgets the packets that are done with.
func (p *Peer) repair() {
	f, now := &p.flight, p.sender.now
	timeout := f.timeout(now, p.sender.cfg.Tick)
	for ; f.checked < f.lastSeq; f.checked++ {
		packet := f.packet(f.checked + 1)
		if packet.acked {
			continue
		}
		if now-packet.sent <= timeout {
			break
		}
		for _, r := range f.recordsOf(packet) {
			switch l := &p.links[r.slot]; {
			case l.lastSeq != f.checked+1:
			case p.avatars[r.slot] == leaving && now-l.left > p.sender.cfg.timeout().Microseconds():
				p.vacate(r.slot) // the receiver has dropped it by itself
			default:
				p.enqueue(r.slot, now, farOff)
			}
		}
	}
	for _, oldest := range f.packets.all()[:len(f.packets.all())-int(f.lastSeq-f.checked)] {
		if !oldest.acked && now-oldest.sent <= ackPatience {
			break
		}
		f.packets.pop(1)
		f.records.pop(int(oldest.records))
	}
}
