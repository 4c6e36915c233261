package predictor_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/baseline"
	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/trace"
)

func plain() predictor.Config { return predictor.Config{Threshold: threshold, Tick: tick} }

// row returns n avatars that stand in a row, a unit apart, with ids from 0.
func row(n int, y float64) []predictor.Observation {
	avatars := make([]predictor.Observation, n)
	for i := range avatars {
		avatars[i] = predictor.Observation{ID: uint64(i), Pos: predictor.Vec{X: float64(i), Y: y}}
	}
	return avatars
}

func TestBadConfigs(t *testing.T) {
	for want, change := range map[string]func(*predictor.Config){
		"threshold":  func(c *predictor.Config) { c.Threshold = math.NaN() },
		"tick":       func(c *predictor.Config) { c.Tick = 0 },
		"heartbeat":  func(c *predictor.Config) { c.Heartbeat = -1 },
		"look-ahead": func(c *predictor.Config) { c.Lookahead = time.Hour },
		"rate":       func(c *predictor.Config) { c.Rate = -2 },
		"MTU":        func(c *predictor.Config) { c.MTU = 20 },
		"holds no":   func(c *predictor.Config) { c.Model = &predictor.Model{Name: "path"} },

		"tick of 100ms and cannot run at the slower tick of 200ms": func(c *predictor.Config) { c.Model, c.Tick = storedModel("path"), 2*tick },
	} {
		cfg := plain()
		change(&cfg)
		if _, err := predictor.NewSender(cfg); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want %q in it", err, want)
		}
	}
}

func TestABadObservationSpoilsOnlyItself(t *testing.T) {
	r := newRig(t, plain())
	avatars := row(3, 0)
	avatars[1].Pos.Y = math.NaN()
	if err := r.sender.Tick(0, avatars); err == nil || !strings.Contains(err.Error(), "avatar 1") {
		t.Errorf("got error %v", err)
	}
	if err := r.sender.Tick(-tick, avatars); err == nil || !strings.Contains(err.Error(), "went back") {
		t.Errorf("got error %v", err)
	}
	if r.step(); !slices.Equal(r.ids(), []uint64{0, 2}) {
		t.Errorf("the receiver shows %v", r.ids())
	}
}

func TestHeartbeatAndTimeout(t *testing.T) {
	r := newRig(t, plain())
	for range 151 {
		r.step(at(0, 0))
	}
	if len(r.sent) != 4 {
		t.Errorf("a still avatar got %d updates in 15 s, want 4", len(r.sent))
	}
	if _, ok := r.receiver.At(1, r.now+16*time.Second); ok {
		t.Error("the replica outlived three heartbeats of silence")
	}
	for range 160 {
		r.step()
	}
	if relevant := slices.Collect(r.peer.Relevant()); len(relevant) > 0 {
		t.Errorf("the sender still holds %v, unobserved for three heartbeats", relevant)
	}
}

func TestEitherClockMayPause(t *testing.T) {
	for _, pause := range []time.Duration{3 * time.Second, 280 * time.Second, 500 * time.Second, 3 * time.Hour} {
		r := newRig(t, plain())
		r.run(20)
		r.skew += pause // the server's clock stood still
		r.run(40)

		r.cut = true // the client's did, and it heard nothing
		for i := range min(pause/tick, 6000) {
			r.step(at(float64(i%2), 0))
			r.skew -= tick
		}
		r.cut = false
		r.run(40)
	}
}

func TestASilentPeerCostsABoundedAmount(t *testing.T) {
	r, avatars := newRig(t, plain()), row(100, 0)
	bytesInAMinute := func() int64 {
		before := r.peer.Stats().Bytes
		for i := range uint64(600) {
			r.peer.SetRelevant([]uint64{i / 2 % 100, (i/2 + 1) % 100})
			r.step(avatars...)
		}
		return r.peer.Stats().Bytes - before
	}
	bytesInAMinute()
	r.cut = true
	bytesInAMinute()
	second, third := bytesInAMinute(), bytesInAMinute()
	if third > second*11/10 {
		t.Errorf("the second minute without acks took %d bytes, and the third %d", second, third)
	}
}

func TestFixedRateIsMetOnAverage(t *testing.T) {
	cfg := plain()
	cfg.Rate = 4 // two and a half ticks
	r := newRig(t, cfg)
	for i := range 100 {
		r.step(at(float64(i%3), 0))
	}
	if len(r.sent) != 40 {
		t.Errorf("got %d updates in 10 s, want 40", len(r.sent))
	}
}

func TestAnEagerPredictorSendsEarlyAndMakesUpForIt(t *testing.T) {
	cfg := plain()
	cfg.Rate, cfg.Model = 1, &predictor.Model{Name: "kinematic", Params: &baseline.Kinematic{}}
	r := newRig(t, cfg)
	for i := range 100 { // it runs from 2.3 s to 4.6 s
		o := at(0.5*float64(min(max(i-23, 0), 23)), 0)
		r.step(o)
		r.wantNear(o, threshold)
	}
	if len(r.sent) != 10 {
		t.Errorf("got %d updates in 10 s, want 10", len(r.sent))
	}
}

