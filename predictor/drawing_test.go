package predictor_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/sim/link"
	"github.com/mlreckon/mlreckon/trace"
)

// These tests hold what a player sees to what happened.

func declare(tb testing.TB, tick time.Duration, lists ...string) predictor.Config {
	tb.Helper()
	cfg := predictor.Config{Tick: tick, NoLearning: true}
	for i, list := range lists {
		fields, err := predictor.ParseFields(list)
		if err != nil {
			tb.Fatal(err)
		}
		cfg.Classes = append(cfg.Classes, predictor.Class{Name: string(rune('a' + i)), Fields: fields})
	}
	return cfg
}

func runner(x, health float64) []predictor.Observation {
	return []predictor.Observation{{ID: 1, Pos: predictor.Vec{X: x}, Values: []float64{health}}}
}

// frames calls look with entity 1 as it is drawn on four frames of the coming tick, if it is there.
func (m *match) frames(look func(e *wire.Entity)) {
	var e wire.Entity
	for frame := range time.Duration(4) {
		if m.receiver.Draw(m.receiver.View(m.now()+frame*m.config.Tick/4), 1, &e) {
			look(&e)
		}
	}
}

func TestOnlyAPositionIsExtrapolated(t *testing.T) {
	m := newMatch(t, declare(t, time.Second/60, "pos=0.01,health=1"), link.Config{}, 0)
	for range 30 {
		m.step(runner(float64(m.tick), 100))
	}
	m.step(runner(30, 30))
	furthest := 0.0
	m.cutOff(link.Config{}, func() {
		for range 3 {
			m.step(runner(float64(m.tick), 30))
			m.frames(func(e *wire.Entity) {
				furthest = e.Pos.X
				if health := e.Values[0]; health < 30 || health > 100 {
					t.Errorf("health is drawn as %g", health)
				}
			})
		}
	})
	if furthest < 32 {
		t.Errorf("the position stopped at %g", furthest)
	}
}

func TestAFastSpinNeverTurnsBack(t *testing.T) {
	const perTick = 72 * math.Pi / 180
	cfg := declare(t, fastTick, "facing=1,rotation=0.1")
	cfg.Model = engineDeltas(t)
	m := newMatch(t, cfg, link.Config{Loss: 0.2}, 1)
	var last, total [2]float64
	var stalls int64
	const ticks = 2000
	for range ticks {
		o := predictor.Observation{ID: 1, Facing: perTick * float64(m.tick)}
		o.Rotation.Z, o.Rotation.W = math.Sincos(o.Facing / 2)
		m.step([]predictor.Observation{o})
		// After a stall the view jumps on, by what may be over half a turn.
		stalled := m.receiver.Stats(m.now()).Stalls
		m.frames(func(e *wire.Entity) {
			for i, angle := range [...]float64{e.Facing, 2 * math.Atan2(e.Rotation.Z, e.Rotation.W)} {
				turned := math.Mod(angle-last[i]+8*math.Pi+0.02, 2*math.Pi) - 0.02
				if m.tick > 20 && turned > 1.8*math.Pi && stalled == stalls {
					t.Fatalf("at tick %d field %d turned back by %.2f", m.tick, i, 2*math.Pi-turned)
				}
				last[i] = angle
				total[i] += turned
			}
			stalls = stalled
		})
	}
	if least := 0.97 * perTick * ticks; min(total[0], total[1]) < least {
		t.Errorf("they turned by %.0f, want over %.0f", total, least)
	}
}

func TestAPauseIsDrawnExactlyForEveryone(t *testing.T) {
	for _, rate := range []float64{0, 7} {
		for _, acks := range ackKinds {
			cfg, net := declare(t, fastTick, "pos=0.01,health=1"), link.Config{Latency: 40 * ms, Loss: 0.1}
			cfg.Rate = rate
			m := newMatchWith(t, cfg, net, 3, acks)
			for x := range 50 {
				m.step(append(runner(float64(x+1), float64(49-x)*100), predictor.Observation{ID: 2, Values: []float64{1}}))
			}
			world := runner(50, 0)
			want := func(when string, ids ...uint64) {
				t.Helper()
				for range 60 {
					m.pause(world)
				}
				drawn := m.drawn(m.view())
				if e := drawn[1]; e.Pos.X != 50 || e.Values[0] != 0 || len(drawn) != len(ids) || drawn[ids[1]].ID != ids[1] {
					t.Errorf("at a rate of %g with %s, %s: got %v", rate, acks, when, drawn)
				}
			}
			want("in the pause", 1, 2)
			m.sender.Remove(2)
			world = append(world, predictor.Observation{ID: 3, Values: []float64{1}})
			want("after a spawn and a removal", 1, 3)
			m.join()
			m.setLink(net, 4)
			want("after a join", 1, 3)
		}
	}
}

