// Package receiver is a client's end of snapshots. The TypeScript, C# and C receivers are its ports.
//
// A packet goes through these steps, each in a file of its own: its envelope is checked
// (receiver.go), its lanes are taken (streams.go), its body waits for its bases (waiting.go)
// and is decoded (decoder.go), and its rows are stored (slots.go) and set the clocks.
package receiver

import (
	"errors"
	"fmt"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/parity"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
)

// ErrNoBase is the error of a packet that builds on something which the receiver lacks or has wrong.
// The receiver then acknowledges nothing, until the sender notices and starts again.
var ErrNoBase = errors.New("wire: packet builds on a snapshot that this receiver lacks or has wrong")

// Options configures a [Receiver]. Times are whole microseconds, and 0 leaves a setting out.
type Options struct {
	ViewDelay, MaxViewDelay time.Duration
	// Decoded, if set, is called with each body's time and entities, by rising id. Ports are checked against it.
	Decoded func(time.Duration, []Row)
}

// A Receiver keeps the recent ticks of each entity that a connection tells it about.
type Receiver struct {
	options   Options
	conn      connection.Inbound
	unchecked bool // packets other than hellos have no checksum
	greeted   bool // the newest packet is a hello

	streams streams
	models  models
	events  events
	snapshots

	envelope packet.Envelope
	decoder  decoder
	ack      packet.Ack
}

// snapshots is all that a receiver forgets when its connection starts again.
type snapshots struct {
	parity  parity.Decoder
	waiting waitingRoom
	log     packetLog
	world   world

	decoded  connection.Recent
	viewRuns uint64 // of decoded

	senderClock senderClock
	viewClock   viewClock
	heard       time.Duration // when a body was last decoded
	stalls      int64
	overDelta   uint8

	// Packets that came late or to nothing since a newest one was last decoded, and when the first did.
	idle      int
	idleSince time.Duration
	outOfStep bool

	scratch [16]byte
}

// New returns a receiver for one connection.
func New(options Options) *Receiver { return &Receiver{options: options} }

// Started reports whether a hello has been accepted.
func (r *Receiver) Started() bool { return r.conn.Started() }

// Apply takes in a packet that arrived at now. One that gives an error changes nothing that is drawn.
func (r *Receiver) Apply(now time.Duration, bytes []byte) error {
	e := &r.envelope
	if !packet.IsHello(bytes) && !r.conn.Started() {
		return connection.ErrNoFormat
	}
	e.ID, e.Unchecked = r.conn.ID(), r.unchecked
	if err := e.Open(bytes); err != nil {
		return err
	}
	h := connection.Header{Number: e.Number, Hello: e.Hello, ID: e.ID}
	seq, standing, err := r.conn.Place(now, &h)
	switch {
	case err != nil:
		return err
	case r.outOfStep && !e.Hello:
		return ErrNoBase
	case r.outOfStep, standing == connection.First:
		seq, standing = connection.Seq(e.Number), connection.First
		r.restart()
	case standing == connection.Stale:
		r.noteIdle(now)
		return nil
	case standing == connection.Repeated:
		r.noteIdle(now)
		r.conn.Arrive(now, &h, seq, standing)
		return nil
	}
	if err := r.takeLanes(); err != nil {
		return err
	}
	b := body{seq: seq, bytes: e.Body, lead: e.Lead(), arrived: now, newest: standing <= connection.Newest, after: r.conn.Newest()}
	if taken, err := r.offer(now, &b); !taken {
		return err
	}
	if b.newest {
		r.greeted = e.Hello
	}
	r.conn.Arrive(now, &h, seq, standing)
	r.repair(now, seq)
	r.decodeWaiting(now)
	return nil
}

// restart makes ready for the hello in hand to start the connection, or to start it again.
func (r *Receiver) restart() {
	if !r.conn.Started() || r.conn.ID() != r.envelope.ID {
		r.streams = streams{}
	}
	r.unchecked = r.envelope.Unchecked
	for i := range r.world.slots {
		r.events.evict(&r.world.slots[i])
	}
	r.snapshots = snapshots{stalls: r.stalls}
}

// repair gives the packet in hand to the parity decoder, and queues the bodies that it rebuilds.
func (r *Receiver) repair(now time.Duration, seq connection.Seq) {
	e := &r.envelope
	var protected []byte
	if e.Protected {
		protected = e.Body
	}
	r.parity.Add(seq, e.Code, e.Parity, protected, func(lost connection.Seq, bytes []byte) {
		r.waiting.add(&body{seq: lost, bytes: bytes, arrived: now})
	})
}

// noteIdle counts a packet that came late or could not be decoded. If all are like that for
// far longer than a repair takes, the two ends disagree on what the receiver has.
func (r *Receiver) noteIdle(now time.Duration) {
	const enough = 8
	if r.idle == 0 {
		r.idleSince = now
	}
	r.idle++
	if r.idle >= enough && now-r.idleSince > r.patience() {
		r.outOfStep = true
	}
}

// patience returns how long a sender may need to notice that its chain has broken, and
// to start another, even if that breaks too. That takes some ticks and some round trips.
func (r *Receiver) patience() time.Duration {
	const (
		ticks             = 24
		shortest, longest = time.Second, 3 * time.Second
	)
	wait := shortest
	if s := r.streams.schema; s != nil {
		wait = min(max(s.Ticks(ticks), shortest), longest)
	}
	return wait + 2*r.senderClock.delay
}

// checkViewDelay refuses a fixed delay that is longer than the ticks which are kept.
func (r *Receiver) checkViewDelay(s *packet.Schema) error {
	if longest := s.Ticks(maxFixedDelayTicks); r.options.ViewDelay > longest+time.Millisecond {
		return fmt.Errorf("wire: the view delay of %v is over the limit of %d snapshots, which is %v for this sender",
			r.options.ViewDelay, maxFixedDelayTicks, longest)
	}
	return nil
}

// AppendAck appends an ack, if one is owed.
func (r *Receiver) AppendAck(buf []byte, now time.Duration) []byte {
	receipt, owed := r.conn.TakeReceipt(now)
	if !owed {
		return buf
	}
	r.models.announce(&r.ack, r.greeted)
	return r.ack.Append(buf, receipt)
}
