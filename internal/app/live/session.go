package live

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"golang.org/x/sync/errgroup"

	"github.com/mlreckon/mlreckon/data"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim/link"
	"github.com/mlreckon/mlreckon/trace"
)

// A binary message is a lane's number and then a packet, or an ack on the way back.
const (
	deltaLane = iota
	entropyLane
	lanes
)

const (
	// pulse is how often the links are looked at.
	pulse      = tick / 25
	maxLatency = time.Second
)

// news is a text message to the page.
type news struct {
	NPCs       []trace.NPC `json:"npcs,omitempty"`
	ModelBytes int         `json:"modelBytes,omitempty"` // once the entropy lane has its model
}

// controls is a text message from the page.
type controls struct {
	LatencyMS int     `json:"latency"`
	Loss      float64 `json:"loss"`
}

// A session is one open page.
type session struct {
	server *server
	conn   *websocket.Conn
	start  time.Time

	mu           sync.Mutex
	lanes        [lanes]*lane
	ticks        int
	observations []predictor.Observation
	hasModel     bool
}

func (s *session) run(ctx context.Context) (err error) {
	for i := range s.lanes {
		if s.lanes[i], err = newLane(); err != nil {
			return err
		}
	}
	if err := wsjson.Write(ctx, s.conn, news{NPCs: data.CityNPCs()}); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		for {
			kind, message, err := s.conn.Read(ctx)
			if err != nil {
				return err
			}
			if err := s.hear(kind, message); err != nil {
				return errors.Join(err, s.conn.Close(websocket.StatusPolicyViolation, "a bad message"))
			}
		}
	})
	group.Go(func() error {
		for pulses := time.Tick(pulse); ctx.Err() == nil; <-pulses {
			if err := s.advance(ctx); err != nil {
				return err
			}
		}
		return nil
	})
	return group.Wait()
}

func (s *session) hear(kind websocket.MessageType, message []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if kind == websocket.MessageBinary {
		if len(message) == 0 || message[0] >= lanes {
			return errors.New("no such lane")
		}
		s.lanes[message[0]].up.send(time.Since(s.start), message[1:])
		return nil
	}
	var c controls
	if err := json.Unmarshal(message, &c); err != nil {
		return err
	}
	cfg := link.Config{Latency: time.Duration(c.LatencyMS) * time.Millisecond, Loss: c.Loss}
	if c.LatencyMS < 0 || c.LatencyMS > int(maxLatency.Milliseconds()) || cfg.Validate() != nil {
		return errors.New("a control is out of range")
	}
	for _, l := range s.lanes {
		l.configure(cfg)
	}
	return nil
}

// advance plays the ticks that are due, and sends what has crossed the links.
func (s *session) advance(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if model := s.server.model.Load(); model != nil && !s.hasModel {
		s.hasModel = true
		err := s.lanes[entropyLane].sender.SetModel(model)
		if err := errors.Join(err, wsjson.Write(ctx, s.conn, news{ModelBytes: len(model.ClientFile())})); err != nil {
			return err
		}
	}
	now := time.Since(s.start)
	for ; time.Duration(s.ticks)*tick <= now; s.ticks++ {
		var removals []uint64
		s.observations, removals = s.server.city.at(s.observations[:0], s.ticks)
		for _, l := range s.lanes {
			if err := l.tick(time.Duration(s.ticks)*tick, s.observations, removals); err != nil {
				return err
			}
		}
	}
	for i, l := range s.lanes {
		send := func(_ time.Duration, packet []byte) error {
			return s.conn.Write(ctx, websocket.MessageBinary, append([]byte{byte(i)}, packet...))
		}
		if err := errors.Join(l.up.deliver(now, l.peer.Ack), l.down.deliver(now, send)); err != nil {
			return err
		}
	}
	return nil
}
