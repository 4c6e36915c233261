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
	onlineLane
	laneCount
)

const (
	// pollInterval is how often the links are checked for packets that have arrived.
	pollInterval = tick / 25
	// totalsInterval is the ticks between the totals that the page is sent.
	totalsInterval = 5
	maxLatency     = time.Second
)

// An update is a text message to the page.
type update struct {
	NPCs   []trace.NPC `json:"npcs,omitempty"`
	Totals *totals     `json:"totals,omitempty"`
}

// totals is what the lanes have sent by some time. The page works out their rates from it.
type totals struct {
	Seconds float64               `json:"seconds"`
	Lanes   [laneCount]laneTotals `json:"lanes"`
}

// controls is a text message from the page.
type controls struct {
	LatencyMS int     `json:"latency"`
	Loss      float64 `json:"loss"`
}

// A session is one open page.
type session struct {
	city  *city
	conn  *websocket.Conn
	start time.Time

	mu           sync.Mutex
	lanes        [laneCount]*lane
	ticks        int
	observations []predictor.Observation
}

func (s *session) run(ctx context.Context) error {
	delta, err := predictor.Baseline("delta")
	if err != nil {
		return err
	}
	models := [laneCount]*predictor.Model{deltaLane: delta, onlineLane: nil}
	for i, model := range models {
		s.lanes[i], err = newLane(model)
		if err != nil {
			return err
		}
	}
	if err := wsjson.Write(ctx, s.conn, update{NPCs: data.CityNPCs()}); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		for {
			kind, message, err := s.conn.Read(ctx)
			if err != nil {
				return err
			}
			if err := s.handle(kind, message); err != nil {
				return errors.Join(err, s.conn.Close(websocket.StatusPolicyViolation, "a bad message"))
			}
		}
	})
	group.Go(func() error {
		polls := time.Tick(pollInterval)
		for ctx.Err() == nil {
			if err := s.advance(ctx); err != nil {
				return err
			}
			<-polls
		}
		return nil
	})
	return group.Wait()
}

func (s *session) handle(kind websocket.MessageType, message []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if kind == websocket.MessageBinary {
		if len(message) == 0 || message[0] >= laneCount {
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
	now := time.Since(s.start)
	for time.Duration(s.ticks)*tick <= now {
		if err := s.playTick(ctx); err != nil {
			return err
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

func (s *session) playTick(ctx context.Context) error {
	now := time.Duration(s.ticks) * tick
	var removals []uint64
	s.observations, removals = s.city.at(s.observations[:0], s.ticks)
	sent := totals{Seconds: now.Seconds()}
	for i, l := range s.lanes {
		if err := l.tick(now, s.observations, removals); err != nil {
			return err
		}
		sent.Lanes[i] = l.totals()
	}
	s.ticks++
	if s.ticks%totalsInterval != 0 {
		return nil
	}
	return wsjson.Write(ctx, s.conn, update{Totals: &sent})
}
