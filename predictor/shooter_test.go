package predictor_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/sim/link"
	"github.com/mlreckon/mlreckon/trace"
)

// These tests cover what a shooter needs beyond remote entities.

func TestAPeerGetsTheNewestStateOfWhatItOwnsOnEveryTick(t *testing.T) {
	cfg := declare(t, fastTick, "pos=1,input=owner:discrete")
	cfg.InterestRadius, cfg.MaxNear = 1e6, 2000
	m := newMatch(t, cfg, link.Config{}, 0)
	const own = 999
	m.check(errors.Join(m.peer.Follow(own), m.peer.Own(own)))
	for range 100 {
		all := wanderers(1000, m.tick)
		for i := range all {
			all[i].Values = []float64{float64(m.tick)}
		}
		m.budget = []int{math.MaxInt, 200}[m.tick/3%2]
		m.step(all)
		var e wire.Entity
		if at, ok := m.receiver.Newest(own, &e); !ok || at != m.now() || e.Values[0] != float64(m.tick-1) || e.Pos.X != math.Floor(all[own].Pos.X+0.5) {
			t.Fatalf("at tick %d the newest state is %v, of %v (%t)", m.tick, e, at, ok)
		}
		if _, ok := m.receiver.Newest(0, &e); !ok || !math.IsNaN(e.Values[0]) {
			t.Fatalf("at tick %d another's entity is %v (%t)", m.tick, e, ok)
		}
	}
}

func TestOthersPacketsDoNotDependOnOwnerOnlyValues(t *testing.T) {
	for _, acks := range ackKinds {
		packets := func(secret func(tick int) float64) (all [][]byte) {
			cfg := declare(t, fastTick, "pos=1,ammo=owner:discrete,vel=owner:0.1")
			cfg.NoLearning = false
			m := newMatchWith(t, cfg, link.Config{Latency: 80 * ms, Jitter: 40 * ms, Loss: 0.05}, 1, acks)
			owner := m.sender.JoinReliable()
			m.check(errors.Join(owner.Own(ids(60)...), m.peer.Own(60)))
			m.sent = func(packet []byte) { all = append(all, slices.Clone(packet)) }
			for range 500 {
				world := wanderers(61, m.tick)
				for i := range world[:60] {
					world[i].Values, world[i].Vel.X = []float64{secret(m.tick + i)}, secret(m.tick)
				}
				world[60].Values = []float64{7}
				m.budget = []int{math.MaxInt, 80}[m.tick/100%2]
				m.step(world)
				owner.AppendPacket(nil, math.MaxInt)
			}
			return all
		}
		if !slices.EqualFunc(packets(func(int) float64 { return 0 }), packets(func(tick int) float64 { return float64(tick * tick % 1000) }), bytes.Equal) {
			t.Errorf("with %s the packets differ", acks)
		}
	}
}

// events returns the events of the present view, in words.
func (m *match) events() (all []string) {
	for e := range m.receiver.Events(m.view()) {
		what := map[wire.EventKind]string{wire.Appeared: fmt.Sprint(e.ID, " appeared"), wire.Went: fmt.Sprint(e.ID, " went"), wire.Message: string(e.Data)}[e.Kind]
		all = append(all, fmt.Sprint(what, " at ", int(e.Time/m.config.Tick)))
	}
	return all
}

func TestEventsComeWhenTheViewReachesTheirTick(t *testing.T) {
	m := newMatch(t, declare(t, fastTick, "pos=1", "pos=1"), link.Config{}, 0)
	stays, brief := predictor.Observation{ID: 1}, predictor.Observation{ID: 2}
	for i, step := range []struct {
		do   func() []predictor.Observation
		want []string
	}{
		{func() []predictor.Observation { return []predictor.Observation{stays} }, nil},
		{func() []predictor.Observation {
			m.check(errors.Join(m.peer.Send([]byte("first")), m.sender.Broadcast(2, []byte("name")), m.sender.Broadcast(9, []byte("unseen"))))
			return []predictor.Observation{stays, brief}
		}, nil},
		{func() []predictor.Observation {
			m.sender.Remove(2)
			m.check(m.sender.Broadcast(2, []byte("boom")))
			return []predictor.Observation{stays}
		}, []string{"1 appeared at 1"}},
		{func() []predictor.Observation {
			m.step([]predictor.Observation{stays}) // with no frame
			return []predictor.Observation{{ID: 1, Class: 1}}
		}, []string{"2 appeared at 2", "first at 2", "name at 2", "boom at 3", "2 went at 3"}},
		{func() []predictor.Observation { return nil }, nil},
		{func() []predictor.Observation { return nil }, []string{"1 went at 5", "1 appeared at 5"}},
	} {
		m.step(step.do())
		if got := m.events(); !slices.Equal(got, step.want) {
			t.Errorf("step %d: got %q, want %q", i, got, step.want)
		}
	}
}

