package snapshot

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/fifo"
	"github.com/mlreckon/mlreckon/internal/pool"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/interest"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/replica"
	"github.com/mlreckon/mlreckon/predictor/motion"
)

const window = replica.Window

// How many ticks of each slot a packet tries to build on. Delta's codes read fewer than a model's.
const (
	deltaDepth = 3
	modelDepth = entropy.Depth + 1
)

// Options sets up a [Sender]. Package predictor's Config describes them. A sender that has no peers needs only the first two.
type Options struct {
	Settings motion.Settings
	Classes  []field.Class

	Axes           field.Axes
	InterestRadius float64
	MaxNear, MTU   int
	NoChecksum     bool
	// EngineDeltas starts the sender with that [Scheme].
	EngineDeltas bool
}

// A Sender holds the recent ticks of every entity, for all of its peers.
type Sender struct {
	options Options
	schema  *packet.Schema
	weights []float64 // by class
	widest  int       // the most bytes that one entity can take in a body

	game connection.Host // the game's clock
	// host is the connections' clock. It runs on through a pause, so that lost packets are still noticed.
	host      connection.Host
	pausedFor time.Duration
	// asked says that a peer has joined or written since the last tick. Without that, a tick at
	// the same time as the last is no pause: the game observes its entities in several batches.
	asked atomic.Bool

	schedule Schedule
	line     replica.Timeline
	written  [window]uint32 // the tick whose rows are in each place of the entities' rings

	entities
	gone    fifo.Queue[departure]
	world   *interest.World
	updated []uint64

	models  models
	peers   []*Peer
	leaving sync.Mutex // guards peers against those that leave at the same time

	writers pool.Pool[writer]
}

// A departure keeps an entity for a window after it has gone, so that it can be
// rewound, and so that one which returns under the same id has the same slots.
type departure struct {
	entity *entity
	tick   uint32
}

// NewSender returns a sender with no entities.
func NewSender(o Options) (*Sender, error) {
	s := &Sender{options: o, schedule: NewSchedule(o.Settings.Tick, o.Settings.Rate)}
	declared := packet.Declaration{
		Classes: o.Classes, Planar: o.Settings.Planar, Axes: o.Axes,
		Period: s.schedule.Period, Timeout: o.Settings.Timeout(), Depth: modelDepth,
	}
	if o.EngineDeltas {
		declared.Depth = deltaDepth
	}
	schema, err := packet.NewSchema(declared)
	if err != nil {
		return nil, err
	}
	const bytesPerNumber, framing, header = 5, 32, 128 // at most
	s.schema = schema
	s.widest = framing + bytesPerNumber*schema.Stride
	if need := header + s.widest; o.MTU > 0 && need > o.MTU {
		return nil, fmt.Errorf("a class of %d numbers needs an MTU of %d bytes", schema.Stride, need)
	}
	for _, class := range o.Classes {
		s.weights = append(s.weights, cmp.Or(class.Weight, 1))
	}
	s.host = connection.Host{Tick: o.Settings.Tick, MTU: o.MTU}
	s.entities = newEntities(schema, o.Settings)
	s.world = interest.NewWorld(o.InterestRadius, o.MaxNear, s.placedIndex)
	s.models.start(schema.Layouts, o.EngineDeltas)
	return s, nil
}

// Layouts returns the layouts of the classes.
func (s *Sender) Layouts() []*field.Layout { return s.schema.Layouts }

// Period returns the usual time between snapshots.
func (s *Sender) Period() time.Duration { return s.schedule.Period }

// Tick takes in the entities as they are at now, and takes a snapshot if one is due.
// It leaves out each observation that cannot be sent, and reports the first.
func (s *Sender) Tick(now time.Duration, observations []features.Observation) error {
	if now.Abs() > packet.MaxTime {
		return fmt.Errorf("the time must be within 142 years of 0, not %v", now)
	}
	if err := s.game.Advance(now); err != nil {
		return err
	}
	now = s.game.Now
	err := s.observe(now, observations)

	var ticks uint32
	switch asked := s.asked.Swap(false); {
	case !s.game.Paused():
		ticks = s.schedule.advance(now)
	case asked:
		s.pausedFor += s.schedule.Tick
		ticks = s.schedule.repeat(now)
	}
	_ = s.host.Advance(now + s.pausedFor) // neither goes back
	s.updated = s.updated[:0]
	if ticks > 0 {
		s.takeSnapshot(s.line.Tick + ticks)
	}
	return err
}

func (s *Sender) takeSnapshot(tick uint32) {
	now := s.game.Now
	s.line.Advance(tick)
	s.line.Set(0, now)
	s.written[tick%window] = tick
	s.world.Advance(s.host.Now)
	s.spawns.sortByX()
	for _, e := range s.byIndex {
		if e == nil {
			continue
		}
		if len(s.spawns) > 0 && !e.born {
			s.spawns.offer(e, s.schema.Layouts)
		}
		if e.alive && now-e.observed > s.schema.Timeout {
			s.end(e)
		}
		// One that lived only between two snapshots is in this one, and goes with the next.
		if !e.alive && e.placed {
			s.world.Remove(e.index)
			s.unlist(e)
			s.gone.Push(departure{e, tick})
			continue
		}
		s.place(e)
		s.keepRow(e, tick)
		s.updated = append(s.updated, e.id)
	}
	s.spawns = s.spawns[:0]
	s.forgetGone(tick)
	s.measureModels()
}

// connectionTime returns the time of an ack on the connections' clock. A game that has paused
// may give it on the clock of its ticks, or on one that ran on, so the nearer reading is taken.
func (s *Sender) connectionTime(now time.Duration) time.Duration {
	if now-s.game.Now > s.pausedFor/2+s.schedule.Tick {
		return now
	}
	return now + s.pausedFor
}

// place tells the interest layer where an entity is.
func (s *Sender) place(e *entity) {
	switch {
	case !e.placed:
		e.placed = true
		s.world.Spawn(e.index, e.id)
	case e.born:
		s.world.Respawn(e.index)
	}
	e.born = false
	s.world.Move(e.index, e.pos.X, e.pos.Y)
}

func (s *Sender) forgetGone(tick uint32) {
	for ; s.gone.Len() > 0 && tick-s.gone.All()[0].tick > window; s.gone.Pop(1) {
		// It may have returned since, and even have gone again.
		if e := s.gone.All()[0].entity; e.index == connection.Empty && tick-e.tick > window {
			s.recycle(e)
		}
	}
}

// Updated returns the ids in this tick's snapshot, if it took one.
func (s *Sender) Updated() []uint64 { return s.updated }

// A Row is one entity of a snapshot.
type Row struct {
	ID    uint64
	Index int32 // small, unique among the living, and reused
	Class int
	// Numbers holds what every peer is sent, and nothing that is for the owner only. It is valid until the next tick.
	Numbers []int32
	// Starts says that the entity has spawned or teleported, so that its past says nothing of this row.
	Starts bool
}

// Rows yields the entities of this tick's snapshot, if it took one.
func (s *Sender) Rows() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		if len(s.updated) == 0 {
			return
		}
		for _, e := range s.byIndex {
			if e == nil {
				continue
			}
			class := e.classes[e.tick%window]
			if !yield(Row{e.id, e.index, int(class), e.row(e.tick)[:s.schema.Layouts[class].Width], replica.Has(e.starts, 0)}) {
				return
			}
		}
	}
}

// Leave ends a peer.
func (p *Peer) Leave() {
	s := p.sender
	s.leaving.Lock()
	defer s.leaving.Unlock()
	s.peers = slices.DeleteFunc(s.peers, func(other *Peer) bool { return other == p })
}
