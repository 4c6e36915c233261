package predictor

import (
	"math"
	"time"

	"github.com/mlreckon/mlreckon/features/spatial"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

// A Sender decides when each avatar needs an update, and hands the updates to
// its peers. There is one mirror and one prediction for an avatar, however many
// peers see it.
//
// A Sender and its peers are for one goroutine at a time. They allocate nothing
// once the numbers of avatars, peers and unacknowledged packets stop growing.
type Sender struct {
	observer
	format  wire.Format
	period  int64   // microseconds
	limit2  float64 // the threshold, squared
	present int64   // microseconds: now, less the look-ahead

	// By the avatar's Index. Peers read levels and latest for many avatars, so
	// those are packed apart from the rest.
	mirrors []mirror
	levels  []urgency // of this tick's update
	latest  []latest
	logs    []*log

	changed []int32 // the avatars whose level is not settled
	updated []uint64
	spawned []int32

	peers    []*Peer
	joins    int
	interest *spatial.Grid // nil without an interest radius
	choice   choice
}

// A mirror is what a receiver with a perfect link shows of one avatar.
type mirror struct {
	path  wire.Trajectory
	due   int64 // when the timer sends the next update
	owed  int32 // at a fixed rate: updates sent ahead of the timer, and not yet made up for
	still bool  // likewise: the avatar was at rest at its last update
}

// latest is an avatar's newest update, as most peers need it.
type latest struct {
	id      uint64
	version uint32     // counting from 1
	delta   wire.Delta // less the update before
}

// A log holds an avatar's last few updates, by version, for peers to code against.
type log [wire.MaxBaselineAge]wire.Update

func (l *log) update(version uint32) *wire.Update { return &l[version%wire.MaxBaselineAge] }

// NewSender returns a sender with no avatars and no peers.
func NewSender(cfg Config) (*Sender, error) {
	o, err := newObserver(cfg)
	if err != nil {
		return nil, err
	}
	s := &Sender{
		observer: o,
		format:   o.traits.Format(o.cfg),
		period:   o.cfg.period().Microseconds(),
		present:  math.MinInt64,
		// A hair under, so that the bound holds however a checker rounds.
		limit2: o.cfg.Threshold * o.cfg.Threshold * (1 - 1e-9),
	}
	if cfg.InterestRadius > 0 {
		s.interest = spatial.NewGrid(keepWithin * cfg.InterestRadius)
	}
	return s, s.format.Validate()
}

// Tick takes in the avatars as they are at now, and queues the updates that are
// due for each peer. now is the game's own steady clock, from any origin, and
// must not go back. A new id spawns an avatar.
//
// Observe every avatar on every tick, moving or not. An observation that is not
// a number is left out and reported, and the rest of the tick goes ahead.
func (s *Sender) Tick(now time.Duration, observations []Observation) error {
	if err := s.setClock(now); err != nil {
		return err
	}
	moved, removed, err := s.observe(observations)
	s.present = max(s.present, s.now-s.cfg.Lookahead.Microseconds())
	s.updated, s.spawned = s.updated[:0], s.spawned[:0]
	for _, a := range removed {
		s.despawn(a.Index)
	}
	for _, a := range moved {
		s.follow(a)
	}
	for _, p := range s.peers {
		p.refresh()
	}
	for _, avatar := range s.changed {
		s.levels[avatar] = settled
	}
	s.changed = s.changed[:0]
	return err
}

// Updated returns the ids of the avatars that got an update in the last tick.
// The slice is valid until the next.
func (s *Sender) Updated() []uint64 { return s.updated }

func (s *Sender) update(a *Avatar, t int64, level urgency) {
	now, newest, log := a.Now(), &s.latest[a.Index], s.logs[a.Index]
	last := *log.update(newest.version) // read early, so that the wait for memory overlaps the prediction
	u := s.format.Quantise(&wire.Trajectory{Time: t, Pos: now.Pos, Facing: now.Facing, Motion: s.predict(a)})
	if newest.version > 0 {
		s.steady(&u, &last, now.Pos)
		if u.Warps = last.Warps; a.Teleported() {
			u.Warps = (u.Warps + 1) & 3
		}
		newest.delta = s.format.Delta(&last, &u)
	}
	newest.version++
	*log.update(newest.version) = u
	s.mirrors[a.Index].path = s.format.Trajectory(&u)
	s.updated = append(s.updated, a.ID)
	s.levels[a.Index], s.changed = level, append(s.changed, a.Index)
}

// stickiness is how many steps from its last sent position an avatar may be
// and keep it. Past a half, one that trembles on a boundary stays put.
const stickiness = 0.75

func (s *Sender) steady(u, last *wire.Update, pos Vec) {
	for axis, v := range [...]float64{pos.X, pos.Y, pos.Z} {
		if u.Vel[axis] == 0 && math.Abs(v/s.format.PosStep-float64(last.Pos[axis])) < stickiness {
			u.Pos[axis] = last.Pos[axis]
		}
	}
}

func (s *Sender) spawn(a *Avatar) {
	for int(a.Index) >= len(s.logs) {
		s.mirrors, s.levels = append(s.mirrors, mirror{}), append(s.levels, settled)
		s.latest, s.logs = append(s.latest, latest{}), append(s.logs, &log{})
	}
	s.latest[a.Index] = latest{id: a.ID}
	s.spawned = append(s.spawned, a.Index)
}

func (s *Sender) despawn(index int32) {
	if int(index) >= len(s.logs) {
		return
	}
	s.levels[index], s.changed = gone, append(s.changed, index)
	if s.interest != nil {
		s.interest.Delete(index)
	}
}
