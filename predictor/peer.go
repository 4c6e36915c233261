package predictor

import (
	"iter"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/interest"
)

// A Peer is the sender's side of one receiver: what it should see, what waits
// to be sent to it, and what it has acknowledged. It is for one goroutine at a time.
type Peer struct {
	stream stream // nil once it has left
	final  Stats
}

// A stream is one peer's share of a kind of replication.
type stream interface {
	AppendPacket(buf []byte, budget int) []byte
	Ack(now time.Duration, ack []byte) error
	Delivered(now time.Duration, number uint16)
	SetRoundTrip(time.Duration)
	SetReliable()
	Stats() Stats
	View() *interest.View
	CatchUp()
}

// Stats holds a peer's figures for a dashboard: the totals Packets, Updates,
// Payload and Bytes, and the present RoundTrip, Loss, Backlog and OverDelta.
type Stats = connection.Stats

// AppendPacket appends one packet of at most budget bytes, and at most the MTU,
// with the most urgent updates first. It appends nothing if nothing waits or
// fits, so after each tick call it until it does, or until the budget is spent.
// What is left waits for the next call. [wire.MinPacket] bytes always suffice.
func (p *Peer) AppendPacket(buf []byte, budget int) []byte {
	if p.stream == nil {
		return buf
	}
	return p.stream.AppendPacket(buf, budget)
}

// Ack takes in the bytes of [wire.Receiver.AppendAck], which arrived at now.
// Acks may be lost, repeated or out of order.
func (p *Peer) Ack(now time.Duration, ack []byte) error {
	if p.stream == nil {
		return nil
	}
	return p.stream.Ack(now, ack)
}

// Delivered is [Peer.Ack] for a game with acks of its own: at now it learned
// that the packet with this [wire.Sequence] reached the receiver. Up to a tick
// of the wait is taken to be the game's, and not the network's.
func (p *Peer) Delivered(now time.Duration, seq uint16) {
	if p.stream != nil {
		p.stream.Delivered(now, seq)
	}
}

// SetRoundTrip gives the round trip that the game's transport measures, in place
// of the peer's own estimate. It makes the receiver's clock exact with [Peer.Delivered].
func (p *Peer) SetRoundTrip(rtt time.Duration) {
	if p.stream != nil {
		p.stream.SetRoundTrip(rtt)
	}
}

// Follow limits the peer to the avatars within [Config.InterestRadius] of one
// avatar, its own, which it is not sent. The peer looks round five times a
// second, and keeps an avatar until it is a tenth further off than that. While
// its own avatar is removed, it looks from where that last was.
func (p *Peer) Follow(id uint64) error {
	if p.stream == nil {
		return nil
	}
	return p.stream.View().Follow(id)
}

// SetRelevant limits the peer to the avatars with these ids, by the next tick.
// An id may name an avatar that has not spawned yet.
func (p *Peer) SetRelevant(ids []uint64) {
	if p.stream != nil {
		p.stream.View().SetRelevant(ids)
	}
}

// Relevant yields the ids of the avatars that the peer is being sent.
func (p *Peer) Relevant() iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		if p.stream != nil {
			p.stream.CatchUp()
			p.stream.View().IDs()(yield)
		}
	}
}

// Stats returns the totals since the peer joined, and the state of its link.
func (p *Peer) Stats() Stats {
	if p.stream == nil {
		return p.final
	}
	return p.stream.Stats()
}

// Leave ends the peer and frees what it holds. It writes no more packets.
func (p *Peer) Leave() { *p = Peer{final: p.Stats()} }
