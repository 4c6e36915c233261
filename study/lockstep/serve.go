package lockstep

import (
	"context"
	"net"
	"sync"
	"time"
)

// Serve runs rooms for the connections that listener accepts, until ctx ends
// or accepting fails. It closes the listener and every connection before it
// returns. Clients are neither authenticated nor encrypted.
func Serve(ctx context.Context, listener net.Listener, rules Rules) error {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	running.Go(func() {
		<-ctx.Done()
		_ = listener.Close() // only to end Accept
	})
	server, err := NewServer(rules)
	if err != nil {
		return err
	}
	h := &host{server: server, epoch: time.Now(), timer: time.NewTimer(never)}
	running.Go(func() { h.keepTime(ctx) })
	for {
		conn, err := listener.Accept()
		if err != nil {
			cancel(err)
			return context.Cause(ctx)
		}
		s := &socket{conn: conn, queue: make(chan []byte, backlog)}
		running.Go(func() { s.write(rules.Patience) })
		running.Go(func() { h.read(ctx, s) })
	}
}

// A host runs a Server on the wall clock, and serialises the calls to it.
type host struct {
	mu     sync.Mutex
	server *Server
	epoch  time.Time
	timer  *time.Timer // fires at server.Next
}

func (h *host) do(call func(now time.Duration)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	now := time.Since(h.epoch)
	call(now)
	h.timer.Reset(h.server.Next() - now)
}

func (h *host) keepTime(ctx context.Context) {
	for {
		select {
		case <-h.timer.C:
			h.do(h.server.Advance)
		case <-ctx.Done():
			return
		}
	}
}

// read passes a connection's bytes to the server until the connection ends.
func (h *host) read(ctx context.Context, s *socket) {
	defer context.AfterFunc(ctx, s.hangUp)()
	var u *User
	h.do(func(now time.Duration) { u = h.server.Connect(now, s) })
	defer h.do(func(now time.Duration) { h.server.Disconnect(now, u) })
	buffer := make([]byte, readSize)
	for {
		n, err := s.conn.Read(buffer)
		h.do(func(now time.Duration) { h.server.Receive(now, u, buffer[:n]) })
		if err != nil {
			return
		}
	}
}

const (
	readSize = 4096
	backlog  = 1024 // frames queued for a client, beyond what the kernel holds
)

// A socket is a Peer over a connection. It writes from a goroutine of its own,
// so a client that stops reading blocks nobody else.
type socket struct {
	conn  net.Conn
	queue chan []byte
}

func (s *socket) Send(frame []byte) {
	select {
	case s.queue <- frame:
	default:
		s.hangUp()
	}
}

func (s *socket) Close(error) {
	close(s.queue)
	s.hangUp()
}

func (s *socket) write(patience time.Duration) {
	defer s.hangUp()
	for frame := range s.queue {
		if s.conn.SetWriteDeadline(time.Now().Add(patience)) != nil {
			return
		}
		if _, err := s.conn.Write(frame); err != nil {
			return
		}
	}
}

// hangUp fails the pending Read, which then disconnects the user.
func (s *socket) hangUp() { _ = s.conn.Close() }
