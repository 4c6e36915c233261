package predictor_test

import (
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/sim/link"
)

var connections = flag.Uint64("connections", 24, "how many random connections the property test plays")

// The fields of a random world, after pos: all are in Values.
const (
	healthValue = iota
	stampValue  // the step of the game at which the entity was observed
	ammoValue   // for the owner only
)

// A randomGame plays one connection through random spells of trouble, and checks its client on every tick.
type randomGame struct {
	*match
	rng  *rand.Rand
	net  link.Config
	size uint64

	steps  int
	living map[uint64]*predictor.Observation
	// What each entity was at each step, and the game's time then.
	truth map[uint64]map[int]predictor.Observation
	times []time.Duration

	owned    uint64
	everOwn  map[uint64]bool
	relevant func(id uint64) bool

	sentMessages, gotMessages uint32
	scene                     map[uint64]bool // what the events have said is there
	shots                     []shot
	lastView                  time.Duration
	rewound                   int
}

type shot struct {
	view  wire.View
	drawn map[uint64]wire.Entity
}

func newRandomGame(t *testing.T, seed uint64) *randomGame {
	t.Helper()
	rng := rand.New(rand.NewPCG(seed, 18))
	fields, err := predictor.ParseFields("pos=1,health=1,stamp=discrete,ammo=owner:discrete")
	if err != nil {
		t.Fatal(err)
	}
	cfg := predictor.Config{
		Tick: []time.Duration{16 * ms, fastTick}[rng.IntN(2)], Classes: []predictor.Class{{Fields: fields}},
		TeleportSpeed: 1e9, NoLearning: true, MTU: wire.MinPacket, NoChecksum: rng.IntN(2) == 0,
	}
	if rng.IntN(4) == 0 {
		cfg.Model = engineDeltas(t)
	}
	g := &randomGame{
		rng: rng, size: []uint64{8, 40, 40, 200}[rng.IntN(4)],
		net:    link.Config{Latency: time.Duration(rng.IntN(6)) * cfg.Tick, Jitter: time.Duration(rng.IntN(3)) * cfg.Tick / 2, Duplicate: 0.02},
		living: map[uint64]*predictor.Observation{}, truth: map[uint64]map[int]predictor.Observation{},
	}
	g.match = newMatchWith(t, cfg, g.net, seed, ackKinds[seed%3])
	g.reset()
	return g
}

// reset forgets all that belongs to a connection.
func (g *randomGame) reset() {
	g.everOwn, g.scene, g.shots = map[uint64]bool{}, map[uint64]bool{}, nil
	g.sentMessages, g.gotMessages = 0, 0
	g.lastView = math.MinInt64
	g.relevant = func(uint64) bool { return true }
	g.own(g.rng.Uint64N(g.size))
}

func (g *randomGame) own(id uint64) {
	g.owned, g.everOwn[id] = id, true
	g.check(g.peer.Own(id))
}

// spell plays some ticks with one kind of trouble.
func (g *randomGame) spell() {
	ticks, net := 20+g.rng.IntN(130), g.net
	play := func() {
		for range ticks {
			g.step(g.observe(true))
			g.look()
		}
	}
	g.budget = []int{math.MaxInt, math.MaxInt, 1000, wire.MinPacket, 60}[g.rng.IntN(5)]
	kind := g.rng.IntN(9)
	g.t.Logf("tick %d: trouble of kind %d, with a budget of %d", g.tick, kind, g.budget)
	switch kind {
	case 0:
		if g.acks != reliable {
			g.cutOff(g.net, play)
			return
		}
	case 1:
		for range ticks / 4 {
			g.pause(g.observe(false))
			g.look()
		}
		return
	case 2:
		g.join()
		g.setLink(g.net, uint64(g.tick))
		g.reset()
	case 3:
		every := 2 + g.rng.Uint64N(5)
		g.relevant = func(id uint64) bool { return id%every != 0 }
		g.peer.SetRelevant(slices.DeleteFunc(ids(g.size), func(id uint64) bool { return !g.relevant(id) }))
	case 4:
		g.own(g.rng.Uint64N(g.size))
	default:
		net.Loss, net.Burst = []float64{0.02, 0.05, 0.3}[g.rng.IntN(3)], float64(1+2*g.rng.IntN(2))
	}
	if g.acks != reliable {
		g.setLink(net, uint64(g.tick))
	}
	play()
}

