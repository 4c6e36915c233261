package receiver

import (
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/replica"
)

// An EventKind says what an [Event] is.
type EventKind uint8

// The kinds of event.
const (
	Appeared EventKind = iota + 1
	Went
	Message
)

// An Event is something that a view has reached.
type Event struct {
	Kind  EventKind
	Time  time.Duration // of its tick, on the sender's clock
	ID    uint64        // of the entity that appeared or went
	Class int
	Data  []byte // of a message; valid until the next packet is applied
}

// An announcement is what the game has been told of a slot.
type announcement struct {
	unread uint64 // the ticks with the entity that no call of Events has reached
	shown  bool
	class  uint8 // while shown

	went     bool // the entity has been shown, and has gone
	wentTick uint32
}

// events holds what is yet to be given to the game, in two lists.
// The messages of a view come between them, so that their entities are there to use.
type events struct {
	first, last []Event
	// Of each list, how many have been given.
	firstGiven, lastGiven int
	stopped               bool          // the last call left some
	viewTime              time.Duration // of the last call that saw a world
}

// evict forgets a slot's entity. If that was shown, it goes before anything else appears.
func (ev *events) evict(s *slot) {
	if s.shown {
		ev.first = append(ev.first, Event{Kind: Went, Time: ev.viewTime, ID: s.id, Class: int(s.class)})
	}
	s.announcement = announcement{}
}

// Events yields what has happened since the last call, up to a view time: the entities that appeared,
// the messages, and the entities that went. What it has not yielded when it is stopped waits for the next call.
func (r *Receiver) Events(t time.Duration, yield func(Event) bool) {
	if r.events.stopped && !r.giveEvents(r.events.viewTime, yield) {
		return
	}
	r.findEvents(t)
	r.giveEvents(t, yield)
}

// giveEvents reports whether it gave them all.
func (r *Receiver) giveEvents(t time.Duration, yield func(Event) bool) bool {
	ev := &r.events
	if !give(ev.first, &ev.firstGiven, yield) || !r.giveMessages(t, yield) || !give(ev.last, &ev.lastGiven, yield) {
		ev.stopped = true
		return false
	}
	*ev = events{first: ev.first[:0], last: ev.last[:0], viewTime: ev.viewTime}
	return true
}

func give(list []Event, given *int, yield func(Event) bool) bool {
	for *given < len(list) {
		*given++
		if !yield(list[*given-1]) {
			return false
		}
	}
	return true
}

func (r *Receiver) giveMessages(t time.Duration, yield func(Event) bool) bool {
	s := &r.streams
	for {
		since, data, size := packet.CutMessage(s.messages.Ready())
		if size == 0 || t == replica.Never || s.messageTime+since > t {
			return true
		}
		s.messageTime += since
		s.messages.Consume(size)
		if !yield(Event{Kind: Message, Time: s.messageTime, Data: data}) {
			return false
		}
	}
}

func (r *Receiver) findEvents(t time.Duration) {
	ev, w := &r.events, &r.world
	if t == replica.Never {
		for i := range w.slots {
			if s := &w.slots[i]; s.shown {
				ev.last = append(ev.last, s.goes(&w.line, 0, ev.viewTime))
			}
		}
		return
	}
	ev.viewTime = t
	reached := w.line.Reached(t)
	for i := range w.slots {
		ev.compare(&w.slots[i], &w.line, reached, t)
	}
}

// compare lists how a slot differs from what the game was last told.
func (ev *events) compare(s *slot, line *replica.Timeline, reached uint64, t time.Duration) {
	unread := s.unread & reached
	s.unread &^= reached
	if s.went { // a packet that came late may be from before that
		unread &= replica.NewerThan(int(min(line.Tick-s.wentTick, replica.Window)))
	}
	cell, visible := s.Shown(line, reached)
	switch {
	case s.shown && !visible:
		ev.last = append(ev.last, s.goes(line, reached, t))
	case s.shown && cell.Class != s.class:
		ev.first = append(ev.first, s.goes(line, reached, t))
		ev.first = append(ev.first, s.appears(cell.Class, tickTime(line, replica.NewestAge(s.Held&reached), t)))
	case s.shown:
	case visible:
		// Its life began after the last tick at which the slot was empty.
		life := unread & replica.NewerThan(replica.NewestAge(s.Held&^s.Present&reached))
		ev.first = append(ev.first, s.appears(cell.Class, tickTime(line, replica.OldestAge(life), t)))
	case unread != 0: // it came and went between two calls
		age := replica.OldestAge(unread)
		ev.first = append(ev.first, s.appears(s.Cell(line.Tick-uint32(age)).Class, line.Time(age)))
		ev.last = append(ev.last, s.goes(line, reached, t))
	}
}

// tickTime returns the time of the tick of an age, or the view's if that is outside the window.
func tickTime(line *replica.Timeline, age int, view time.Duration) time.Duration {
	if age < 0 || age >= replica.Window {
		return view
	}
	return line.Time(age)
}

func (s *slot) appears(class uint8, at time.Duration) Event {
	s.shown, s.class = true, class
	return Event{Kind: Appeared, Time: at, ID: s.id, Class: int(class)}
}

// goes dates the event by the first tick without the entity.
func (s *slot) goes(line *replica.Timeline, reached uint64, view time.Duration) Event {
	empty := s.Held & reached & replica.NewerThan(replica.NewestAge(s.Present&reached))
	s.shown = false
	s.went, s.wentTick = true, line.Tick-uint32(min(replica.NewestAge(s.Held&reached), replica.Window))
	return Event{Kind: Went, Time: tickTime(line, replica.OldestAge(empty), view), ID: s.id, Class: int(s.class)}
}
