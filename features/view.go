package features

import (
	"cmp"
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/features/spatial"
	"github.com/mlreckon/mlreckon/trace"
)

const (
	// Opening is the width of the field of view, centred on the facing.
	Opening = 80 * math.Pi / 180
	// Tolerance is how far a heading may be off and still count as right.
	Tolerance = 15 * math.Pi / 180
)

// TableOptions fixes what a field-of-view row means. See [Game.Table] for defaults.
type TableOptions struct {
	Tick          float64     `json:"tick"` // seconds
	Step          float64     `json:"step"` // seconds; a whole number of ticks
	ViewRadius    float64     `json:"view_radius"`
	TeleportSpeed float64     `json:"teleport_speed"`
	NPCs          []trace.NPC `json:"npcs,omitempty"`
	Inputs        Inputs      `json:"features,omitempty"`
}

// A View makes field-of-view rows. It is safe for concurrent use.
type View struct {
	opts      TableOptions
	columns   []Column
	npcs      *spatial.Grid
	functions []float32 // each NPC's level
}

// NewView returns the view that opts describes. Its tick, step and radius must be positive.
func NewView(opts TableOptions) *View {
	v := &View{opts: opts, npcs: spatial.NewGrid(opts.ViewRadius)}
	var levels []string
	for i, npc := range opts.NPCs {
		v.npcs.Put(int32(i), npc.X, npc.Y)
		levels = append(levels, npc.Function)
	}
	slices.Sort(levels)
	levels = slices.Compact(levels)
	for _, npc := range opts.NPCs {
		level, _ := slices.BinarySearch(levels, npc.Function)
		v.functions = append(v.functions, float32(level))
	}
	v.columns = viewColumns(opts.Inputs, levels)
	return v
}

// Columns describes the [ViewWidth] values of a row.
func (v *View) Columns() []Column { return v.columns }

// Needs returns what a world must keep for this view.
func (v *View) Needs() Needs { return Needs{Memory: 2 * v.opts.Step, Radius: v.opts.ViewRadius} }

// A Bearing holds the compass angles that a row's relative angles start from.
type Bearing struct {
	Previous  float64 // the heading over the last step; NaN if the avatar stood still
	Facing    float64 // the facing, else the last heading, else NaN
	Reference float64 // turns are measured from here: Previous, else Facing, else 0; always 0 for [Paper]
}

// Row fills row, which is [ViewWidth] long, for an avatar at its present.
func (v *View) Row(a *Avatar, row []float32) Bearing {
	now := a.Now()
	tickAgo, stepAgo := a.At(-v.opts.Tick), a.At(-v.opts.Step)
	last, _ := velocity(tickAgo, now)
	step, _ := velocity(stepAgo, now)
	before, _ := velocity(a.At(-2*v.opts.Step), stepAgo)

	b := Bearing{Previous: step.Heading(), Facing: trace.Wrap(a.facing())}
	switch {
	case !math.IsNaN(b.Previous):
		b.Reference = b.Previous
	case !math.IsNaN(b.Facing):
		b.Reference = b.Facing
	}
	lastTurn := trace.Wrap(last.Heading() - b.Reference)
	lastFacingTurn := trace.Wrap(now.Facing - tickAgo.Facing)

	for i, value := range [colAvatars]float64{
		colX:              now.Pos.X,
		colY:              now.Pos.Y,
		colFacing:         b.Facing,
		colHeading:        b.Previous,
		colFacingOffset:   trace.Wrap(b.Facing - b.Reference),
		colSpeed:          step.Flat().Norm(),
		colLastSpeed:      last.Flat().Norm(),
		colLastTurn:       lastTurn,
		colLastBend:       math.Abs(lastTurn),
		colSpeedBefore:    before.Flat().Norm(),
		colTurnBefore:     trace.Wrap(b.Previous - before.Heading()),
		colFacingTurn:     trace.Wrap(now.Facing - stepAgo.Facing),
		colLastFacingTurn: lastFacingTurn,
		colSteer:          trace.Wrap(lastTurn + lastFacingTurn/2),
		colSteadyFor:      min(now.T-a.changed.T, 30*v.opts.Step),
	} {
		row[i] = float32(value)
	}
	v.fillSlots(a, b.Facing, row)
	if v.opts.Inputs == Paper {
		b.Reference = 0
		for c := colAvatars; c < ViewWidth; c++ {
			if v.columns[c].Kind == Angle {
				row[c] = float32(trace.Wrap(float64(row[c]) + b.Facing))
			}
		}
	}
	return b
}

// fillSlots describes the nearest avatars and NPCs in view.
func (v *View) fillSlots(a *Avatar, facing float64, row []float32) {
	for i := colAvatars; i < ViewWidth; i++ {
		row[i] = float32(math.NaN())
	}
	if math.IsNaN(facing) {
		return
	}
	pos := a.Now().Pos
	avatars := nearestInView{ahead: trace.Toward(facing)}
	npcs := avatars

	for n := range a.Neighbours() {
		avatars.offer(n.Index, spatial.Offset{X: n.Offset.X, Y: n.Offset.Y, Distance2: n.Distance2})
	}
	for slot := range avatars.count {
		avatars.write(slot, pos, row[colAvatars+slot*avatarWidth:])
	}
	for i, at := range v.npcs.Within(pos.X, pos.Y, v.opts.ViewRadius) {
		npcs.offer(i, at)
	}
	for slot := range npcs.count {
		cells := row[colNPCs+slot*npcWidth:]
		npcs.write(slot, pos, cells)
		cells[avatarWidth] = v.functions[npcs.nearest[slot].index]
	}
}

// nearestInView keeps the nearest things inside the opening, nearest first.
type nearestInView struct {
	ahead   trace.Vec
	nearest [Slots]visible
	count   int
}

type visible struct {
	spatial.Offset
	index int32
}

// before breaks ties by place and then by index, so that the order in which
// things are offered does not show.
func (s visible) before(t visible) bool {
	if s.Distance2 != t.Distance2 {
		return s.Distance2 < t.Distance2
	}
	return cmp.Or(cmp.Compare(s.X, t.X), cmp.Compare(s.Y, t.Y), cmp.Compare(s.index, t.index)) < 0
}

var cosHalfOpening = math.Cos(Opening / 2)

// offer considers one thing. What stands exactly on the avatar has no
// direction, and is not in view.
func (s *nearestInView) offer(index int32, at spatial.Offset) {
	along := at.X*s.ahead.X + at.Y*s.ahead.Y
	if along <= 0 || along*along < cosHalfOpening*cosHalfOpening*at.Distance2 {
		return
	}
	it := visible{at, index}
	if s.count < Slots {
		s.count++
	} else if !it.before(s.nearest[Slots-1]) {
		return
	}
	i := s.count - 1
	for ; i > 0 && it.before(s.nearest[i-1]); i-- {
		s.nearest[i] = s.nearest[i-1]
	}
	s.nearest[i] = it
}

func (s *nearestInView) write(slot int, from trace.Vec, cells []float32) {
	at := s.nearest[slot]
	cells[0], cells[1] = float32(from.X+at.X), float32(from.Y+at.Y)
	cells[2] = float32(math.Sqrt(at.Distance2))
	cells[3] = float32(math.Atan2(at.Y*s.ahead.X-at.X*s.ahead.Y, at.X*s.ahead.X+at.Y*s.ahead.Y))
}
