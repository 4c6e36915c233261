package sim

import (
	"fmt"
	"math"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/sim/link"
)

// A client is one receiver, its peer at the sender, and the link between them.
type client struct {
	net      *Network
	peer     *predictor.Peer
	receiver *wire.Receiver
	down, up *link.Link
	counted  predictor.Stats
	buf      []byte
}

func newClient(sender *predictor.Sender, net *Network, seed uint64) *client {
	return &client{
		net: net, peer: sender.Join(),
		receiver: wire.NewReceiver(wire.ReceiverOptions{Smoothing: net.Smoothing}),
		down:     link.New(net.Link, 2*seed), up: link.New(net.Link, 2*seed+1),
	}
}

// clock returns what the receiver's clock reads at a time on the sender's.
func (c *client) clock(now time.Duration) time.Duration {
	return now + c.net.ClockOffset.Truncate(time.Microsecond) + time.Duration(float64(now)*c.net.ClockDrift)
}

// send puts what waits for the peer on the link.
func (c *client) send(now time.Duration, counts *Counts) {
	budget := c.net.Budget
	if budget == 0 {
		budget = math.MaxInt
	}
	for {
		if c.buf = c.peer.AppendPacket(c.buf[:0], budget); len(c.buf) == 0 {
			break
		}
		budget -= len(c.buf)
		c.down.Send(now, c.buf)
	}
	stats := c.peer.Stats()
	packets := stats.Packets - c.counted.Packets
	counts.Packets += packets
	counts.Messages += stats.Updates - c.counted.Updates
	counts.Payload += stats.Payload - c.counted.Payload
	counts.Wire += stats.Bytes - c.counted.Bytes + packets*PacketOverhead
	c.counted = stats
}

// deliver hands over all that has arrived by now, in both directions. The
// receiver acknowledges the packets that arrive together with one ack.
func (c *client) deliver(now time.Duration, counts *Counts) error {
	for {
		packet, arrived, ok := c.down.Receive(now)
		if !ok {
			break
		}
		if err := c.receiver.Apply(c.clock(arrived), packet); err != nil {
			return fmt.Errorf("the receiver refused a packet: %w", err)
		}
		if next, more := c.down.Next(); !more || next > arrived {
			if c.buf = c.receiver.AppendAck(c.buf[:0], c.clock(arrived)); len(c.buf) > 0 {
				c.up.Send(arrived, c.buf)
				counts.Ack += int64(len(c.buf)) + PacketOverhead
			}
		}
	}
	for {
		ack, arrived, ok := c.up.Receive(now)
		if !ok {
			return nil
		}
		if err := c.peer.Ack(arrived, ack); err != nil {
			return fmt.Errorf("the sender refused an ack: %w", err)
		}
	}
}
