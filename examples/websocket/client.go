package main

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/mlreckon/mlreckon/predictor"
)

// maxBacklog is how many packets may be on their way to a client: a second's worth.
// A reliable peer's packets build on one another, so none may be dropped. A slower
// client is instead not given new ones, and skips those ticks.
const maxBacklog = 20

// A client is the server's side of one connection.
type client struct {
	conn  *websocket.Conn
	peer  *predictor.Peer
	queue chan []byte

	backlog atomic.Int32 // packets that are not known to have reached the client
	written atomic.Int32 // those of them that were written since the last ping
}

// queuePackets needs the server's lock.
func (c *client) queuePackets() {
	for c.backlog.Load() < maxBacklog {
		packet := c.peer.AppendPacket(nil, predictor.DefaultMTU)
		if len(packet) == 0 {
			return
		}
		c.backlog.Add(1)
		c.queue <- packet
	}
}

func (c *client) writePackets(ctx context.Context) {
	for {
		select {
		case packet := <-c.queue:
			if err := c.conn.Write(ctx, websocket.MessageBinary, packet); err != nil {
				return
			}
			c.written.Add(1)
		case <-ctx.Done():
			return
		}
	}
}

// confirmPackets shrinks the backlog. A write that returns proves nothing, since the
// kernel can buffer minutes of packets. But a pong shows that the client has received
// all that was written before the ping, and browsers send pongs by themselves.
func (c *client) confirmPackets(ctx context.Context) {
	for range time.Tick(4 * tick) {
		written := c.written.Swap(0)
		if err := c.conn.Ping(ctx); err != nil {
			return
		}
		c.backlog.Add(-written)
	}
}
