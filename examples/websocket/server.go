package main

import (
	"log"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/mlreckon/mlreckon/predictor"
)

// maxBacklog is how many packets may wait for a client. A reliable peer's
// packets build on one another, so a slower client is sent fewer, never a gap.
const maxBacklog = 16

type server struct {
	mu      sync.Mutex // a sender and its peers are for one goroutine at a time
	sender  *predictor.Sender
	clients map[*predictor.Peer]chan []byte
}

func (s *server) tick(now time.Duration, avatars []predictor.Observation) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.sender.Tick(now, avatars); err != nil {
		log.Println(err) // a bad observation; the others went ahead
	}
	for peer, backlog := range s.clients {
		for len(backlog) < maxBacklog {
			packet := peer.AppendPacket(nil, predictor.DefaultMTU)
			if len(packet) == 0 {
				break
			}
			backlog <- packet
		}
	}
}

// ServeHTTP sends one client its packets, until it leaves.
func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil) // which refuses pages of other origins
	if err != nil {
		return
	}
	defer conn.CloseNow() //nolint:errcheck // the client has gone
	ctx, backlog := conn.CloseRead(r.Context()), make(chan []byte, maxBacklog)
	leave := s.join(backlog)
	defer leave()
	for err == nil {
		select {
		case packet := <-backlog:
			err = conn.Write(ctx, websocket.MessageBinary, packet)
		case <-ctx.Done():
			return
		}
	}
}

func (s *server) join(backlog chan []byte) (leave func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	peer := s.sender.JoinReliable() // a WebSocket loses nothing, so it needs no acks
	s.clients[peer] = backlog
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		peer.Leave()
		delete(s.clients, peer)
	}
}