func TestPacketsKeepToTheMTU(t *testing.T) {
	r := newRig(t, plain())
	r.step(row(3000, 0)...)
	if longest := len(slices.MaxFunc(r.sent, func(a, b []byte) int { return len(a) - len(b) })); longest > predictor.DefaultMTU || longest < predictor.DefaultMTU-10 {
		t.Errorf("the longest of %d packets has %d bytes", len(r.sent), longest)
	}
	if len(r.ids()) != 3000 {
		t.Errorf("the receiver shows %d avatars", len(r.ids()))
	}
}

func TestATightBudgetSendsTheMostUrgentFirst(t *testing.T) {
	r := newRig(t, plain())
	r.step(row(100, 0)...)
	r.budget, r.sent = 40, nil
	avatars := row(100, 1.2*threshold)
	avatars[70].Pos.Y, avatars[90].Pos.Y, avatars[90].Teleported = 5*threshold, 50, true
	r.step(avatars...)
	r.wantNear(avatars[90], threshold)
	r.wantNear(avatars[70], threshold)
	if len(r.sent) != 1 || len(r.sent[0]) > 40 || r.shown(99).Y != 0 {
		t.Fatalf("a budget of 40 bytes gave %x", r.sent)
	}
	avatars[90].Teleported = false
	for range 40 {
		r.step(avatars...)
	}
	for _, o := range avatars { // and nobody starves
		r.wantNear(o, threshold)
	}
}

// churn moves the avatars, respawns a few, and returns those that it makes relevant.
func churn(r *rig, avatars []predictor.Observation, rng *rand.Rand) (relevant []uint64) {
	for i := range avatars {
		avatars[i].Pos.Y += rng.NormFloat64()
		if rng.IntN(30) == 0 {
			r.sender.Remove(avatars[i].ID)
		}
		if rng.IntN(10) > 0 {
			relevant = append(relevant, avatars[i].ID)
		}
	}
	r.peer.SetRelevant(relevant)
	return relevant
}

// TestChurnOverABadLink changes what is alive and relevant at random while
// packets are lost and reordered, and acknowledges as a game would.
func TestChurnOverABadLink(t *testing.T) {
	for seed := range uint64(30) {
		rng := rand.New(rand.NewPCG(seed, 0))
		r, avatars := newRig(t, plain()), row(12, 0)
		var relevant []uint64
		var flying [][]byte
		r.cut = true
		for step := range 260 {
			stormy := step < 200
			if stormy {
				relevant = churn(r, avatars, rng)
			}
			r.sent = nil
			r.step(avatars...)
			flying = slices.DeleteFunc(append(flying, r.sent...), func(packet []byte) bool {
				luck := rng.IntN(10)
				if !stormy || luck < 2 {
					if err := r.receiver.Apply(r.now, packet); err != nil {
						t.Fatal(err)
					}
					r.peer.Delivered(r.now, wire.Sequence(packet))
				}
				return !stormy || luck < 3
			})
		}
		if !slices.Equal(r.ids(), relevant) {
			t.Fatalf("seed %d: the receiver shows %v, want %v", seed, r.ids(), relevant)
		}
		for _, id := range relevant {
			r.wantNear(avatars[id], threshold)
		}
	}
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	forEachModel(t, func(t *testing.T, cfg predictor.Config) {
		cfg.InterestRadius = 1000
		r, avatars := newRig(t, cfg), row(10, 0)
		if err := r.peer.Follow(0); err != nil {
			t.Fatal(err)
		}
		buf := make([]byte, 0, 2048)
		ticks := func() {
			for range 100 {
				r.now += tick
				for i := range avatars {
					avatars[i].Pos = trace.Toward(r.now.Seconds() + float64(i)).Scale(5)
				}
				err := r.sender.Tick(r.now, avatars)
				buf = r.peer.AppendPacket(buf[:0], 2048)
				if err == nil && len(buf) > 0 {
					err = r.receiver.Apply(r.now, buf)
					if err == nil {
						err = r.peer.Ack(r.now, r.receiver.AppendAck(buf[:0], r.now))
					}
				}
				if err != nil {
					t.Fatal(err)
				}
			}
		}
		wantNoAllocations(t, ticks)
	})
}

func wantNoAllocations(t *testing.T, ticks func()) {
	t.Helper()
	// The count is the whole process's, so a run may be charged for the runtime's work.
	allocs := math.Inf(1)
	for try := 0; try < 20 && allocs > 0; try++ {
		allocs = testing.AllocsPerRun(1, ticks)
	}
	if allocs > 0 {
		t.Errorf("the ticks allocated %g times", allocs)
	}
}

func FuzzAck(f *testing.F) {
	f.Add([]byte{3, 0, 1, 0, 255, 255})
	f.Fuzz(func(t *testing.T, ack []byte) {
		r := newRig(t, plain())
		r.cut = true
		for i := range 5 {
			r.step(row(3, float64(i*i))...)
		}
		_ = r.peer.Ack(r.now, ack)
		r.sent = nil
		if r.step(row(3, -9)...); len(r.sent) != 1 {
			t.Errorf("after ack %x the sender wrote %d packets", ack, len(r.sent))
		}
	})
}