func TestAProjectileMovesFromItsFirstTick(t *testing.T) {
	for _, limit := range []float64{0, 40} {
		cfg := declare(t, time.Second/60, "pos=0.01", "pos=0.01", "pos=0.01")
		cfg.TeleportSpeed = limit
		m := newMatch(t, cfg, link.Config{}, 0)
		for range 400 {
			t := float64(m.tick) / 60
			all := []predictor.Observation{{ID: 1, Pos: predictor.Vec{X: 4 * t}}, {ID: 2, Class: 2, Pos: predictor.Vec{X: float64(m.tick / 100 * 50)}}}
			if m.tick >= 60 {
				m.sender.Remove(uint64(m.tick/20 + 9))
				all = append(all, predictor.Observation{ID: uint64(m.tick/20 + 10), Class: 1, Pos: predictor.Vec{Y: float64(m.tick % 20)}})
			}
			m.step(all)
			halfway := wire.View{Time: m.now() - cfg.Tick/2}
			if rocket := m.drawn(halfway)[all[len(all)-1].ID]; m.tick > 60 && m.tick%20 == 2 && math.Abs(rocket.Pos.Y-0.5) > 0.01 {
				m.t.Fatalf("with a limit of %g, halfway through its first step a rocket is at %v", limit, rocket.Pos)
			}
			if flag := m.drawn(halfway)[2]; math.Mod(flag.Pos.X, 50) != 0 {
				m.t.Fatalf("with a limit of %g, a flag that only jumps is drawn on its way, at %v", limit, flag.Pos)
			}
		}
	}
}

// glide plays a steady runner for a time, and returns the share of frames on which it stood still, and its longest step.
func (m *match) glide(length time.Duration, pace float64) (frozen, longest float64) {
	last, frames := math.NaN(), 0.0
	for range length / m.config.Tick {
		m.behind += time.Duration(float64(m.config.Tick) * (1 - pace))
		m.step(runner((m.gameTime() + m.config.Tick).Seconds(), 0))
		m.frames(func(e *wire.Entity) {
			frames++
			if e.Pos.X == last {
				frozen++
			}
			if e.Pos.X-last > longest {
				longest = e.Pos.X - last
			}
			last = e.Pos.X
		})
	}
	return frozen / frames, longest / (m.config.Tick / 4).Seconds()
}

func TestTheViewDelayComesDownWithinTenSeconds(t *testing.T) {
	good := link.Config{Latency: 40 * ms}
	for name, trouble := range map[string]func(*match){
		"a hidden tab": func(m *match) {
			m.mute = true
			m.glide(5*time.Second, 1)
			m.mute = false
		},
		"heavy loss": func(m *match) {
			m.setLink(link.Config{Latency: 40 * ms, Loss: 0.3}, 1)
			m.glide(30*time.Second, 1)
			m.setLink(good, 2)
		},
	} {
		m := newMatch(t, declare(t, fastTick, "pos=0.0001,health=1"), good, 0)
		m.glide(5*time.Second, 1)
		before := m.receiver.Stats(m.now()).ViewDelay
		trouble(m)
		if raised := m.receiver.Stats(m.now()).ViewDelay; raised < before+2*fastTick {
			t.Errorf("%s: the delay went only from %v to %v", name, before, raised)
		}
		m.glide(time.Second, 1)
		_, fastest := m.glide(9*time.Second, 1)
		stats := m.receiver.Stats(m.now())
		if stats.ViewDelay > before+3*ms || max(stats.Loss, m.peer.Stats().Loss) > 0.03 || fastest > 1.2 {
			t.Errorf("%s: from %v the figures are %+v and %+v, and the view ran at up to %.2f", name, before, stats, m.peer.Stats(), fastest)
		}
	}
}

func TestTheViewFollowsSlowMotion(t *testing.T) {
	m := newMatch(t, declare(t, time.Second/60, "pos=0.00001,health=1"), link.Config{Latency: 40 * ms, Jitter: 4 * ms}, 0)
	for _, pace := range []float64{1, 0.5, 0.2, 1, 0.85} {
		m.glide(3*time.Second, pace)
		frozen, fastest := m.glide(10*time.Second, pace)
		if behind := m.gameTime() - m.view().Time; frozen > 0.002 || fastest > 1.2*pace || behind > 120*ms {
			t.Errorf("at a pace of %g: %.3f of frames are frozen, and the view runs at up to %.2f, %v behind", pace, frozen, fastest, behind)
		}
	}
}

