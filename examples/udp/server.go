package main

import (
	"context"
	"errors"
	"log"
	"net"
	"os"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

const (
	maxClients = 64
	tickBudget = 2 * predictor.DefaultMTU // bytes for one client on one tick
)

type server struct {
	conn    net.PacketConn
	start   time.Time
	sender  *predictor.Sender
	clients map[string]*client      // by address
	avatars []predictor.Observation // of the last tick
	buf     []byte
}

type client struct {
	addr  net.Addr
	peer  *predictor.Peer
	heard time.Time
}

// serve replicates the avatars that are in play, until ctx ends. One goroutine
// does everything, so the sender needs no lock.
func serve(ctx context.Context, conn net.PacketConn, cfg predictor.Config, inPlay game) error {
	sender, err := predictor.NewSender(cfg)
	if err != nil {
		return err
	}
	s := server{conn: conn, start: time.Now(), sender: sender, clients: map[string]*client{}, buf: make([]byte, wire.MaxPacket)}
	for ctx.Err() == nil {
		now := time.Since(s.start)
		s.tick(now, inPlay(now))
		for key, c := range s.clients {
			if time.Since(c.heard) > silence {
				log.Printf("%v left: %+v", c.addr, c.peer.Stats())
				c.peer.Leave()
				delete(s.clients, key)
			} else {
				s.send(c)
			}
		}
		if err := s.listenUntil(nextDeadline(s.start, cfg.Tick)); err != nil {
			return err
		}
	}
	return nil
}

// tick also removes the avatars that have left. A real game does that where it destroys them.
func (s *server) tick(now time.Duration, avatars []predictor.Observation) {
	for _, old := range s.avatars {
		if !slices.ContainsFunc(avatars, func(o predictor.Observation) bool { return o.ID == old.ID }) {
			s.sender.Remove(old.ID)
		}
	}
	s.avatars = avatars
	if err := s.sender.Tick(now, avatars); err != nil {
		log.Println(err) // a bad observation; the others went ahead
	}
}

func (s *server) send(c *client) {
	budget := tickBudget
	for {
		packet := c.peer.AppendPacket(s.buf[:0], budget)
		if len(packet) == 0 {
			return
		}
		budget -= len(packet)
		if _, err := s.conn.WriteTo(packet, c.addr); err != nil {
			log.Println(err) // the sender repairs it, as any lost packet
		}
	}
}

// listenUntil takes in datagrams as they arrive, so that round trips are measured well.
func (s *server) listenUntil(deadline time.Time) error {
	if err := s.conn.SetReadDeadline(deadline); err != nil {
		return err
	}
	for {
		n, addr, err := s.conn.ReadFrom(s.buf)
		switch {
		case errors.Is(err, os.ErrDeadlineExceeded):
			return nil
		case err != nil:
			return err
		case n > 0:
			s.receive(addr, s.buf[0], s.buf[1:n])
		}
	}
}

func (s *server) receive(addr net.Addr, kind byte, body []byte) {
	c := s.clients[addr.String()]
	switch {
	case kind == joinMessage && c == nil && len(s.clients) < maxClients:
		log.Println(addr, "joined")
		s.clients[addr.String()] = &client{addr, s.sender.Join(), time.Now()}
	case kind == ackMessage && c != nil:
		if c.peer.Ack(time.Since(s.start), body) == nil {
			c.heard = time.Now()
		}
	}
}
