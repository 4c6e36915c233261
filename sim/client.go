package sim

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/mlreckon/mlreckon/internal/fifo"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/sim/link"
)

// frameRate is how many frames a second the clients draw.
const (
	frameRate   = 60
	framePeriod = time.Second / frameRate
)

// frameAt returns the time of the first frame at or after t, which is not negative.
func frameAt(t time.Duration) time.Duration {
	// Frames fall halfway between the sixtieths of a second, and so never on a usual tick.
	const halves = 2 * frameRate
	second := t.Truncate(time.Second)
	half := ((t-second)*halves + time.Second - 1) / time.Second
	oddHalf := half | 1
	return second + oddHalf*time.Second/halves
}

// framesIn returns the number of frames nearest to a span of time.
func framesIn(span time.Duration) int { return int(span.Seconds()*frameRate + 0.5) }

// A client is one receiver, its peer at the sender, and the link between them.
type client struct {
	*run
	peer     *predictor.Peer
	receiver *wire.Receiver
	down, up *link.Link
	counted  predictor.Stats
	arrived  connection.Recent // if there is only a sender, the packets that it has been told of
	owesAck  bool
	frame    time.Duration // the next one is not before this

	awaited   fifo.Queue[Shown] // the samples that the view time has yet to reach
	detectors map[uint64]*popDetector
	lastDrawn []*popDetector // in the last frame's order, which seldom changes, and so saves the look-ups
}

func (n *run) newClient(seed uint64) (*client, error) {
	net := &n.opts.Network
	c := &client{
		run: n, frame: n.now, detectors: make(map[uint64]*popDetector),
		receiver: wire.NewReceiver(wire.ReceiverOptions{Smoothing: net.Smoothing}),
	}
	cfg := net.Link
	cfg.Reliable = net.Reliable
	if net.Reliable {
		c.peer = n.sender.JoinReliable()
		c.peer.SetRoundTrip(2 * cfg.Latency)
	} else {
		c.peer = n.sender.Join()
	}
	c.down, c.up = link.New(cfg, 2*seed), link.New(cfg, 2*seed+1)
	if m := n.opts.Config.Model; m != nil && m.ClientFile() != nil && !net.StreamModel {
		id, err := c.receiver.AddModel(m.ClientFile())
		c.peer.SetClientModel(id)
		return c, err
	}
	return c, nil
}

// clock returns what the receiver's clock reads at a time on the sender's.
func (c *client) clock(now time.Duration) time.Duration {
	return now + c.opts.ClockOffset.Truncate(time.Microsecond) + time.Duration(float64(now)*c.opts.ClockDrift)
}

// send puts what waits for the peer on the link.
func (c *client) send() error {
	budget := cmp.Or(c.opts.Budget, math.MaxInt)
	for {
		c.buf = c.peer.AppendPacket(c.buf[:0], budget)
		if len(c.buf) == 0 {
			break
		}
		budget -= len(c.buf)
		if c.opts.Packet != nil && !c.ended {
			c.opts.Packet(c.now, c.buf)
		}
		if c.opts.SenderOnly {
			c.numbers = append(c.numbers, wire.Sequence(c.buf))
		} else {
			c.down.Send(c.now, c.buf)
		}
	}
	// No ack could arrive between the packets of one tick.
	for _, number := range c.numbers {
		if err := c.kind.acknowledge(c, number); err != nil {
			return err
		}
	}
	c.numbers = c.numbers[:0]
	if !c.ended {
		c.countSent()
	}
	return nil
}

// countSent counts what the peer has written since the last call.
func (c *client) countSent() {
	stats := c.peer.Stats()
	packets := stats.Packets - c.counted.Packets
	wireBytes := stats.Bytes - c.counted.Bytes + packets*PacketOverhead
	c.block.Packets += packets
	c.block.Messages += stats.Updates - c.counted.Updates
	c.block.Payload += stats.Payload - c.counted.Payload
	c.block.Wire += wireBytes
	if minute := int(c.played / 60); minute < mostMinutes {
		c.summary.WireByMinute = addAt(c.summary.WireByMinute, minute, wireBytes)
	}
	c.counted = stats
}

// runUntil plays the frames before now, and hands over all that has arrived by
// then, in both directions. A client acknowledges on the frame after a packet arrives.
func (c *client) runUntil(now time.Duration) error {
	for {
		first := c.nextFrame()
		if first >= now {
			break
		}
		frame := c.lastLinearFrame(first, now)
		if err := c.receive(frame); err != nil {
			return err
		}
		c.frame = frame + time.Millisecond
		c.buf = c.receiver.AppendAck(c.buf[:0], c.clock(frame))
		if len(c.buf) > 0 && !c.opts.Reliable {
			c.up.Send(frame, c.buf)
			c.block.Ack += int64(len(c.buf)) + PacketOverhead
		}
		c.owesAck = false
		c.kind.draw(c, frame, 1+framesIn(frame-first))
	}
	for {
		ack, arrived, ok := c.up.Receive(now)
		if !ok {
			return c.receive(now)
		}
		if err := c.peer.Ack(arrived, ack); err != nil {
			return fmt.Errorf("the sender refused an ack: %w", err)
		}
	}
}

// nextFrame returns the next frame on which the client has something to do.
func (c *client) nextFrame() time.Duration {
	drawing := c.opts.Speed > 0 && c.frame < c.observed+c.kind.linger()
	if drawing || c.owesAck || c.awaited.Len() > 0 {
		return frameAt(c.frame)
	}
	if arrival, ok := c.down.Next(); ok {
		return frameAt(max(arrival, c.frame))
	}
	return math.MaxInt64
}

// lastLinearFrame returns the frame that can stand for all from first on: the last before a
// packet arrives or the sender ticks at now. At slow ticks this saves most of the drawing.
func (c *client) lastLinearFrame(first, now time.Duration) time.Duration {
	justTicked := first-c.now <= framePeriod // the truth may have turned
	if justTicked || c.owesAck || !c.kind.linear(&c.opts) {
		return first
	}
	change := min(now, c.observed+c.kind.linger())
	if arrival, ok := c.down.Next(); ok {
		change = min(change, arrival)
	}
	if change-first <= framePeriod {
		return first
	}
	return frameAt(change - framePeriod - 1)
}

func (c *client) receive(now time.Duration) error {
	for {
		packet, arrived, ok := c.down.Receive(now)
		if !ok {
			return nil
		}
		if err := c.receiver.Apply(c.clock(arrived), packet); err != nil {
			return fmt.Errorf("the receiver refused a packet: %w", err)
		}
		if c.opts.Received != nil {
			c.opts.Received(arrived, packet)
		}
		c.owesAck = true
		c.frame = max(c.frame, arrived)
	}
}
