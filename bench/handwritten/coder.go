// Package handwritten is the snapshot coder that an engineer might write for one
// game in an afternoon. It is the best that the benchmarks have without learning.
//
// A snapshot is a difference from the newest one that the client has acknowledged.
// A position is guessed from the velocity, where that is sent. A run length skips
// the entities that are as guessed. In the others, each number takes one bit if it is
// as guessed, and otherwise also an Exp-Golomb code, whose order is tuned for that number.
// A packet's header is 5 bytes, and an ack is 2.
package handwritten

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/predictor"
)

// A Coder is what the server and its clients are both built with: the game's classes and tick, and the codes.
type Coder struct {
	config    predictor.Config
	classes   []class
	classBits uint
	codes
}

// An entity is one thing in one snapshot. Its numbers never change.
type entity struct {
	id      uint64
	class   int
	numbers []int32
}

func byID(a, b entity) int { return cmp.Compare(a.id, b.id) }

// A world is the entities of one snapshot, by rising id.
type world []entity

func (w world) equal(other world) bool {
	return slices.EqualFunc(w, other, func(a, b entity) bool {
		return a.id == b.id && a.class == b.class && slices.Equal(a.numbers, b.numbers)
	})
}

// lastID returns the greatest id, or 0.
func (w world) lastID() uint64 {
	if len(w) == 0 {
		return 0
	}
	return w[len(w)-1].id
}

type class struct {
	*field.Layout
	// order lists the numbers as they are coded, with the velocity before the position that is guessed from it.
	order []int
	// velocity gives, for each axis of a guessed position, the number that holds its velocity. It is otherwise -1.
	velocity []int
	// travel is the position steps in one tick at one step of velocity, in units of 2^-travelBits.
	travel int64
}

const travelBits = 20

// newCoder returns a coder whose orders are all 0.
func newCoder(cfg predictor.Config) (*Coder, error) {
	c := &Coder{config: cfg, classBits: uint(bits.Len(uint(len(cfg.Classes) - 1)))}
	for _, declared := range cfg.Classes {
		layout, err := field.NewLayout(declared, cfg.Planar)
		if err != nil {
			return nil, err
		}
		c.classes = append(c.classes, newClass(layout, cfg.Tick))
		c.changes = append(c.changes, make([]code, layout.Width))
		c.spawned = append(c.spawned, make([]code, layout.Width))
	}
	return c, nil
}

func newClass(layout *field.Layout, tick time.Duration) class {
	c := class{Layout: layout, velocity: slices.Repeat([]int{-1}, layout.Width)}
	fields := layout.Class.Fields
	pos := slices.IndexFunc(fields, func(f field.Field) bool { return f.Name == field.PosName })
	vel := slices.IndexFunc(fields, func(f field.Field) bool { return f.Name == field.VelName })
	if pos >= 0 && vel >= 0 {
		c.travel = int64(math.Round(fields[vel].Step * tick.Seconds() / fields[pos].Step * (1 << travelBits)))
		for axis := range layout.Spans[pos].End - layout.Spans[pos].First {
			c.velocity[layout.Spans[pos].First+axis] = layout.Spans[vel].First + axis
			c.order = append(c.order, layout.Spans[vel].First+axis)
		}
	}
	for n := range layout.Width {
		if !slices.Contains(c.order, n) {
			c.order = append(c.order, n)
		}
	}
	return c
}

// guess returns what number n is expected to be, some ticks after base. A position moves at the mean
// of the old velocity and the new. Of now, it reads only numbers that are coded before n.
func (c *class) guess(n int, base, now []int32, ticks int) int32 {
	v := c.velocity[n]
	if v < 0 {
		return base[n]
	}
	twice := (int64(base[v]) + int64(now[v])) * int64(ticks) * c.travel
	const half = 1 << travelBits // of the divisor, to round to the nearest
	return base[n] + int32((twice+half)>>(travelBits+1))
}

// miss returns how far number n is from its guess, the short way round for an angle.
func (c *class) miss(n int, base, now []int32, ticks int) int32 {
	return c.Turns[n].Wrap(now[n] - c.guess(n, base, now, ticks))
}

func (c *class) asGuessed(base, now []int32, ticks int) bool {
	return !slices.ContainsFunc(c.order, func(n int) bool { return c.miss(n, base, now, ticks) != 0 })
}

// encode appends a world as a difference from base, which is some ticks older. An empty base gives a full snapshot.
func (c *Coder) encode(buf []byte, base, now world, ticks int) []byte {
	removed, kept, spawned := compare(base, now)
	w := bitio.NewWriter(buf)
	c.writeRemovals(&w, removed)
	c.writeChanges(&w, kept, ticks)
	c.writeSpawns(&w, spawned, base.lastID())
	return w.Finish()
}

