package predictor_test

import (
	"maps"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/sim/link"
)

// A gallery is a synthetic game far from 0. Entity 1 walks and fires on every third tick, and each rocket ends in a blast.
type gallery struct {
	id     func(n int) uint64 // of the nth rocket or blast
	offset float64            // of a spawn from what it comes out of
}

func galleryConfig(tb testing.TB) predictor.Config {
	tb.Helper()
	cfg := declare(tb, sixtyHertz, "pos=1", "pos=1,vel=1")
	cfg.TeleportSpeed = 1e9
	return cfg
}

func (g gallery) at(tick int) []predictor.Observation {
	const every, flight, blast, speed = 3, 10, 3, 15 // in ticks
	walker := func(tick int) predictor.Vec { return predictor.Vec{X: 1e5 + 2*float64(tick), Y: -1e5, Z: 1e4} }
	all := []predictor.Observation{{ID: 1, Pos: walker(tick)}}
	for fired := max(tick-flight-blast+1, 0); fired <= tick; fired++ {
		if fired%every != 0 {
			continue
		}
		age := tick - fired
		pos := walker(fired).Add(predictor.Vec{Y: speed * float64(min(age, flight)), Z: g.offset * float64(fired)})
		o := predictor.Observation{ID: g.id(2 * fired / every), Class: 1, Pos: pos, Vel: predictor.Vec{Y: 60 * speed}}
		if age >= flight {
			pos.X += g.offset
			o = predictor.Observation{ID: g.id(2*fired/every + 1), Pos: pos}
		}
		all = append(all, o)
	}
	return all
}

// step plays a tick, and removes what the last one had and this one lacks.
func (g gallery) step(m *match) {
	gone := map[uint64]bool{}
	for _, o := range g.at(m.tick) {
		gone[o.ID] = true
	}
	all := g.at(m.tick + 1)
	for _, o := range all {
		delete(gone, o.ID)
	}
	for _, id := range slices.Sorted(maps.Keys(gone)) {
		m.sender.Remove(id)
	}
	m.step(all)
}

func countFrom(first uint64) func(int) uint64 {
	return func(n int) uint64 { return first + uint64(n) }
}

func hashedID(n int) uint64 { return uint64(n+2) * 0x9e3779b97f4a7c15 }

func TestASpawnCostsLessBesideAnotherEntityAndWithTheNextID(t *testing.T) {
	const ticks, spawns = 600, 400
	cost := func(g gallery) float64 {
		m := newMatch(t, galleryConfig(t), link.Config{Reliable: true}, 0)
		for range ticks {
			g.step(m)
			var e wire.Entity
			for _, o := range g.at(m.tick) {
				if _, ok := m.receiver.Newest(o.ID, &e); !ok || e.Pos != o.Pos {
					t.Fatalf("at tick %d entity %d is at %v (%t), want %v", m.tick, o.ID, e.Pos, ok, o.Pos)
				}
			}
		}
		return float64(m.peer.Stats().Payload) / spawns
	}
	usual := cost(gallery{id: countFrom(2)})
	for name, c := range map[string]struct {
		gallery
		least, most float64 // bytes a spawn over the usual
	}{
		"ids that count up from a large one": {gallery{id: countFrom(1 << 60)}, 0, 0.2},
		"hashed ids":                         {gallery{id: hashedID}, 8, 16},
		"spawns far from everything":         {gallery{id: countFrom(2), offset: 1000}, 4, 8},
	} {
		if more := cost(c.gallery) - usual; more < c.least || more > c.most {
			t.Errorf("%s cost %.1f bytes more, want %g to %g", name, more, c.least, c.most)
		}
	}
}

func TestARocketFliesOnIfThePacketsAfterItsFirstAreLost(t *testing.T) {
	m := newMatch(t, galleryConfig(t), link.Config{}, 0)
	g := gallery{id: countFrom(2)}
	for range 30 {
		g.step(m)
	}
	fired, all := m.gameTime(), g.at(m.tick)
	rocket := all[len(all)-1]
	for after, want := range map[time.Duration]float64{0: 0, 2: 30, 60: 90} { // it stops after 100 ms
		got := m.drawn(wire.View{Time: fired + sixtyHertz*after})[rocket.ID]
		if flown := got.Pos.Y - rocket.Pos.Y; math.Abs(flown-want) > 0.01 {
			t.Errorf("%d ticks after its only snapshot it has flown %g, want %g", after, flown, want)
		}
	}
}