func TestABroadcastReachesAPeerThatHasJustJoined(t *testing.T) {
	m := newMatch(t, arena(t), link.Config{}, 0)
	m.play(3, 1)
	m.join()
	m.check(m.sender.Broadcast(0, []byte("welcome")))
	m.play(3, 1)
	if got := m.events(); !slices.Equal(got, []string{"0 appeared at 4", "welcome at 4"}) {
		t.Errorf("got %q", got)
	}
}

func TestAnEntityThatLivesBetweenTwoSnapshotsAppears(t *testing.T) {
	cfg := declare(t, fastTick, "pos=1")
	cfg.Rate = 5
	m := newMatch(t, cfg, link.Config{}, 0)
	m.step(nil)
	m.step([]predictor.Observation{{ID: 7}})
	m.sender.Remove(7)
	m.play(20, 0)
	if got := m.events(); !slices.Equal(got, []string{"7 appeared at 5", "7 went at 9"}) {
		t.Errorf("got %q", got)
	}
}

func TestMessagesAreRefusedPastTheirLimits(t *testing.T) {
	m := newMatch(t, arena(t), link.Config{}, 0)
	m.play(2, 1)
	if m.peer.Send(make([]byte, predictor.MaxMessage+1)) == nil {
		t.Error("a message that is too long was taken")
	}
	taken := 0
	for m.peer.Send(make([]byte, predictor.MaxMessage)) == nil {
		taken++
	}
	if err := m.sender.Broadcast(0, make([]byte, predictor.MaxMessage)); !errors.Is(err, predictor.ErrBacklog) || taken != 15 || m.peer.Stats().MissedMessages != 1 {
		t.Errorf("after %d messages: %v", taken, err)
	}
	m.play(5, 1)
	m.check(m.peer.Send(nil))
	if got := slices.Collect(m.receiver.Events(m.view())); len(got) != 1+taken {
		t.Errorf("got %d events", len(got))
	}
	if err := newRig(t, plain()).peer.Send(nil); err == nil {
		t.Error("a sender of threshold updates took a message")
	}
}

func TestADownloadHoldsUpNoMessage(t *testing.T) {
	m := newMatch(t, arena(t), link.Config{}, 0)
	m.budget = 150
	m.check(m.sender.SetModel(fitted(t, 0)))
	m.play(5, 8)
	m.events()
	for range 100 {
		m.check(m.peer.Send([]byte("hit")))
		m.play(1, 8)
		if got := m.events(); m.tick > 7 && !slices.Equal(got, []string{fmt.Sprint("hit at ", m.tick-2)}) {
			t.Fatalf("at tick %d: got %q", m.tick, got)
		}
	}
	if m.peer.Stats().ModelBytes == 0 {
		t.Error("no model was being sent")
	}
}

func TestABudgetGoesToWhatMattersAndStarvesNothing(t *testing.T) {
	const n = 600
	cfg := declare(t, fastTick, "pos=1", "pos=1")
	cfg.Classes[1].Weight = 100
	m := newMatch(t, cfg, link.Config{}, 0)
	m.budget = 200
	m.check(m.peer.Own(0))
	var sends [n + 1]int
	longestWait := time.Duration(0)
	for range 300 {
		// Entities stand further off as their ids rise. One in the midst is heavy, and its neighbour is still.
		world := wanderers(n, m.tick)
		for i := range world {
			world[i].Pos = world[i].Pos.Scale(0.1).Add(predictor.Vec{X: 100 * float64(i)})
		}
		world[300].Class, world[100].Pos = 1, predictor.Vec{X: 10_000}
		if m.tick >= 200 {
			world = append(world, predictor.Observation{ID: n, Pos: predictor.Vec{X: 1e6}})
		}
		m.step(world)
		var e wire.Entity
		for _, o := range world {
			at, _ := m.receiver.Newest(o.ID, &e)
			if m.tick > 100 {
				longestWait = max(longestWait, m.now()-at)
			}
			if m.tick > 100 && at == m.now() {
				sends[o.ID]++
			}
		}
	}
	fairWait := 200 * n * fastTick / time.Duration(sum(sends[:]))
	if near, far := sends[5], sends[599]; near < 190 || far > 30 || sends[300] < 2*sends[301] || 3*sends[100] > 2*sends[101] || longestWait > 4*fairWait {
		t.Errorf("of 200 ticks: near %d, far %d, heavy %d beside %d, still %d beside %d; the longest wait is %v, where %v is fair",
			near, far, sends[300], sends[301], sends[100], sends[101], longestWait, fairWait)
	}
}