func ids(n uint64) (all []uint64) {
	for id := range n {
		all = append(all, id)
	}
	return all
}

const topSpeed = 8 // along each axis, in a step

// observe moves the world on by a step, with some spawns, removals, teleports and messages.
func (g *randomGame) observe(moves bool) []predictor.Observation {
	for id := range g.size {
		o, luck := g.living[id], g.rng.IntN(400)
		switch {
		case o == nil && luck < 20:
			// Far from 0 and near others, so that many are coded against an origin.
			pos := predictor.Vec{X: float64(g.rng.IntN(300)), Y: 5000, Z: 5000}
			g.living[id] = &predictor.Observation{ID: id, Pos: pos, Values: []float64{100, 0, 0}}
		case o == nil:
		case luck < 2:
			g.sender.Remove(id)
			delete(g.living, id)
		case moves:
			o.Teleported = luck == 2
			o.Pos.X += float64(g.rng.IntN(topSpeed))
			if luck > 380 {
				o.Values[healthValue] = float64(g.rng.IntN(101))
			}
		}
	}
	if g.rng.IntN(4) == 0 {
		message := binary.LittleEndian.AppendUint32(nil, g.sentMessages)
		switch err := g.peer.Send(append(message, make([]byte, g.rng.IntN(8)*g.rng.IntN(8)*g.rng.IntN(8))...)); {
		case err == nil:
			g.sentMessages++
		case !errors.Is(err, predictor.ErrBacklog):
			g.check(err)
		}
	}
	return g.observations(moves)
}

func (g *randomGame) observations(timePasses bool) (all []predictor.Observation) {
	at := g.gameTime()
	if timePasses {
		at += g.config.Tick
	}
	g.times = append(g.times, at)
	for _, id := range slices.Sorted(maps.Keys(g.living)) {
		o := *g.living[id]
		o.Values = []float64{o.Values[healthValue], float64(g.steps), float64(1000 + g.steps%50)}
		if g.truth[id] == nil {
			g.truth[id] = map[int]predictor.Observation{}
		}
		g.truth[id][g.steps] = o
		all = append(all, o)
	}
	g.steps++
	return all
}

// look checks what the client draws on this tick.
func (g *randomGame) look() {
	view := g.view()
	drawn := g.drawn(view)
	if len(drawn) > 0 {
		if view.Time < g.lastView {
			g.t.Fatalf("tick %d: the view time went back from %v to %v", g.tick, g.lastView, view.Time)
		}
		g.lastView = view.Time
	}
	for _, e := range drawn {
		g.check(g.wasSent(e, view.Time))
	}
	g.takeEvents(view)
	if !slices.Equal(slices.Sorted(maps.Keys(g.scene)), slices.Sorted(maps.Keys(drawn))) {
		g.t.Fatalf("tick %d: events leave %v, and the view has %v", g.tick, slices.Sorted(maps.Keys(g.scene)), slices.Sorted(maps.Keys(drawn)))
	}

	travel := 1 + int((g.net.Latency+g.net.Jitter)/g.config.Tick) // of a shot, in ticks
	g.shots = append(g.shots, shot{view, drawn})
	if len(g.shots) > travel {
		g.check(g.rewinds(g.shots[0]))
		g.shots = g.shots[1:]
	}
}

