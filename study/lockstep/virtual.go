package lockstep

import (
	"context"
	"fmt"
	"time"
)

// A virtualPeer joins the server to a bot's downlink.
type virtualPeer struct {
	*bot
	clock   *time.Duration
	user    *User
	closed  bool
	dropped error
}

func (p *virtualPeer) Send(frame []byte) { p.down.Send(*p.clock, frame) }

func (p *virtualPeer) Close(reason error) {
	p.closed = true
	p.dropped = reason
}

// playVirtual plays one game, jumping the clock from each event to the next.
func playVirtual(ctx context.Context, rules Rules, bots []*bot) error {
	server, err := NewServer(rules)
	if err != nil {
		return err
	}
	var now time.Duration
	peers := make([]*virtualPeer, len(bots))
	for i, b := range bots {
		peers[i] = &virtualPeer{bot: b, clock: &now}
		peers[i].user = server.Connect(now, peers[i])
	}
	for now != never && ctx.Err() == nil {
		for i, p := range peers {
			if err := p.exchange(server); err != nil {
				return fmt.Errorf("client %d: %w", i+1, err)
			}
		}
		server.Advance(now)
		now = server.Next()
		for _, p := range peers {
			if !p.done {
				now = min(now, p.next())
			}
		}
	}
	return ctx.Err()
}

func (p *virtualPeer) exchange(server *Server) error {
	if p.closed {
		return p.dropped
	}
	err := p.step(*p.clock, func(data []byte) error {
		server.Receive(*p.clock, p.user, data)
		return p.dropped
	})
	if p.done {
		server.Disconnect(*p.clock, p.user)
	}
	return err
}
