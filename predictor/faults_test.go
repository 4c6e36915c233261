package predictor_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
)

// These are faults that netcode libraries have shipped. No predictor may have one.

const posStep = threshold / 16

func TestAStoppedAvatarSettles(t *testing.T) {
	forEachModel(t, func(t *testing.T, cfg predictor.Config) {
		r := newRig(t, cfg)
		last := r.run(30)
		for range 52 { // a heartbeat, and a tick in which to have stopped
			r.step(last)
			r.wantNear(last, threshold)
		}
		r.wantNear(last, 1.5*posStep)
		settled := r.shown(1)
		for range 120 {
			if r.step(last); r.shown(1) != settled {
				t.Fatalf("the replica moved from %v to %v", settled, r.shown(1))
			}
		}
	})
}

func TestATremblingAvatarDoesNotOscillate(t *testing.T) {
	forEachModel(t, func(t *testing.T, cfg predictor.Config) {
		cfg.Heartbeat = 3 * tick // so that updates catch it on either side
		r := newRig(t, cfg)
		seen := map[predictor.Vec]bool{}
		for i := range 50 {
			r.step(at(posStep*(0.49+0.02*float64(i%2)), 0))
			seen[r.shown(1)] = true
		}
		if len(seen) != 1 {
			t.Errorf("the replica stood at %v", seen)
		}
	})
}

func TestATeleportIsNeitherSmoothedNorAVelocity(t *testing.T) {
	flagged := at(9, 9) // too near to be found by its speed
	flagged.Teleported = true
	forEachModel(t, func(t *testing.T, cfg predictor.Config) {
		for _, there := range []predictor.Observation{at(900, 900), flagged} {
			for _, lost := range []bool{false, true} {
				r := newRig(t, cfg)
				r.join(time.Second)
				for i := range 20 {
					r.step(at(0.4*float64(i), 6))
				}
				r.cut = lost
				r.step(there)
				r.cut, there.Teleported = false, false
				if lost {
					r.step(there)
					r.step(there)
				}
				r.wantNear(there, posStep)
				r.now += time.Second
				r.wantNear(there, posStep)
				there.Teleported = there.Pos.X == 9
			}
		}
	})
}

func TestFacingCrossesPiTheShortWay(t *testing.T) {
	forEachModel(t, func(t *testing.T, cfg predictor.Config) {
		cfg.AngleThreshold = 0.1
		r := newRig(t, cfg)
		r.join(2 * tick)
		for i := range 30 {
			o := at(0, 0)
			o.Facing = trace.Wrap(2.6 + 0.04*float64(i))
			r.step(o)
			exact, _ := r.receiver.Exact(1, r.now)
			shown, _ := r.receiver.At(1, r.now+tick/2)
			if !(math.Abs(trace.Wrap(exact.Facing-o.Facing)) <= 0.1 && math.Abs(trace.Wrap(shown.Facing-o.Facing)) <= 0.25) {
				t.Fatalf("facing %g is sent as %g and shown as %g", o.Facing, exact.Facing, shown.Facing)
			}
		}
	})
}

func TestAStraightLineHasNoTurnToDivideBy(t *testing.T) {
	forEachModel(t, func(t *testing.T, cfg predictor.Config) {
		r := newRig(t, cfg)
		for i := range 100 { // westwards, where the heading is π
			o := at(-0.5*float64(i), 0)
			r.step(o)
			r.wantNear(o, threshold)
		}
		if name := cfg.Model.Name; name != "snapshot" && name != "hold" && len(r.sent) > 35 {
			t.Errorf("a straight line took %d packets", len(r.sent))
		}
	})
}

func TestTwoSamplesShareATimestamp(t *testing.T) {
	forEachModel(t, func(t *testing.T, cfg predictor.Config) {
		r := newRig(t, cfg)
		for i := range 30 {
			x := 0.4 * float64(i)
			r.step(at(x, -2), at(x, 0))
			r.wantNear(at(x, 0), threshold)
			r.again(at(x, 1))
			r.wantNear(at(x, 1), threshold)
		}
		r.now += tick
		r.wantNear(at(12, 1), 3*threshold) // and no step was divided by no time
	})
}

func TestOldPacketsRestoreNothing(t *testing.T) {
	forEachModel(t, func(t *testing.T, cfg predictor.Config) {
		r := newRig(t, cfg)
		r.run(20)
		r.cut = true
		for i := range 5 { // these come late, and the others twice
			r.step(at(float64(i), 0))
		}
		r.cut = false
		for range 5 {
			r.step(at(5, 3))
		}
		for _, packet := range slices.Backward(r.sent) {
			r.deliver(packet)
			r.wantNear(at(5, 3), threshold)
		}
	})
}

func TestALostLastUpdateIsRepaired(t *testing.T) {
	forEachModel(t, func(t *testing.T, cfg predictor.Config) {
		r := newRig(t, cfg)
		last := r.run(20)
		last.Pos.X += 2
		r.cut = true
		for range 10 {
			r.step(last)
		}
		r.cut = false
		r.step(last)
		r.wantNear(last, threshold)
	})
}

func TestALateJoinerSeesThePresent(t *testing.T) {
	forEachModel(t, func(t *testing.T, cfg predictor.Config) {
		r := newRig(t, cfg)
		for i := range 40 {
			o := at(0.5*float64(i), 0)
			if i%7 == 6 {
				r.peer.Leave()
				r.join(0)
			}
			r.step(o)
			r.wantNear(o, threshold)
		}
	})
}

func TestARemovedAvatarDoesNotLinger(t *testing.T) {
	forEachModel(t, func(t *testing.T, cfg predictor.Config) {
		r := newRig(t, cfg)
		r.run(20)
		r.sender.Remove(1)
		r.cut = true
		r.step()
		r.cut = false
		r.step()
		if ids := r.ids(); len(ids) > 0 {
			t.Fatalf("after a lost removal and a tick, the receiver shows %v", ids)
		}
		other := predictor.Observation{ID: 2}
		r.step(other) // takes the slot
		for _, packet := range r.sent {
			r.deliver(packet)
		}
		if ids := r.ids(); !slices.Equal(ids, []uint64{2}) {
			t.Errorf("after old packets, the receiver shows %v", ids)
		}
	})
}

func TestCountersWrap(t *testing.T) {
	if testing.Short() {
		t.Skip("it plays for two hours")
	}
	forEachModel(t, func(t *testing.T, cfg predictor.Config) {
		cfg.Heartbeat = tick // a packet on every tick, for nearly two hours
		r := newRig(t, cfg)
		for i := range 1<<16 + 100 {
			o := at(float64(i/500%2), 0)
			r.sent = nil
			r.step(o)
			r.wantNear(o, threshold)
		}
	})
}

func TestLargeClocksAndCoordinates(t *testing.T) {
	forEachModel(t, func(t *testing.T, cfg predictor.Config) {
		for _, start := range []time.Duration{math.MaxInt64 - time.Hour, math.MinInt64 + time.Hour} {
			r := newRig(t, cfg)
			r.now = start
			for i := range 60 {
				pos := trace.Toward(float64(i) / 20).Scale(10)
				o := at(1e11+pos.X, -1e11+pos.Y)
				o.ID = math.MaxUint64
				r.step(o)
				r.wantNear(o, threshold)
			}
		}
	})
}
