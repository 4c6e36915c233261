package main

import (
	"errors"
	"net/netip"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/sim/link"
)

// A match is a server and its clients, on simulated links and a simulated clock.
type match struct {
	t       *testing.T
	link    link.Config
	now     time.Duration
	server  *server
	seats   []*seat
	news    []message // all that the server has announced
	onFrame func(*seat)
}

// A seat is one client, with its links and all the messages that it has been given.
type seat struct {
	*client
	addr     netip.AddrPort
	up, down *link.Link
	heard    []message
	missed   int // the match's news from before it joined
}

// clientClock is how far the clients' clocks are ahead of the server's.
const clientClock = time.Hour

func newMatch(t *testing.T, bots, budget int, cfg link.Config) *match {
	t.Helper()
	m := &match{t: t, link: cfg, onFrame: func(*seat) {}}
	var err error
	m.server, err = newServer(bots, budget, func(to netip.AddrPort, packet []byte) {
		m.seats[to.Port()].down.Send(m.now, packet)
	})
	m.check(err)
	return m
}

func (m *match) check(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatalf("at %v: %v", m.now, err)
	}
}

func (m *match) join(name string) *seat {
	port := len(m.seats)
	seed := 2 * uint64(port)
	s := &seat{addr: netip.AddrPortFrom(netip.IPv6Loopback(), uint16(port)), up: link.New(m.link, seed), down: link.New(m.link, seed+1)}
	s.client = newClient(name, func(datagram []byte) { s.up.Send(m.now, datagram) })
	m.seats = append(m.seats, s)
	return s
}

// player returns the server's own copy of a client's player.
func (m *match) player(s *seat) *player { return m.server.clients[s.addr].player }

func (m *match) play(span time.Duration) {
	for range span / tick {
		m.now += tick
		for _, s := range m.seats {
			m.deliverUp(s)
		}
		news, err := m.server.tick(m.now)
		m.check(err)
		m.news = append(m.news, news...)
		for _, s := range m.seats {
			m.deliverDown(s)
			heard, err := s.frame(m.now + clientClock)
			m.check(err)
			s.heard = append(s.heard, heard...)
			m.onFrame(s)
		}
	}
}

func (m *match) deliverUp(s *seat) {
	for {
		if m.server.clients[s.addr] == nil {
			s.missed = len(m.news)
		}
		datagram, arrived, ok := s.up.Receive(m.now)
		if !ok {
			return
		}
		m.check(m.server.receive(arrived, s.addr, datagram))
	}
}

func (m *match) deliverDown(s *seat) {
	for {
		packet, arrived, ok := s.down.Receive(m.now)
		if !ok {
			return
		}
		err := s.receiver.Apply(arrived+clientClock, packet)
		if !errors.Is(err, wire.ErrNoFormat) && !errors.Is(err, wire.ErrNoBase) { // these two come of loss
			m.check(err)
		}
	}
}
