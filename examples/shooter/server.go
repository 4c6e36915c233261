package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

const (
	maxClients = 32
	maxRewind  = 500 * time.Millisecond // a client chooses its view, so the server limits its age
)

// A server replicates a world to its clients. It opens no socket and reads no clock.
type server struct {
	world   world
	sender  *predictor.Sender
	budget  int // bytes for one client on one tick
	clients map[netip.AddrPort]*connection
	send    func(to netip.AddrPort, packet []byte)
}

type connection struct {
	peer   *predictor.Peer
	player *player
	heard  time.Duration
	credit int // inputs that it may still run; one a tick keeps it from outrunning the others
}

func newServer(bots, budget int, send func(netip.AddrPort, []byte)) (*server, error) {
	if budget < wire.MinPacket {
		return nil, fmt.Errorf("the budget must be at least %d bytes, not %d", wire.MinPacket, budget)
	}
	sender, err := predictor.NewSender(predictor.Config{Tick: tick, Classes: classes, Axes: predictor.Godot})
	if err != nil {
		return nil, err
	}
	s := &server{sender: sender, budget: budget, clients: map[netip.AddrPort]*connection{}, send: send}
	s.world.random = rand.New(rand.NewPCG(1, 2))
	for i := range bots {
		s.world.addBot(fmt.Sprint("bot ", i+1))
	}
	s.world.news = nil // each client is told these names when it joins
	return s, nil
}

// tick advances the game and sends each client its packets. It returns the news that went with them.
func (s *server) tick(now time.Duration) ([]message, error) {
	s.dropSilent(now)
	s.world.step()
	for _, id := range s.world.removed {
		s.sender.Remove(id)
	}
	s.world.removed = nil
	err := s.sender.Tick(now, s.world.observe())

	// The news follows the tick, since a peer that has just joined sees nobody before it.
	news := s.world.news
	s.world.news = nil
	for _, m := range news {
		err = errors.Join(err, s.announce(m))
	}
	for addr, c := range s.clients {
		c.credit = min(c.credit+1, maxPending)
		s.sendPackets(addr, c.peer)
	}
	return news, err
}

func (s *server) dropSilent(now time.Duration) {
	for addr, c := range s.clients {
		if now-c.heard > silence {
			c.peer.Leave()
			s.world.removePlayer(c.player)
			delete(s.clients, addr)
		}
	}
}

// announce sends a message to all who see its player.
func (s *server) announce(m message) error {
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return s.sender.Broadcast(m.Player, data)
}

func (c *connection) tell(m message) error {
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return c.peer.Send(data)
}

func (s *server) sendPackets(addr netip.AddrPort, peer *predictor.Peer) {
	var packet []byte
	for budget := s.budget; ; budget -= len(packet) {
		packet = peer.AppendPacket(packet[:0], budget)
		if len(packet) == 0 {
			return
		}
		s.send(addr, packet)
	}
}

// receive takes in a client's datagram as it arrives.
func (s *server) receive(now time.Duration, from netip.AddrPort, datagram []byte) error {
	if len(datagram) == 0 {
		return nil
	}
	kind, rest := datagram[0], datagram[1:]
	c, joined := s.clients[from]
	switch {
	case !joined && kind == joinDatagram:
		return s.join(now, from, string(rest))
	case joined && kind == ackDatagram:
		if err := c.peer.Ack(now, rest); err != nil {
			return err
		}
		c.heard = now
	case joined && kind == inputDatagram:
		return s.runInputs(now, c, rest)
	}
	return nil
}

func (s *server) join(now time.Duration, addr netip.AddrPort, name string) error {
	if len(s.clients) == maxClients || len(name) > maxName {
		return fmt.Errorf("there is room for %d clients, with names of up to %d bytes", maxClients, maxName)
	}
	c := &connection{peer: s.sender.Join(), heard: now}
	s.clients[addr] = c
	var err error
	for _, p := range s.world.players {
		err = errors.Join(err, c.tell(message{Kind: nameMessage, Player: p.id, Name: p.name}))
	}
	c.player = s.world.addPlayer(name)
	return errors.Join(err, c.peer.Own(c.player.id), c.tell(message{Kind: welcomeMessage, Player: c.player.id}))
}

func (s *server) runInputs(now time.Duration, c *connection, data []byte) error {
	inputs, err := parseInputs(data)
	if err != nil {
		return err
	}
	for _, in := range inputs {
		if in.Number != c.player.lastInput+1 || c.credit == 0 {
			continue // it has been run, or will come again
		}
		if !in.Aim.valid() {
			return fmt.Errorf("input %d has the aim %v, which is out of range", in.Number, in.Aim)
		}
		c.credit--
		s.world.run(c.player, in, c.rewind(now, in.View))
	}
	return nil
}

// rewind locates players where the client drew them in a view.
func (c *connection) rewind(now time.Duration, view wire.View) locator {
	return func(p *player) (vec, bool) {
		var drawn wire.Entity
		ok := view.Time >= now-maxRewind && c.peer.Rewind(view, p.id, &drawn)
		return drawn.Pos, ok
	}
}
