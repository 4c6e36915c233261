package lockstep

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	turn     = 100 * time.Millisecond
	patience = time.Second
)

func join(room uint32) []byte { return frame{kind: joinFrame, number: room}.encode() }

func input(turn uint32, commands int) []byte {
	return frame{kind: inputFrame, number: turn, commands: make([]Command, commands)}.encode()
}

// A recorder is a Peer that keeps what it is sent.
type recorder struct {
	*User
	turns  [][]Command
	closed int
	reason error
}

func (r *recorder) Send(data []byte) {
	if f, _, _ := parseFrame(data, MaxPlayers*MaxCommands); f.kind == turnFrame {
		r.turns = append(r.turns, f.commands)
	}
}

func (r *recorder) Close(reason error) {
	r.closed++
	r.reason = reason
}

func (r *recorder) wantDropped(t *testing.T, why string) {
	t.Helper()
	if r.closed != 1 || !strings.Contains(fmt.Sprint(r.reason), why) {
		t.Errorf("closed %d times, for %v; want once, for %q", r.closed, r.reason, why)
	}
}

// pair returns a server whose rooms hold two.
func pair(t *testing.T, algorithm Algorithm) *Server {
	t.Helper()
	s, err := NewServer(Rules{Algorithm: algorithm, Players: 2, Turn: turn, Patience: patience})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// connect adds a user who sends stream at time 0.
func connect(s *Server, stream []byte) *recorder {
	r := new(recorder)
	r.User = s.Connect(0, r)
	s.Receive(0, r.User, stream)
	return r
}

func TestFrameLockWaitsForEveryone(t *testing.T) {
	s := pair(t, FrameLock{})
	a, b := connect(s, join(1)), connect(s, join(1))
	s.Receive(0, a.User, input(1, 1))
	s.Advance(5 * turn)
	if len(a.turns) != 0 {
		t.Fatal("the turn closed without the second player")
	}
	s.Receive(7*turn, b.User, input(1, 1)) // whose command claims seat 0
	if want := []Command{{Seat: 0}, {Seat: 1}}; len(a.turns) != 1 || !slices.Equal(a.turns[0], want) {
		t.Errorf("turns %v, want one of %v", a.turns, want)
	}
	if next := s.Next(); next != 8*turn {
		t.Errorf("the next turn is due at %v, want a whole turn after the wait", next)
	}
}

func TestFrameLockDropsWhoeverHoldsItUp(t *testing.T) {
	s := pair(t, FrameLock{})
	a, b := connect(s, join(1)), connect(s, join(1))
	s.Receive(0, a.User, input(1, 0))
	s.Advance(turn + patience - 1)
	if b.closed != 0 {
		t.Fatal("dropped early")
	}
	s.Advance(s.Next())
	b.wantDropped(t, "held up turn 1 for 1s")
	if a.closed != 0 || len(a.turns) != 1 {
		t.Errorf("the other player was closed %d times and got %d turns", a.closed, len(a.turns))
	}
}

func TestGameTurnPutsALateCommandInALaterTurn(t *testing.T) {
	s := pair(t, GameTurn{})
	a, b := connect(s, join(1)), connect(s, join(1))
	s.Advance(2 * turn)
	s.Receive(2*turn+1, b.User, input(1, 1))
	s.Advance(3 * turn)
	if len(a.turns) != 3 || len(a.turns[0])+len(a.turns[1]) != 0 || len(a.turns[2]) != 1 {
		t.Errorf("turns %v, want the command in the third", a.turns)
	}
}

func TestRoomsAreSeparate(t *testing.T) {
	s := pair(t, GameTurn{})
	a, c, _, _ := connect(s, join(1)), connect(s, join(2)), connect(s, join(1)), connect(s, join(2))
	s.Receive(0, a.User, input(1, 1))
	s.Advance(turn)
	if len(a.turns[0]) != 1 || len(c.turns[0]) != 0 {
		t.Errorf("room 1 played %v and room 2 %v", a.turns, c.turns)
	}
	connect(s, join(1)).wantDropped(t, "room 1 has started")
}

func TestLobby(t *testing.T) {
	s := pair(t, GameTurn{})
	connect(s, slices.Concat(join(1), input(0, 1))).wantDropped(t, "before the game started")
	connect(s, input(0, 1)).wantDropped(t, "out of place")
	s.Disconnect(0, connect(s, join(1)).User)
	waiting, silent := connect(s, join(1)), connect(s, nil)
	s.Advance(s.Next())
	silent.wantDropped(t, "joined no room in 1s")
	if waiting.closed != 0 || len(waiting.turns) != 0 {
		t.Error("a room with one of its two players should wait, whoever has come and gone")
	}
	for range MaxUsers - 1 {
		if connect(s, nil).closed != 0 {
			t.Fatal("refused before the server was full")
		}
	}
	connect(s, nil).wantDropped(t, "full")
}

func TestBreachesDropOnlyTheirUser(t *testing.T) {
	for _, tt := range []struct {
		algorithm Algorithm
		stream    []byte
		why       string
	}{
		{FrameLock{}, []byte("h"), "not a lockstep frame"},
		{FrameLock{}, frame{kind: 9}.encode(), "unknown frame"},
		{FrameLock{}, frame{kind: turnFrame}.encode(), "out of place"},
		{FrameLock{}, join(2), "out of place"},
		{FrameLock{}, input(2, 0), "out of order"},
		{FrameLock{}, slices.Concat(input(1, 0), input(1, 0)), "out of order"},
		{FrameLock{}, input(1, MaxCommands+1)[:headerSize], "the limit is 255"},
		{GameTurn{}, input(1, 0), "empty input"},
		{GameTurn{}, slices.Repeat(input(1, 1), MaxCommands+1), "over 255 commands"},
	} {
		s := pair(t, tt.algorithm)
		good, bad := connect(s, join(1)), connect(s, join(1))
		s.Receive(0, good.User, input(1, 1))
		s.Receive(0, bad.User, tt.stream)
		s.Disconnect(0, bad.User)
		bad.wantDropped(t, tt.why)
		s.Advance(turn)
		if good.closed != 0 || len(good.turns) != 1 {
			t.Errorf("after %q the other player was closed %d times and got %d turns", tt.why, good.closed, len(good.turns))
		}
	}
}

func TestClientRefusesAGapInTheTurns(t *testing.T) {
	c := Join(1, GameTurn{}, &witness{last: 9}, func([]byte) {})
	err := c.Receive(slices.Concat(frame{kind: startFrame}.encode(), frame{kind: turnFrame, number: 2}.encode()))
	if !strings.Contains(fmt.Sprint(err), "awaiting turn 1") {
		t.Errorf("error %v", err)
	}
}