// A pair is an entity that is in both a base and a later world.
type pair struct {
	class     int
	base, now []int32
}

// compare returns the places in base of the entities that have gone, those that stay, and those that are new.
// An entity that changes its class goes, and comes again.
func compare(base, now world) (removed []int, kept []pair, spawned world) {
	for place, old := range base {
		for len(now) > 0 && now[0].id < old.id {
			spawned = append(spawned, now[0])
			now = now[1:]
		}
		if len(now) == 0 || now[0].id != old.id || now[0].class != old.class {
			removed = append(removed, place)
			continue
		}
		kept = append(kept, pair{old.class, old.numbers, now[0].numbers})
		now = now[1:]
	}
	return removed, kept, append(spawned, now...)
}

func (c *Coder) writeRemovals(w *bitio.Writer, places []int) {
	c.removals.write(w, uint64(len(places)))
	next := 0
	for _, place := range places {
		c.removalGap.write(w, uint64(place-next))
		next = place + 1
	}
}

func (c *Coder) writeChanges(w *bitio.Writer, kept []pair, ticks int) {
	var run uint64
	for _, p := range kept {
		class := &c.classes[p.class]
		if class.asGuessed(p.base, p.now, ticks) {
			run++
			continue
		}
		c.unchanged.write(w, run)
		run = 0
		for _, n := range class.order {
			c.changes[p.class][n].writeChange(w, class.miss(n, p.base, p.now, ticks))
		}
	}
	if run > 0 {
		c.unchanged.write(w, run)
	}
}

// writeSpawns gives each id as a step from the one before. Ids rise as a game goes on, so the steps are small.
func (c *Coder) writeSpawns(w *bitio.Writer, spawned world, lastID uint64) {
	c.spawns.write(w, uint64(len(spawned)))
	for _, e := range spawned {
		c.spawnID.write(w, bitio.Zigzag(int64(e.id-lastID-1)))
		lastID = e.id
		w.Bits(uint64(e.class), c.classBits)
		for n, turn := range c.classes[e.class].Turns {
			c.spawned[e.class][n].writeChange(w, turn.Wrap(e.numbers[n]))
		}
	}
}

// decode undoes encode. It trusts its bytes, since the simulated link damages none.
func (c *Coder) decode(payload []byte, base world, ticks int) world {
	r := bitio.NewReader(payload)
	now := c.readRemovals(&r, base)
	c.readChanges(&r, now, ticks)
	now = append(now, c.readSpawns(&r, base.lastID())...)
	slices.SortFunc(now, byID)
	return now
}

// readRemovals returns the entities of base that stay.
func (c *Coder) readRemovals(r *bitio.Reader, base world) world {
	kept := make(world, 0, len(base))
	for range c.removals.read(r) {
		gap := c.removalGap.read(r)
		kept = append(kept, base[:gap]...)
		base = base[gap+1:]
	}
	return append(kept, base...)
}

// readChanges gives each entity its new numbers.
func (c *Coder) readChanges(r *bitio.Reader, kept world, ticks int) {
	for len(kept) > 0 {
		run := c.unchanged.read(r)
		for i := range kept[:run] {
			c.advance(&kept[i], ticks, func(int) int32 { return 0 })
		}
		kept = kept[run:]
		if len(kept) > 0 {
			codes := c.changes[kept[0].class]
			c.advance(&kept[0], ticks, func(n int) int32 { return codes[n].readChange(r) })
			kept = kept[1:]
		}
	}
}

func (c *Coder) advance(e *entity, ticks int, miss func(n int) int32) {
	class := &c.classes[e.class]
	now := make([]int32, class.Width)
	for _, n := range class.order {
		now[n] = class.Turns[n].Add(class.guess(n, e.numbers, now, ticks), miss(n))
	}
	e.numbers = now
}

func (c *Coder) readSpawns(r *bitio.Reader, lastID uint64) world {
	spawned := make(world, c.spawns.read(r))
	for i := range spawned {
		e := &spawned[i]
		e.id = lastID + 1 + uint64(bitio.Unzigzag(c.spawnID.read(r)))
		lastID = e.id
		e.class = int(r.Bits(c.classBits))
		for n, turn := range c.classes[e.class].Turns {
			e.numbers = append(e.numbers, turn.Add(0, c.spawned[e.class][n].readChange(r)))
		}
	}
	return spawned
}