func TestAGameMayCapOrFixTheViewDelay(t *testing.T) {
	for _, c := range []struct {
		options wire.ReceiverOptions
		want    time.Duration
	}{
		{wire.ReceiverOptions{MaxViewDelay: 80 * ms}, 80 * ms},
		{wire.ReceiverOptions{ViewDelay: 3 * time.Second}, 3 * time.Second},
	} {
		m := newMatch(t, declare(t, fastTick, "pos=0.0001,health=1"), link.Config{Loss: 0.15}, 0)
		m.receiver = wire.NewReceiver(c.options)
		m.glide(20*time.Second, 1)
		pose, _ := m.receiver.At(1, m.now())
		if got := m.receiver.Stats(m.now()).ViewDelay; (got-c.want).Abs() > 15*ms || (m.now()-trace.Duration(pose.Pos.X)-got).Abs() > ms {
			t.Errorf("with %+v the delay is %v, and the runner is at %v", c.options, got, pose.Pos)
		}
	}
	m := newMatch(t, arena(t), link.Config{}, 0)
	m.check(m.sender.Tick(0, nil))
	if err := wire.NewReceiver(wire.ReceiverOptions{ViewDelay: 4 * time.Second}).Apply(0, m.peer.AppendPacket(nil, 1000)); err == nil {
		t.Error("a delay of 80 snapshots was taken")
	}
}

func TestABriefNeighbourIsInViewFromItsFirstTick(t *testing.T) {
	cfg := declare(t, fastTick, "pos=0.01")
	cfg.InterestRadius = 10
	m := newMatch(t, cfg, link.Config{}, 0)
	m.check(m.peer.Follow(0))
	for range 200 {
		id := uint64(m.tick + 2)
		m.sender.Remove(id - 1)
		m.step([]predictor.Observation{{ID: 0}, {ID: id, Pos: predictor.Vec{X: 9}}, {ID: 1000 + id, Pos: predictor.Vec{X: 12}}})
		if seen := slices.Collect(m.peer.Relevant()); !slices.Equal(seen, []uint64{id}) {
			t.Fatalf("at tick %d the peer sees %v", m.tick, seen)
		}
	}
}

func TestARefusedObservationHasNoEffect(t *testing.T) {
	cfg := declare(t, fastTick, "pos=0.01,health=1")
	cfg.InterestRadius = 10
	m := newMatch(t, cfg, link.Config{}, 0)
	m.check(m.peer.Follow(0))
	viewer := predictor.Observation{Values: []float64{0}}
	m.step(append(runner(5, 1), viewer))
	for spell, ticks := range []int{100, 220} {
		for range ticks {
			if m.sender.Tick(m.now()+ms, runner(1e12, 1)) == nil {
				t.Fatal("a position out of range was taken")
			}
			m.step([]predictor.Observation{viewer})
		}
		// It stays where it was, and then goes as one does that is not observed for three heartbeats.
		if pose, drawn := m.receiver.At(1, m.now()); drawn != (spell == 0) || drawn && pose.Pos.X != 5 {
			t.Errorf("after %v it is drawn at %v (%t)", m.now(), pose.Pos, drawn)
		}
	}
}

func TestTheWorldBeforeALongOutageDoesNotComeBack(t *testing.T) {
	for _, tick := range []time.Duration{fastTick, 300 * ms} {
		net := link.Config{Latency: 40 * ms}
		m := newMatch(t, declare(t, tick, "pos=0.01,health=1"), net, 0)
		m.glide(3*time.Second, 1)
		m.sender.Remove(1)
		later := []predictor.Observation{{ID: 2, Values: []float64{0}}}
		m.cutOff(net, func() {
			for range 16 * time.Second / tick {
				m.step(later)
			}
		})
		for range 20 {
			m.step(later)
			m.frames(func(*wire.Entity) { t.Fatalf("at a tick of %v, the old world is drawn at %v", tick, m.now()) })
		}
		if _, drawn := m.receiver.At(2, m.now()); !drawn {
			t.Errorf("at a tick of %v, the new world is not drawn", tick)
		}
	}
}

func TestAllThatATightBudgetDrawsCanBeRewound(t *testing.T) {
	m := newMatch(t, arena(t), link.Config{Latency: 30 * ms}, 0)
	m.budget = wire.MinPacket
	m.play(300, 3000)
	view := m.view()
	drawn := m.drawn(view)
	m.play(2, 3000)
	var got wire.Entity
	for id := range uint64(3000) {
		if !m.peer.Rewind(view, id, &got) || !same(got, drawn[id]) {
			t.Fatalf("entity %d is rewound to %v, and was drawn as %v", id, got, drawn[id])
		}
		got.Values = nil
	}
}