func TestPacketsThatSeemLostStarveNothing(t *testing.T) {
	const n = 1200
	m := newMatch(t, declare(t, 300*ms, "pos=1"), link.Config{Latency: 25 * ms}, 0)
	m.budget, m.mute = 400, true
	m.check(m.peer.Own(0))
	for range 150 {
		world := wanderers(n, m.tick)
		for i := range world {
			world[i].Pos.X += 100 * float64(i)
		}
		m.step(world)
		// The client acks once a tick, so each ack comes after its packet's timeout.
		if ack := m.receiver.AppendAck(nil, m.now()); len(ack) > 0 {
			m.up.Send(m.now(), ack)
		}
	}
	var e wire.Entity
	for id := range uint64(n) {
		if at, ok := m.receiver.Newest(id, &e); !ok || m.now()-at > 30*m.config.Tick {
			t.Fatalf("at %v entity %d was last sent at %v (%t)", m.now(), id, at, ok)
		}
	}
}

func sum(values []int) (total int) {
	for _, v := range values {
		total += v
	}
	return total
}

func TestEachEngineGetsItsOwnAxesBackAtTheSameCost(t *testing.T) {
	var usual int64
	for _, axes := range []predictor.Axes{predictor.ZUp, predictor.Unity, predictor.Godot, predictor.Unreal} {
		cfg := arena(t)
		cfg.Axes, cfg.Model = axes, fitted(t, 0)
		m := newMatch(t, cfg, link.Config{}, 0)
		turn := map[bool]float64{true: 360, false: 2 * math.Pi}[axes == predictor.Unity || axes == predictor.Unreal]
		for range 200 {
			world := actors(8, m.tick+1)
			for i := range world {
				world[i] = inAxes(axes, world[i])
			}
			m.step(world)
			for _, want := range world {
				var got wire.Entity
				m.receiver.Newest(want.ID, &got)
				q, p := got.Rotation, want.Rotation
				alike := math.Abs(q.X*p.X + q.Y*p.Y + q.Z*p.Z + q.W*p.W)
				yaw := math.Abs(trace.Wrap((got.Facing - want.Facing) / turn * 2 * math.Pi))
				if want.Pos.Sub(got.Pos).Norm() > 0.25 || want.Vel.Sub(got.Vel).Norm() > 0.5 || want.Class == ball && alike < 0.9999 ||
					want.Class == player && (yaw > 0.02 || axes == predictor.Unity && got.Facing < 0) {
					t.Fatalf("in axes %d, %v is drawn as %v", axes, want, got)
				}
			}
		}
		if axes == predictor.ZUp {
			usual = m.peer.Stats().Payload
		}
		if got := m.peer.Stats().Payload; math.Abs(float64(got)/float64(usual)-1) > 0.005 {
			t.Errorf("in axes %d the payload is %d bytes, and with z up %d", axes, got, usual)
		}
	}
}

func TestOnlyAChangedClassGoesWithoutTheModel(t *testing.T) {
	cfg := arena(t)
	cfg.Classes[ball].Fields = append(cfg.Classes[ball].Fields, predictor.Field{Name: "open", Kind: predictor.Discrete})
	cfg.Model = fitted(t, 0)
	m := newMatch(t, cfg, link.Config{}, 0)
	for range 200 {
		world := actors(8, m.tick+1)
		world[3].Values, world[7].Values = []float64{1}, []float64{0}
		m.step(world)
	}
	m.wantInStep(8)
	if stats := m.peer.Stats(); stats.OverDelta > 0.9 {
		t.Errorf("got %+v", stats)
	}
}
