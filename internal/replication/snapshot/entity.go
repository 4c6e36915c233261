package snapshot

import (
	"math"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
	"github.com/mlreckon/mlreckon/predictor/motion"
	"github.com/mlreckon/mlreckon/trace"
)

// MaxEntities is the most that one sender holds.
const MaxEntities = 1 << 18

type entity struct {
	// Peers read these most.
	tick    uint32 // of the newest row
	change  uint32 // a running sum of how much it has changed, in which a usual step is usualChange; it wraps
	starts  uint64 // the ticks at which it spawned or teleported, from the newest row's back
	records recordCache

	ring    []int32 // a row for each tick of the window
	classes [window]uint8

	id     uint64
	index  int32 // connection.Empty once it has gone
	alive  bool  // the game has not removed it
	placed bool  // it is in the newest snapshot

	// As last observed.
	class    uint8
	cut      bool // it has spawned or teleported since the last snapshot
	born     bool // it has spawned since then
	stepped  bool // it has been observed more than once
	latest   []int32
	pos      trace.Vec
	observed time.Duration
	pace     trace.Pace
	next     *entity // the one observed after it

	rowPos trace.Vec // in the newest row
	origin origin
}

func (e *entity) row(tick uint32) []int32 {
	stride := len(e.latest)
	return e.ring[int(tick%window)*stride:][:stride]
}

// entities holds what the game has observed.
type entities struct {
	declared *packet.Schema
	byID     map[uint64]*entity
	byIndex  []*entity // nil where there is none
	free     []int32   // indices
	spare    []*entity
	living   int
	last     *entity // observed

	spawns    spawns
	removals  []uint64 // for the next tick
	teleports teleportRules
	usualStep float64 // a running mean of the moves between snapshots
	recorder  Recorder

	// Scratch for one observation.
	converted features.Observation
	values    []float64
	numbers   []int32
}

func newEntities(s *packet.Schema, set motion.Settings) entities {
	return entities{
		declared: s, byID: make(map[uint64]*entity), last: new(entity),
		teleports: newTeleportRules(set, len(s.Layouts)), recorder: noRecorder{}, numbers: make([]int32, s.Stride),
	}
}

// find returns the entity with an id, living or not, or nil.
func (es *entities) find(id uint64) *entity {
	// Games list their entities in much the same order each tick, and following that order is far quicker than a large map.
	if e := es.last.next; e != nil && e.id == id && e.alive {
		return e
	}
	return es.byID[id]
}

// placedIndex returns the index of an entity of the newest snapshot.
func (es *entities) placedIndex(id uint64) (int32, bool) {
	if e := es.byID[id]; e != nil && e.placed {
		return e.index, true
	}
	return 0, false
}

// begin starts a life under an id, whose entity is e if it has one.
func (es *entities) begin(e *entity, id uint64) *entity {
	if e == nil {
		e = es.newEntity()
		e.id = id
		es.byID[id] = e
	}
	if e.index == connection.Empty {
		es.list(e)
	}
	if !e.born {
		es.spawns = append(es.spawns, e)
	}
	e.alive, e.born, e.stepped = true, true, false
	e.pace = trace.Pace{}
	e.origin = origin{distance: farthestOrigin}
	es.living++
	return e
}

func (es *entities) newEntity() *entity {
	if last := len(es.spare) - 1; last >= 0 {
		e := es.spare[last]
		es.spare = es.spare[:last]
		return e
	}
	stride := es.declared.Stride
	numbers := make([]int32, (1+window)*stride)
	return &entity{index: connection.Empty, latest: numbers[:stride], ring: numbers[stride:]}
}

func (es *entities) list(e *entity) {
	if last := len(es.free) - 1; last >= 0 {
		e.index, es.free = es.free[last], es.free[:last]
		es.byIndex[e.index] = e
		return
	}
	e.index = int32(len(es.byIndex))
	es.byIndex = append(es.byIndex, e)
}

// end ends an entity's life. It stays listed until a snapshot.
func (es *entities) end(e *entity) {
	e.alive = false
	es.living--
	es.recorder.Remove(e.index)
}

func (es *entities) unlist(e *entity) {
	es.byIndex[e.index] = nil
	es.free = append(es.free, e.index)
	e.index = connection.Empty
	e.placed = false
}

func (es *entities) recycle(e *entity) {
	if es.byID[e.id] == e {
		delete(es.byID, e.id)
		es.spare = append(es.spare, e)
	}
}

// usualChange is what a usual step adds to [entity.change].
const usualChange = 16

// keepRow puts an entity's latest numbers in the snapshot of a tick.
func (es *entities) keepRow(e *entity, tick uint32) {
	width := es.declared.Layouts[e.class].Width
	if !e.cut && !slices.Equal(e.row(e.tick)[:width], e.latest[:width]) {
		e.change += es.sizeOfChange(e.pos.Sub(e.rowPos).Norm())
	}
	copy(e.row(tick), e.latest)
	e.classes[tick%window] = e.class
	e.rowPos = e.pos
	e.starts <<= tick - e.tick
	if e.cut {
		e.starts |= 1
	}
	e.cut = false
	e.tick = tick
	e.records.clear()
}

// sizeOfChange weighs a row that differs from the last, given how far the entity moved.
// A change of anything else, such as a door that opens, counts as a usual step.
func (es *entities) sizeOfChange(moved float64) uint32 {
	const (
		memory  = 1024 // moves
		largest = 64   // usual steps
	)
	if moved == 0 {
		return usualChange
	}
	if es.usualStep == 0 {
		es.usualStep = moved
	}
	steps := math.Min(moved/es.usualStep, largest)
	es.usualStep *= 1 + (steps-1)/memory
	return 1 + uint32(usualChange*steps)
}
