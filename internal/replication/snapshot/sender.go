package snapshot

import (
	"fmt"
	"math"
	"time"

	"github.com/mlreckon/mlreckon/internal/fifo"
	"github.com/mlreckon/mlreckon/internal/pool"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/interest"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

// A Schedule says which of a game's ticks are network ticks.
type Schedule struct {
	Tick, Period time.Duration
	last         time.Duration
	started      bool
}

// NewSchedule returns the schedule of about rate snapshots a second, in whole
// ticks so that they are evenly spaced. A rate of 0 is every tick.
func NewSchedule(tick time.Duration, rate float64) Schedule {
	s := Schedule{Tick: tick, Period: tick}
	if rate > 0 {
		s.Period *= time.Duration(max(math.Round(1/rate/tick.Seconds()), 1))
	}
	return s
}

// Advance returns by how many network ticks now is past the last one; 0 if none is due.
func (s *Schedule) Advance(now time.Duration) uint32 {
	since := now - s.last
	switch {
	case !s.started:
		since = s.Period
	case since == 0, s.Period > s.Tick && since < s.Period-s.Tick/2:
		return 0
	}
	s.started, s.last = true, now
	return uint32(min(max(since/s.Period+since%s.Period*2/s.Period, 1), window))
}

// A Sender holds the recent ticks of every entity, for all of its peers.
type Sender struct {
	host     *connection.Host
	world    *interest.World
	schema   *schema
	schedule Schedule
	line     timeline

	model, nextModel *entropy.Model // nil for delta alone

	byAvatar []*entity // nil where there is none
	byID     map[uint64]*entity
	gone     fifo.Queue[departure]
	spare    []*entity
	scratch  []int32
	updated  []uint64

	writers pool.Pool[writer]
}

// An entity outlives its avatar by a window, so that it can be rewound, and so
// that one which returns under the same id has the same slots.
type entity struct {
	// Peers read these most.
	tick    uint32 // of the newest row
	starts  uint64 // from that tick back
	records recordCache

	id     uint64
	avatar int32 // connection.Empty once it is gone
	class  uint8
	cut    bool    // it has spawned or teleported since the last tick
	latest []int32 // as last observed

	rows
}

type departure struct {
	entity *entity
	tick   uint32
}

// NewSender returns a sender of the world's avatars. The schema's period is the schedule's.
func NewSender(host *connection.Host, world *interest.World, declared Schema, schedule Schedule) (*Sender, error) {
	if _, err := Layouts(declared.Classes, declared.Planar); err != nil {
		return nil, err
	}
	declared.Period = schedule.Period
	s := &Sender{host: host, world: world, schedule: schedule, byID: make(map[uint64]*entity)}
	var err error
	if s.schema, err = newSchema(declared.bytes()); err != nil {
		return nil, err
	}
	const bytesPerNumber, framing = 5, 32 // at most
	if need := maxHeader + framing + bytesPerNumber*s.schema.stride; need > host.MTU {
		return nil, fmt.Errorf("a class of %d numbers needs an MTU of %d bytes", s.schema.stride, need)
	}
	s.scratch = make([]int32, s.schema.stride)
	return s, nil
}

// SetModel has the next ticks coded with a model, or by delta if it is nil.
func (s *Sender) SetModel(m *entropy.Model) error {
	if m != nil {
		if err := m.Fits(s.schema.layouts); err != nil {
			return err
		}
	}
	s.nextModel = m
	return nil
}

// Observe takes in an avatar's fields. After an error the avatar is as it was.
func (s *Sender) Observe(avatar int32, id uint64, class int, state *field.State) error {
	if class < 0 || class >= len(s.schema.layouts) {
		return fmt.Errorf("class %d is not among the %d declared", class, len(s.schema.layouts))
	}
	for int(avatar) >= len(s.byAvatar) {
		s.byAvatar = append(s.byAvatar, nil)
	}
	e := s.byAvatar[avatar]
	var previous []int32
	if e != nil && int(e.class) == class {
		previous = e.latest
	}
	if err := s.schema.layouts[class].Quantise(s.scratch, previous, state); err != nil {
		return err
	}
	if e == nil {
		e = s.spawn(avatar, id)
	}
	e.class, e.cut = uint8(class), e.cut || previous == nil
	copy(e.latest, s.scratch)
	return nil
}

// Has reports whether an avatar has been observed without an error.
func (s *Sender) Has(avatar int32) bool {
	return int(avatar) < len(s.byAvatar) && s.byAvatar[avatar] != nil
}

func (s *Sender) spawn(avatar int32, id uint64) *entity {
	e := s.byID[id]
	switch n := len(s.spare); {
	case e != nil:
	case n > 0:
		e, s.spare = s.spare[n-1], s.spare[:n-1]
	default:
		numbers := make([]int32, (1+window)*s.schema.stride)
		e = &entity{latest: numbers[:s.schema.stride], rows: rows{ring: numbers[s.schema.stride:]}, tick: s.line.tick - window}
	}
	e.id, e.avatar, s.byID[id], s.byAvatar[avatar] = id, avatar, e, e
	return e
}

// Teleport says that an avatar did not travel to where it was last observed.
func (s *Sender) Teleport(avatar int32) { s.byAvatar[avatar].cut = true }

// Remove ends an avatar's life.
func (s *Sender) Remove(avatar int32) {
	if !s.Has(avatar) {
		return
	}
	e := s.byAvatar[avatar]
	if s.byAvatar[avatar] = nil; e.avatar == avatar {
		e.avatar = connection.Empty
		s.gone.Push(departure{e, s.line.tick})
	}
}

// Finish ends a tick of the game, and takes a snapshot if one is due.
func (s *Sender) Finish() {
	s.updated = s.updated[:0]
	ticks := s.schedule.Advance(s.host.Now)
	if ticks == 0 {
		return
	}
	tick := s.line.tick + ticks
	s.line.tick, s.line.known, s.line.times[tick%window] = tick, s.line.known<<ticks|1, s.host.Now
	s.model = s.nextModel
	for _, e := range s.byAvatar {
		if e == nil {
			continue
		}
		copy(e.row(tick, s.schema.stride), e.latest)
		if e.starts <<= tick - e.tick; e.cut {
			e.starts |= 1
		}
		e.tick, e.classes[tick%window], e.cut = tick, e.class, false
		e.records.clear()
		s.updated = append(s.updated, e.id)
	}
	for ; s.gone.Len() > 0 && tick-s.gone.All()[0].tick > window; s.gone.Pop(1) {
		// It may have returned since, and even have gone again.
		if e := s.gone.All()[0].entity; e.avatar == connection.Empty && tick-e.tick > window && s.byID[e.id] == e {
			delete(s.byID, e.id)
			s.spare = append(s.spare, e)
		}
	}
}

// Updated returns the ids in this tick's snapshot, if it took one.
func (s *Sender) Updated() []uint64 { return s.updated }
