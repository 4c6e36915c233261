package main

import (
	"context"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/mlreckon/mlreckon/predictor/wire"
)

// A match is a server with one client. The test plays its ticks.
type match struct {
	t        *testing.T
	ctx      context.Context
	server   *server
	conn     *websocket.Conn
	receiver *wire.Receiver
	shots    chan []wire.Entity
	now      time.Duration
}

func newMatch(t *testing.T) *match {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	m := &match{t: t, ctx: ctx, receiver: wire.NewReceiver(wire.ReceiverOptions{}), shots: make(chan []wire.Entity, 1)}
	var err error
	m.server, err = newServer(func(seen []wire.Entity) { m.shots <- seen })
	m.check(err)
	web := httptest.NewServer(m.server)
	t.Cleanup(web.Close)
	m.conn, _, err = websocket.Dial(ctx, web.URL, nil) //nolint:bodyclose // Dial closes it
	m.check(err)
	t.Cleanup(func() { _ = m.conn.CloseNow() })

	// The server answers a shot only once the client has joined.
	m.shoot(m.receiver.View(0))
	return m
}

func (m *match) check(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m *match) tick() {
	m.now += tick
	m.server.tick(m.now, runners(m.now))
}

func (m *match) receive() {
	m.t.Helper()
	_, packet, err := m.conn.Read(m.ctx)
	m.check(err)
	m.check(m.receiver.Apply(m.now, packet))
}

func (m *match) shoot(view wire.View) []wire.Entity {
	m.t.Helper()
	message, err := view.AppendBinary(nil)
	m.check(err)
	m.check(m.conn.Write(m.ctx, websocket.MessageBinary, message))
	select {
	case seen := <-m.shots:
		return seen
	case <-m.ctx.Done():
		m.t.Fatal("the server did not take the shot")
		return nil
	}
}

// sent returns how many packets the server has made for the client.
func (m *match) sent() (packets int64) {
	m.server.mu.Lock()
	defer m.server.mu.Unlock()
	for c := range m.server.clients {
		packets += c.peer.Stats().Packets
	}
	return packets
}

func (m *match) receiveAll() {
	m.t.Helper()
	for m.receiver.Stats(m.now).Packets < m.sent() {
		m.receive()
	}
}

func TestShotIsRewoundToWhatTheClientDrew(t *testing.T) {
	m := newMatch(t)
	for range maxBacklog / 2 {
		m.tick()
		m.receiveAll()
	}
	m.check(m.conn.Write(m.ctx, websocket.MessageText, []byte("not a shot")))
	view := m.receiver.View(m.now)
	seen := m.shoot(view)
	if len(seen) != len(runners(0)) {
		t.Fatalf("the shot saw %d avatars", len(seen))
	}
	var drawn wire.Entity
	for range m.receiver.Entities(view, &drawn) {
		if !slices.ContainsFunc(seen, func(e wire.Entity) bool { return e.ID == drawn.ID && e.Pos == drawn.Pos }) {
			t.Errorf("the shot did not see avatar %d at %v", drawn.ID, drawn.Pos)
		}
	}
}

func TestClientThatStopsReadingSkipsTicks(t *testing.T) {
	m := newMatch(t)
	for range 5 * maxBacklog {
		m.tick()
		time.Sleep(time.Millisecond) // for the writer to empty its queue into the kernel
	}
	if sent := m.sent(); sent != maxBacklog {
		t.Fatalf("a client that read nothing was sent %d packets, want %d", sent, maxBacklog)
	}

	// Reading answers the pings, so packets flow again.
	go func() {
		for m.ctx.Err() == nil {
			m.server.mu.Lock()
			for c := range m.server.clients {
				c.queuePackets()
			}
			m.server.mu.Unlock()
			time.Sleep(tick)
		}
	}()
	for range maxBacklog + 1 {
		m.receive()
	}
}
