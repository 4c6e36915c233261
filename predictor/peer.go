package predictor

import (
	"errors"
	"iter"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/interest"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

// Limits of messages, in bytes.
const (
	MaxMessage = packet.MaxMessage
	// MaxBacklog bounds those that one peer has not yet acknowledged. Each counts as up to 13 bytes longer than it is.
	MaxBacklog = snapshot.MaxBacklog
)

// ErrBacklog is the error of a message that would take a peer past [MaxBacklog]. That message is not sent.
var ErrBacklog = snapshot.ErrBacklog

// A Peer is the sender's side of one receiver: what it should see, what waits
// to be sent to it, and what it has acknowledged. It is for one goroutine at a time.
type Peer struct{ stream stream }

// A stream is one peer's share of a kind of replication.
type stream interface {
	AppendPacket(buf []byte, budget int) []byte
	Ack(now time.Duration, ack []byte) error
	Delivered(now time.Duration, number uint16)
	SetRoundTrip(time.Duration)
	SetReliable()
	SetClientModel(hash uint32)
	View() *interest.View
	CatchUp()
	Own(ids []uint64) error
	Send(message []byte) error
	Rewind(v wire.View, id uint64, e *wire.Entity) bool
	Stats() Stats
	Leave()
}

// Stats holds a peer's figures for a dashboard. Its members are:
//
//	Packets         int64          since the peer joined, as are the next five
//	Updates         int64          one for each avatar in each packet
//	Payload         int64          bytes of updates, removals, parity and messages
//	Bytes           int64          Payload, the packets' headers, and any schema or model
//	ModelBytes      int64          the part of Bytes that models have taken
//	MissedMessages  int64          broadcasts that found its backlog full
//	RoundTrip       time.Duration
//	Loss            float64        the share of the last few seconds' packets that were not acknowledged in time
//	Backlog         int            avatars that wait to be sent
//	OverDelta       float64        the recent size of snapshots over that in delta's codes; 0 for threshold updates
type Stats = connection.Stats

// AppendPacket appends one packet of at most budget bytes, and at most the MTU.
// It appends nothing if nothing waits or fits, so after each tick call it until
// it does, or until the budget is spent. [wire.MinPacket] bytes always suffice.
//
// Owned entities go first. While the budget is too small for the rest, the most urgent
// go next: spawns, and those that are near and have strayed most. None waits for ever.
func (p *Peer) AppendPacket(buf []byte, budget int) []byte { return p.stream.AppendPacket(buf, budget) }

// Ack takes in the bytes of [wire.Receiver.AppendAck], which arrived at now, on the
// clock of [Sender.Tick]. Acks may be lost, repeated or out of order.
func (p *Peer) Ack(now time.Duration, ack []byte) error { return p.stream.Ack(now, ack) }

// Delivered is [Peer.Ack] for a game with acks of its own: at now it learned that
// the receiver took the packet with this [wire.Sequence] without an error. Up to a
// tick of the wait is taken to be the game's, and not the network's.
func (p *Peer) Delivered(now time.Duration, seq uint16) { p.stream.Delivered(now, seq) }

// SetRoundTrip gives the round trip that the game's transport measures, in place
// of the peer's own estimate. It makes the receiver's clock exact with [Peer.Delivered].
func (p *Peer) SetRoundTrip(rtt time.Duration) { p.stream.SetRoundTrip(rtt) }

// SetClientModel says that the receiver holds the entropy model with the ID that [wire.Receiver.AddModel]
// gave. Call it for each such model. Acks say so too, so only a peer without them needs this.
func (p *Peer) SetClientModel(id uint32) { p.stream.SetClientModel(id) }

// Follow limits the peer to the avatars within [Config.InterestRadius] of one avatar,
// which it is not sent unless it owns it. A spawn comes into view at once,
// and others within a fifth of a second. An avatar stays until it is a tenth further off
// than the radius. While the followed avatar is removed, the peer looks from where that last was.
func (p *Peer) Follow(id uint64) error { return p.stream.View().Follow(id) }

// SetRelevant limits the peer to the avatars with these ids, by the next tick.
// An id may name an avatar that has not spawned yet.
func (p *Peer) SetRelevant(ids []uint64) { p.stream.View().SetRelevant(ids) }

// Own says which entities are the peer's, in place of any earlier list, from the next tick on.
// It is always sent those, before any others, and with the fields that are for the owner only.
// An id may name an entity that has not spawned yet. It needs snapshots.
func (p *Peer) Own(ids ...uint64) error { return p.stream.Own(ids) }

// Relevant yields the ids of the avatars that the peer is being sent.
func (p *Peer) Relevant() iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		p.stream.CatchUp()
		p.stream.View().IDs()(yield)
	}
}

// Send queues a copy of a message, which goes with the next snapshot that the peer starts to write.
// Messages arrive once and in order. [wire.Receiver.Events] gives each when the view reaches that
// snapshot, or at once if it is late. It needs snapshots, and is refused past [MaxMessage] or [MaxBacklog].
func (p *Peer) Send(message []byte) error { return p.stream.Send(message) }

// Rewind sets e to an entity exactly as the peer's receiver drew it in a view,
// for lag compensation. It reports false if the receiver did not draw it, if the
// view is over 64 snapshots old, and for threshold updates.
func (p *Peer) Rewind(v wire.View, id uint64, e *wire.Entity) bool { return p.stream.Rewind(v, id, e) }

// Stats returns the totals since the peer joined, and the state of its link.
func (p *Peer) Stats() Stats { return p.stream.Stats() }

// Leave ends the peer and frees what it holds. It writes no more packets.
func (p *Peer) Leave() {
	p.stream.Leave()
	// The radius only lets Follow succeed.
	p.stream = &leftStream{stats: p.Stats(), view: interest.NewWorld(1, 0, nil).NewView(nil)}
}

var errLeft = errors.New("the peer has left")

// A leftStream is the [stream] of a peer that has left. Its view is of an empty world.
type leftStream struct {
	stats Stats
	view  interest.View
}

func (*leftStream) AppendPacket(buf []byte, _ int) []byte       { return buf }
func (*leftStream) Ack(time.Duration, []byte) error             { return nil }
func (*leftStream) Delivered(time.Duration, uint16)             {}
func (*leftStream) SetRoundTrip(time.Duration)                  {}
func (*leftStream) SetReliable()                                {}
func (*leftStream) SetClientModel(uint32)                       {}
func (s *leftStream) View() *interest.View                      { return &s.view }
func (*leftStream) CatchUp()                                    {}
func (*leftStream) Own([]uint64) error                          { return nil }
func (*leftStream) Send([]byte) error                           { return errLeft }
func (*leftStream) Rewind(wire.View, uint64, *wire.Entity) bool { return false }
func (s *leftStream) Stats() Stats                              { return s.stats }
func (*leftStream) Leave()                                      {}
