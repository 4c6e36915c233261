package predictor_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/sim/link"
)

// These tests hold the two ends in step when packets stop, or come very late.

func TestTheFirstPacketAfterAnOutageCanBeDecoded(t *testing.T) {
	net := link.Config{Latency: 100 * ms}
	m := newMatch(t, declare(t, sixtyHertz, "pos=1"), net, 0)
	m.cost(3*time.Second, 12)
	m.cutOff(net, func() { m.cost(900*ms, 12) })
	returned := m.gameTime()
	m.cost(net.Latency+2*sixtyHertz, 12)
	if at, _ := m.receiver.Newest(0, new(wire.Entity)); at <= returned {
		t.Errorf("the link came back at %v, and the newest snapshot is of %v", returned, at)
	}
}

func TestEntitiesMayGoBeforeTheFirstAckAfterALongOutage(t *testing.T) {
	cfg, net := arena(t), link.Config{Latency: 250 * ms}
	cfg.Model = engineDeltas(t)
	m := newMatchWith(t, cfg, net, 0, ownAcks)
	m.cutOff(net, func() { m.play(400, 30) })
	for n := uint64(29); n >= 10; n-- {
		m.sender.Remove(n)
		m.play(1, n)
	}
	m.play(20, 10)
	m.wantInStep(10)
}

func TestUnderABudgetNothingFromBeforeATimeoutIsDrawnAgain(t *testing.T) {
	net := link.Config{Latency: 40 * ms}
	m := newMatch(t, declare(t, fastTick, "pos=1,health=1"), net, 0)
	play := func(ticks int, health float64) {
		for range ticks {
			world := wanderers(100, m.tick)
			for i := range world {
				world[i].Values = []float64{health}
			}
			m.step(world)
		}
	}
	play(40, 100)
	m.budget = 150
	m.cutOff(net, func() { play(400, 30) })
	for range 100 {
		play(1, 30)
		for id, e := range m.drawn(m.view()) {
			if e.Values[0] != 30 {
				t.Fatalf("at tick %d entity %d is drawn as it was before the outage", m.tick, id)
			}
		}
	}
	if drawn := len(m.drawn(m.view())); drawn != 100 {
		t.Errorf("%d entities are drawn in the end", drawn)
	}
}

func TestAPacketWithOldBasesMayBeOvertaken(t *testing.T) {
	cfg := declare(t, sixtyHertz, "pos=1")
	cfg.Model = engineDeltas(t)
	m := newMatch(t, cfg, link.Config{}, 0)
	m.cost(time.Second, 300)
	m.budget = 30 // so that an entity waits for longer than the window
	m.cost(3*time.Second, 300)

	var late [][]byte
	m.budget, m.drops = math.MaxInt, true
	m.sent = func(packet []byte) { late = append(late, slices.Clone(packet)) }
	m.cost(sixtyHertz, 300)
	m.sent, m.drops = nil, false
	m.cost(4*sixtyHertz, 300)
	for _, packet := range late {
		m.receive(m.now(), packet) // The match fails the test if it is refused.
	}
}

func TestUnderABudgetRewindsAreExactWhileAcksAreLost(t *testing.T) {
	const entities = 300
	m := newMatch(t, declare(t, sixtyHertz, "pos=1"), link.Config{Latency: 50 * ms}, 0)
	m.budget = wire.MinPacket
	m.cost(2*time.Second, entities)
	m.mute = true
	var got wire.Entity
	for range 50 {
		m.cost(100*ms, entities)
		view := m.view()
		for id, want := range m.drawn(view) {
			if ok := m.peer.Rewind(view, id, &got); !ok || !same(got, want) {
				t.Fatalf("at tick %d entity %d is rewound to %v (%t), and was drawn at %v", m.tick, id, got.Pos, ok, want.Pos)
			}
		}
	}
}

func TestALongOutageIsNotTakenForLossesInRuns(t *testing.T) {
	for seed := range uint64(6) {
		m := newMatch(t, declare(t, sixtyHertz, "pos=1"), realLink, seed)
		m.cost(20*time.Second, 12)
		before := m.cost(5*time.Second, 12)
		m.cutOff(realLink, func() { m.cost(20*time.Second, 12) })
		m.cost(2*time.Second, 12)
		if after := m.cost(5*time.Second, 12); after > 1.25*before {
			t.Errorf("with seed %d, an avatar cost %.2f bytes before the outage, and %.2f after it", seed, before, after)
		}
	}
}

func TestParityThinsAgainWithinAMinuteOfABadSpell(t *testing.T) {
	good := link.Config{Latency: 50 * ms, Loss: 0.004}
	m := newMatch(t, declare(t, sixtyHertz, "pos=1"), good, 0)
	m.cost(40*time.Second, 12)
	before := m.cost(10*time.Second, 12)
	m.setLink(link.Config{Latency: 50 * ms, Loss: 0.3}, 1)
	m.cost(30*time.Second, 12)
	m.setLink(good, 2)
	m.cost(50*time.Second, 12)
	if after := m.cost(10*time.Second, 12); after > 1.05*before {
		t.Errorf("an avatar cost %.2f bytes before the spell, and %.2f after it", before, after)
	}
}