// wasSent reports a drawn value that is not between two that were sent. An entity's stamp says which step it is drawn from.
func (g *randomGame) wasSent(e wire.Entity, at time.Duration) error {
	step := int(e.Values[stampValue])
	from, ok := g.truth[e.ID][step]
	if !ok || g.times[step] > at {
		return fmt.Errorf("entity %d is drawn at %v from step %d, which it did not have then", e.ID, at, step)
	}
	if ammo := e.Values[ammoValue]; !math.IsNaN(ammo) && (!g.everOwn[e.ID] || ammo != from.Values[ammoValue]) {
		return fmt.Errorf("entity %d is drawn with %g rounds at step %d", e.ID, ammo, step)
	}
	lowest, highest, furthest := from.Values[healthValue], from.Values[healthValue], from.Pos.X
	for later := step; later < g.steps && (e.Values[healthValue] != lowest || e.Pos.X > furthest); later++ {
		if o, ok := g.truth[e.ID][later]; ok {
			lowest, highest = min(lowest, o.Values[healthValue]), max(highest, o.Values[healthValue])
			furthest = max(furthest, o.Pos.X)
		}
	}
	extrapolation := topSpeed * float64(100*ms) / float64(g.config.Tick)
	if health := e.Values[healthValue]; health < lowest || health > highest || e.Pos.X < from.Pos.X || e.Pos.X > furthest+extrapolation {
		return fmt.Errorf("entity %d is drawn as %v from step %d, where it was %v", e.ID, e, step, from)
	}
	return nil
}

func (g *randomGame) takeEvents(view wire.View) {
	for event := range g.receiver.Events(view) {
		switch event.Kind {
		case wire.Message:
			if number := binary.LittleEndian.Uint32(event.Data); number != g.gotMessages || event.Time > view.Time {
				g.t.Fatalf("tick %d: got message %d of %v at %v, want number %d", g.tick, number, event.Time, view.Time, g.gotMessages)
			}
			g.gotMessages++
		case wire.Appeared, wire.Went:
			if g.scene[event.ID] != (event.Kind == wire.Went) {
				g.t.Fatalf("tick %d: the event %+v repeats the one before", g.tick, event)
			}
			g.scene[event.ID] = true
			if event.Kind == wire.Went {
				delete(g.scene, event.ID)
			}
		}
	}
}

// rewinds reports an entity that the server rewinds to anything but what was drawn. It may refuse a view that is old.
func (g *randomGame) rewinds(s shot) error {
	const surelyRecent = 40 // steps
	old := s.view.Time <= g.times[max(g.steps-surelyRecent, 0)] || g.receiver.Stats(g.now()).Stalled && g.peer.Stats().Loss > 0.5
	var got wire.Entity
	stride := 1 + g.size/20 // which keeps the test quick
	for id := uint64(g.tick) % stride; id < g.size; id += stride {
		want, drawn := s.drawn[id]
		switch ok := g.peer.Rewind(s.view, id, &got); {
		case ok && drawn && same(got, want):
			g.rewound++
		case ok || drawn && !old:
			return fmt.Errorf("entity %d is rewound to %v (%t) at %v, and was drawn as %v (%t)", id, got, ok, s.view.Time, want, drawn)
		}
	}
	return nil
}

// settle lets the world stand still on a good link, and checks that the client then has it all.
func (g *randomGame) settle() {
	g.budget = math.MaxInt
	if g.acks != reliable {
		g.setLink(g.net, 0)
	}
	for range 4 * time.Second / g.config.Tick {
		g.step(g.observations(true))
		g.look()
	}
	drawn := g.drawn(g.view())
	for id := range g.size {
		got, isDrawn := drawn[id]
		o, lives := g.living[id]
		if isDrawn != (lives && (g.relevant(id) || id == g.owned)) ||
			isDrawn && (got.Pos != o.Pos || got.Values[healthValue] != o.Values[healthValue] || math.IsNaN(got.Values[ammoValue]) != (id != g.owned)) {
			g.t.Fatalf("in the end entity %d is drawn as %v (%t), and is %v", id, got, isDrawn, o)
		}
	}
	if g.gotMessages != g.sentMessages || g.rewound == 0 {
		g.t.Fatalf("%d messages of %d arrived, and %d entities were rewound", g.gotMessages, g.sentMessages, g.rewound)
	}
}

func TestRandomConnectionsDrawOnlyWhatIsTrue(t *testing.T) {
	for seed := range *connections {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			g := newRandomGame(t, seed)
			t.Log(g.acks, g.size, g.net)
			for range 8 {
				g.spell()
			}
			g.settle()
		})
	}
}
