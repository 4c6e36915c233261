package snapshot

import (
	"fmt"
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

// A Recorder is shown each observation that a sender takes, with z up.
type Recorder interface {
	Add(now time.Duration, index int32, o *features.Observation)
	Remove(index int32)
	Flush()
}

type noRecorder struct{}

func (noRecorder) Add(time.Duration, int32, *features.Observation) {}
func (noRecorder) Remove(int32)                                    {}
func (noRecorder) Flush()                                          {}

// SetRecorder has the next ticks recorded.
func (es *entities) SetRecorder(r Recorder) { es.recorder = r }

// Remove ends an entity's life, from the next tick on. An unknown id is ignored.
func (es *entities) Remove(id uint64) { es.removals = append(es.removals, id) }

// observe takes in one tick. An observation that it refuses has no effect, and the first such is reported.
func (es *entities) observe(now time.Duration, observations []features.Observation) (refusal error) {
	for _, id := range es.removals {
		if e := es.byID[id]; e != nil && e.alive {
			es.end(e)
		}
	}
	es.removals = es.removals[:0]
	for i := range observations {
		if err := es.take(now, &observations[i]); err != nil && refusal == nil {
			refusal = fmt.Errorf("avatar %d: %w", observations[i].ID, err)
		}
	}
	es.recorder.Flush()
	return refusal
}

func (es *entities) take(now time.Duration, o *features.Observation) error {
	if err := es.check(o); err != nil {
		return err
	}
	layout := es.declared.Layouts[o.Class]
	state := field.State{Pos: o.Pos, Vel: o.Vel, Facing: o.Facing, Rotation: o.Rotation, Values: o.Values}
	if es.declared.Axes != field.ZUp {
		o = es.convert(o, layout, &state)
	}

	e := es.find(o.ID)
	living := e != nil && e.alive
	if !living && es.living >= MaxEntities {
		return fmt.Errorf("there are already %d avatars, which is the limit", MaxEntities)
	}
	var previous []int32
	if living && int(e.class) == o.Class {
		previous = e.latest
	}
	if err := layout.Quantise(es.numbers, previous, &state); err != nil {
		return err
	}

	if !living {
		e = es.begin(e, o.ID)
	}
	if previous == nil || es.teleports.judge(e, o, now) {
		e.cut = true
	}
	e.class = uint8(o.Class)
	e.pos, e.observed = o.Pos, now
	copy(e.latest, es.numbers)
	es.last.next = e
	es.last = e
	es.recorder.Add(now, e.index, o)
	return nil
}

// check refuses what no field's own range would.
func (es *entities) check(o *features.Observation) error {
	const limit = 1e100
	layouts := es.declared.Layouts
	switch {
	case o.Class < 0 || o.Class >= len(layouts):
		return fmt.Errorf("class %d is not among the %d declared", o.Class, len(layouts))
	case !features.InBounds(o, limit):
		return fmt.Errorf("position %v, velocity %v or facing %v is not a number within ±%g", o.Pos, o.Vel, o.Facing, limit)
	}
	return layouts[o.Class].CheckValues(o.Values)
}

// convert turns a state from the engine's axes, and returns the same as an observation. It leaves the game's values alone.
func (es *entities) convert(o *features.Observation, l *field.Layout, s *field.State) *features.Observation {
	es.values = append(es.values[:0], o.Values...)
	s.Values = es.values
	es.declared.Axes.FromEngine(l, s)
	c := &es.converted
	*c = *o
	c.Pos, c.Vel, c.Facing, c.Rotation, c.Values = s.Pos, s.Vel, s.Facing, s.Rotation, s.Values
	return c
}
