package main

import (
	"context"
	"log"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

// A server sends snapshots, and takes each binary message from a client as the view in which it fired a shot.
type server struct {
	onShot func(seen []wire.Entity) // given the avatars as the shooter drew them

	mu      sync.Mutex // a sender and its peers are for one goroutine at a time
	sender  *predictor.Sender
	clients map[*client]bool
}

func newServer(onShot func(seen []wire.Entity)) (*server, error) {
	sender, err := predictor.NewSender(predictor.Config{Tick: tick, Classes: []predictor.Class{{Fields: []predictor.Field{
		{Name: "pos", Kind: predictor.Vector, Step: 0.01},
		{Name: "facing", Kind: predictor.Angle, Step: 1},
	}}}})
	return &server{onShot: onShot, sender: sender, clients: map[*client]bool{}}, err
}

func (s *server) tick(now time.Duration, avatars []predictor.Observation) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.sender.Tick(now, avatars); err != nil {
		log.Println(err) // a bad observation; the others went ahead
	}
	for c := range s.clients {
		c.queuePackets()
	}
}

// ServeHTTP serves one client, until it leaves.
func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil) // which refuses pages of other origins
	if err != nil {
		return
	}
	defer conn.CloseNow() //nolint:errcheck // the client has gone
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	c := s.join(conn)
	defer s.leave(c)
	go c.writePackets(ctx)
	go c.confirmPackets(ctx)
	for {
		_, message, err := conn.Read(ctx)
		if err != nil {
			return
		}
		var view wire.View
		if err := view.UnmarshalBinary(message); err != nil {
			continue // a game reads its other messages here
		}
		s.onShot(s.rewind(c, view))
	}
}

func (s *server) join(conn *websocket.Conn) *client {
	s.mu.Lock()
	defer s.mu.Unlock()
	// A WebSocket loses nothing, so the peer needs no acks.
	c := &client{conn: conn, peer: s.sender.JoinReliable(), queue: make(chan []byte, maxBacklog)}
	s.clients[c] = true
	return c
}

func (s *server) leave(c *client) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c.peer.Leave()
	delete(s.clients, c)
}

// rewind returns the avatars exactly as a client drew them in a view.
func (s *server) rewind(c *client, view wire.View) []wire.Entity {
	s.mu.Lock()
	defer s.mu.Unlock()
	var seen []wire.Entity
	for id := range c.peer.Relevant() {
		var avatar wire.Entity
		if c.peer.Rewind(view, id, &avatar) {
			seen = append(seen, avatar)
		}
	}
	return seen
}
