package lockstep

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

// hang is how long a test waits before calling a room hung.
const hang = 30 * time.Second

// serve starts a server on loopback, and returns a function that connects to it.
func serve(t *testing.T, rules Rules) func() net.Conn {
	t.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- Serve(t.Context(), listener, rules) }()
	t.Cleanup(func() {
		if err := <-ended; !errors.Is(err, context.Canceled) {
			t.Errorf("Serve returned %v", err)
		}
	})
	return func() net.Conn {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", listener.Addr().String())
		if err == nil {
			t.Cleanup(func() { _ = conn.Close() })
			err = conn.SetDeadline(time.Now().Add(hang))
		}
		if err != nil {
			t.Fatal(err)
		}
		return conn
	}
}

// A witness gives an order in every turn, and keeps all that it plays.
type witness struct {
	client     *Client
	last, turn uint32 // of the game, and so far
	played     []Command
}

func (*witness) Start(uint8) {}

func (w *witness) Play(turn uint32, commands []Command) bool {
	w.turn = turn
	w.played = append(w.played, commands...)
	w.client.Give(Order{byte(turn)})
	return turn < w.last
}

// playOver ignores write errors, since a broken connection fails its reads too.
func (w *witness) playOver(conn net.Conn, algorithm Algorithm) error {
	w.client = Join(1, algorithm, w, func(frame []byte) { _, _ = conn.Write(frame) })
	for buffer := make([]byte, readSize); w.turn < w.last; {
		n, err := conn.Read(buffer)
		if err := errors.Join(err, w.client.Receive(buffer[:n])); err != nil {
			return err
		}
	}
	return nil
}

func TestRoomOverTCP(t *testing.T) {
	t.Parallel()
	for name, misbehave := range map[string]func(net.Conn) error{
		"stalls":      func(net.Conn) error { return nil },
		"disconnects": net.Conn.Close,
		"stops midway through a frame": func(conn net.Conn) error {
			_, err := conn.Write(input(1, 3)[:15])
			return err
		},
		"sends garbage": func(conn net.Conn) error {
			if _, err := io.WriteString(conn, "GET / HTTP/1.1\r\n\r\n"); err != nil {
				return err
			}
			return awaitHangUp(conn)
		},
	} {
		for prefix, algorithm := range map[string]Algorithm{"frame lock, ": FrameLock{}, "game turn, ": GameTurn{}} {
			t.Run(prefix+name, func(t *testing.T) {
				t.Parallel()
				playBeside(t, algorithm, misbehave)
			})
		}
	}
}

// playBeside checks that ten clients finish a game in step, while an eleventh misbehaves from its start.
func playBeside(t *testing.T, algorithm Algorithm, misbehave func(net.Conn) error) {
	t.Helper()
	const clients, turns = 10, 40
	dial := serve(t, Rules{Algorithm: algorithm, Players: clients + 1, Turn: 5 * time.Millisecond, Patience: patience})
	var group errgroup.Group
	bad := dial()
	group.Go(func() error {
		if _, err := bad.Write(join(1)); err != nil {
			return err
		}
		if _, err := io.ReadFull(bad, make([]byte, headerSize)); err != nil { // the start
			return err
		}
		return misbehave(bad)
	})
	witnesses := make([]witness, clients)
	for i := range witnesses {
		witnesses[i] = witness{last: turns}
		conn := dial()
		group.Go(func() error { return witnesses[i].playOver(conn, algorithm) })
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	for i, w := range witnesses {
		if len(w.played) < clients || !slices.Equal(w.played, witnesses[0].played) {
			t.Errorf("client %d played %d commands, which are too few or not those of client 0", i, len(w.played))
		}
	}
}

// awaitHangUp reads until the server ends the connection.
func awaitHangUp(conn net.Conn) error {
	if _, err := io.Copy(io.Discard, conn); errors.Is(err, os.ErrDeadlineExceeded) {
		return errors.New("the server never hung up")
	}
	return nil
}

// A net.Pipe has no buffer, so it is a client whose receive window is full.
func TestClientThatNeverReadsIsHungUpOn(t *testing.T) {
	t.Parallel()
	for name, tt := range map[string]struct {
		frames   int
		patience time.Duration
	}{
		"by the backlog":  {backlog + 2, time.Hour},
		"by the deadline": {1, time.Millisecond},
	} {
		near, _ := net.Pipe()
		s := &socket{conn: near, queue: make(chan []byte, backlog)}
		go s.write(tt.patience)
		for range tt.frames {
			s.Send(input(1, 0))
		}
		_ = near.SetReadDeadline(time.Now().Add(hang)) // fails if already hung up
		if err := awaitHangUp(near); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		s.Close(nil)
	}
}
