package lockstep

import (
	"errors"
	"fmt"
	"time"
)

// A room gathers its players' commands into turns, and sends every player the same turns.
type room struct {
	Rules
	id      uint32
	players []*User

	turn     uint32 // the open turn, or 0 before the start
	due      time.Duration
	held     bool      // the open turn is due, and the algorithm is waiting
	commands []Command // of the open turn, in order of arrival
}

func (r *room) started() bool { return r.turn > 0 }

// admit seats u, and starts the game if that fills the room.
func (r *room) admit(now time.Duration, u *User) {
	u.room = r
	r.players = append(r.players, u)
	if len(r.players) < r.Players {
		return
	}
	r.turn = 1
	r.due = now + r.Turn
	for seat, player := range r.players {
		player.seat = uint8(seat)
		player.peer.Send(frame{kind: startFrame, seat: player.seat}.encode())
	}
}

func (r *room) input(u *User, f frame) error {
	switch polls := r.Algorithm.Polls(); {
	case !r.started():
		return errors.New("sent input before the game started")
	case polls && (u.heard || f.number != r.turn):
		return fmt.Errorf("sent input for turn %d out of order", f.number)
	case !polls && len(f.commands) == 0:
		return errors.New("sent empty input unasked")
	case u.given+len(f.commands) > MaxCommands:
		return fmt.Errorf("gave over %d commands in one turn", MaxCommands)
	}
	u.heard = true
	u.given += len(f.commands)
	for _, c := range f.commands {
		c.Seat = u.seat // whatever the client claims
		r.commands = append(r.commands, c)
	}
	return nil
}

// closeTurns closes every turn that is due, as far as the algorithm allows.
func (r *room) closeTurns(now time.Duration) {
	for r.started() && len(r.players) > 0 && now >= r.due {
		if !r.Algorithm.Closes(r.heard(), len(r.players)) {
			r.held = true
			return
		}
		encoded := frame{kind: turnFrame, number: r.turn, commands: r.commands}.encode()
		for _, u := range r.players {
			u.heard = false
			u.given = 0
			u.peer.Send(encoded)
		}
		if r.held { // time spent waiting is not made up
			r.due = now
			r.held = false
		}
		r.turn++
		r.due += r.Turn
		r.commands = r.commands[:0]
	}
}

func (r *room) heard() int {
	n := 0
	for _, u := range r.players {
		if u.heard {
			n++
		}
	}
	return n
}

// overdue returns the players who have held up the open turn for longer than [Rules.Patience].
func (r *room) overdue(now time.Duration) (late []*User) {
	if !r.held || now < r.next() {
		return nil
	}
	for _, u := range r.players {
		if !u.heard {
			late = append(late, u)
		}
	}
	return late
}

func (r *room) next() time.Duration {
	switch {
	case !r.started():
		return never
	case r.held:
		return r.due + r.Patience
	}
	return r.due
}
