package lockstep

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// Rules are what all the rooms of a server play by.
type Rules struct {
	Algorithm Algorithm
	Players   int // a room starts when it has this many
	Turn      time.Duration
	// Patience is how long a user may take to join a room, or hold up a turn,
	// before being dropped.
	Patience time.Duration
}

const minTurn, maxTurn = time.Millisecond, 10 * time.Second

func (r Rules) validate() error {
	switch {
	case r.Algorithm == nil:
		return errors.New("the rules name no algorithm")
	case r.Players < 1 || r.Players > MaxPlayers:
		return fmt.Errorf("a room holds from 1 to %d clients, not %d", MaxPlayers, r.Players)
	case r.Turn < minTurn || r.Turn > maxTurn:
		return fmt.Errorf("a turn must last from %v to %v, not %v", minTurn, maxTurn, r.Turn)
	case r.Patience <= 0:
		return fmt.Errorf("patience must be above zero, not %v", r.Patience)
	}
	return nil
}

// MaxUsers is the most connections that a server holds at once.
const MaxUsers = 1024

// A Peer is the server's connection to one client. Its methods must not block, nor
// call the Server.
type Peer interface {
	// Send queues a frame, which it may keep but not change.
	Send(frame []byte)
	// Close is called once, when the user has left (with nil) or been dropped.
	Close(reason error)
}

// A User is one connection to a Server.
type User struct {
	peer   Peer
	parser parser
	joinBy time.Duration
	gone   bool

	room  *room // nil until it joins one
	seat  uint8
	heard bool // has sent input for the open turn
	given int  // commands in the open turn
}

// A Server manages users and rooms. A user who breaks the protocol or takes longer
// than [Rules.Patience] is dropped, and the rest of the room plays on.
//
// Every method takes the time now, on any clock that does not run backwards.
// A Server is not safe for concurrent use.
type Server struct {
	rules Rules
	users int
	lobby []*User // in no room yet, oldest first
	rooms []*room // a slice, so that the order of events is repeatable
}

// NewServer returns a server with no users.
func NewServer(rules Rules) (*Server, error) {
	if err := rules.validate(); err != nil {
		return nil, err
	}
	return &Server{rules: rules}, nil
}

// Connect adds a user, who is dropped at once if the server is full.
func (s *Server) Connect(now time.Duration, peer Peer) *User {
	u := &User{peer: peer, parser: parser{maxCommands: MaxCommands}, joinBy: now + s.rules.Patience}
	s.lobby = append(s.lobby, u)
	s.users++
	if s.users > MaxUsers {
		s.drop(u, fmt.Errorf("the server is full, with %d users", MaxUsers))
	}
	return u
}

// Receive takes the next bytes of a user's stream.
func (s *Server) Receive(now time.Duration, u *User, data []byte) {
	if u.gone {
		return
	}
	err := u.parser.feed(data, func(f frame) error {
		switch {
		case f.kind == joinFrame && u.room == nil:
			return s.join(now, u, f.number)
		case f.kind == inputFrame && u.room != nil:
			return u.room.input(u, f)
		}
		return fmt.Errorf("a frame of kind %d is out of place", f.kind)
	})
	if err != nil {
		s.drop(u, err)
	}
	if u.room != nil {
		u.room.closeTurns(now)
	}
}

// Disconnect removes a user whose connection has ended.
func (s *Server) Disconnect(now time.Duration, u *User) {
	s.drop(u, nil)
	if u.room != nil {
		u.room.closeTurns(now)
	}
}

// Advance closes the turns that are due, and drops users who have kept the server waiting too long.
func (s *Server) Advance(now time.Duration) {
	var late []*User
	for _, r := range s.rooms {
		r.closeTurns(now)
		late = append(late, r.overdue(now)...)
	}
	for _, u := range late {
		s.drop(u, fmt.Errorf("held up turn %d for %v", u.room.turn, s.rules.Patience))
		u.room.closeTurns(now)
	}
	for len(s.lobby) > 0 && now >= s.lobby[0].joinBy {
		s.drop(s.lobby[0], fmt.Errorf("joined no room in %v", s.rules.Patience))
	}
}

// never is later than any event.
const never = time.Duration(1<<63 - 1)

// Next returns when Advance next has work, which any other call may change.
// With no work to come it returns the largest Duration.
func (s *Server) Next() time.Duration {
	next := never
	if len(s.lobby) > 0 {
		next = s.lobby[0].joinBy
	}
	for _, r := range s.rooms {
		next = min(next, r.next())
	}
	return next
}

func (s *Server) join(now time.Duration, u *User, id uint32) error {
	i := slices.IndexFunc(s.rooms, func(r *room) bool { return r.id == id })
	if i < 0 {
		i = len(s.rooms)
		s.rooms = append(s.rooms, &room{Rules: s.rules, id: id})
	}
	if s.rooms[i].started() {
		return fmt.Errorf("room %d has started", id)
	}
	s.lobby = without(s.lobby, u)
	s.rooms[i].admit(now, u)
	return nil
}

func (s *Server) drop(u *User, reason error) {
	if u.gone {
		return
	}
	u.gone = true
	s.users--
	if r := u.room; r == nil {
		s.lobby = without(s.lobby, u)
	} else {
		r.players = without(r.players, u)
		if len(r.players) == 0 {
			s.rooms = without(s.rooms, r)
		}
	}
	u.peer.Close(reason)
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(list, func(other T) bool { return other == item })
}
