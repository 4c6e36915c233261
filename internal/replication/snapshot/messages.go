package snapshot

import (
	"errors"
	"fmt"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
)

// MaxBacklog is the most bytes of messages that wait for one peer's ack. Each counts a few bytes more than its size.
const MaxBacklog = 256 << 10

// ErrBacklog is the error of a message that would take a peer past [MaxBacklog].
var ErrBacklog = errors.New("the backlog of messages is full")

// An outbox holds the messages that wait for the next snapshot, whose time they take.
type outbox struct {
	messages []message
	data     []byte
	lastTime time.Duration // of the last message in the stream
	scratch  []byte
	refused  int64 // broadcasts
}

type message struct {
	size int
	// If the entity or the peer is in no snapshot yet, a broadcast goes only if the peer then sees it.
	conditional bool
	entity      uint64
}

func checkSize(data []byte) error {
	if len(data) > packet.MaxMessage {
		return fmt.Errorf("a message has at most %d bytes, not %d", packet.MaxMessage, len(data))
	}
	return nil
}

// Send queues a copy of a message.
func (p *Peer) Send(data []byte) error {
	if err := checkSize(data); err != nil {
		return err
	}
	return p.post(message{size: len(data)}, data)
}

func (p *Peer) post(m message, data []byte) error {
	o := &p.lanes.outbox
	backlog := p.lanes.streams[packet.MessageStream].Backlog() + len(o.data) + packet.MessageOverhead*(len(o.messages)+1)
	if backlog+len(data) > MaxBacklog {
		return ErrBacklog
	}
	o.messages = append(o.messages, m)
	o.data = append(o.data, data...)
	return nil
}

// Broadcast queues a message for each peer that sees an entity. A peer whose backlog is full goes without, which is reported.
func (s *Sender) Broadcast(id uint64, data []byte) error {
	if err := checkSize(data); err != nil {
		return err
	}
	e := s.byID[id]
	known := e != nil && (e.placed || !e.alive && s.line.Tick-e.tick <= 1)
	full := 0
	for _, p := range s.peers {
		p.CatchUp()
		conditional := !known || p.phase == joined
		if !conditional && !p.sees(id) {
			continue
		}
		if p.post(message{len(data), conditional, id}, data) != nil {
			p.lanes.outbox.refused++
			full++
		}
	}
	if full > 0 {
		return fmt.Errorf("%w for %d of the peers; the others are sent the message", ErrBacklog, full)
	}
	return nil
}

// sees reports whether an entity is in the peer's view, or was until the newest snapshot removed it.
func (p *Peer) sees(id uint64) bool {
	index, ok := p.slots.byID[id]
	if !ok {
		return false
	}
	s := p.slots.all[index]
	s.moveTo(p.tick)
	const lastTwoTicks = 3
	return s.inView || !s.entity.placed && s.present&lastTwoTicks != 0
}

// releaseMessages moves the outbox to the stream, with the time of the newest snapshot.
func (p *Peer) releaseMessages() {
	o, now := &p.lanes.outbox, p.sender.line.Time(0)
	data := o.data
	for _, m := range o.messages {
		if !m.conditional || p.sees(m.entity) {
			o.scratch = packet.AppendMessage(o.scratch[:0], now-o.lastTime, data[:m.size])
			o.lastTime = now
			p.lanes.streams[packet.MessageStream].Write(o.scratch)
		}
		data = data[m.size:]
	}
	o.messages, o.data = o.messages[:0], o.data[:0]
}
