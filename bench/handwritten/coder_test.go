package handwritten

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/bench/shooter"
	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/testkit/play"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/sim/link"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestCodesAreExpGolomb(t *testing.T) {
	for _, c := range []struct {
		v     uint64
		order uint
		bits  int
	}{{0, 0, 1}, {1, 0, 3}, {2, 0, 3}, {3, 0, 5}, {3, 2, 3}, {4, 2, 5}, {11, 2, 5}, {12, 2, 7}, {math.MaxUint32, 0, 65}} {
		var w bitio.Writer
		golomb := code{order: c.order, costs: make([]int64, orders)}
		golomb.write(&w, c.v)
		size := w.Len()
		r := bitio.NewReader(w.Finish())
		if got := golomb.read(&r); got != c.v || size != c.bits || golomb.costs[c.order] != int64(size) {
			t.Errorf("%+v came back as %d, in %d bits, and was tallied as %d", c, got, size, golomb.costs[c.order])
		}
	}
}

func TestAnyWorldSurvivesAgainstAnyBase(t *testing.T) {
	c := must(newCoder(predictor.Config{Classes: shooter.Classes(), Tick: time.Second / 60}))
	rng := rand.New(rand.NewPCG(1, 1))
	randomWorld := func() world {
		var w world
		for id := range uint64(20) {
			if rng.IntN(3) == 0 {
				continue
			}
			e := entity{id: id * id, class: rng.IntN(len(c.classes))}
			for _, turn := range c.classes[e.class].Turns {
				number := []int32{0, 0, 0, 5, math.MinInt32, math.MaxInt32}[rng.IntN(6)]
				if turn != 0 {
					number = rng.Int32N(int32(turn))
				}
				e.numbers = append(e.numbers, number)
			}
			w = append(w, e)
		}
		return w
	}
	for range 500 {
		base, now, ticks := randomWorld(), randomWorld(), 1+rng.IntN(maxAge)
		if got := c.decode(c.encode(nil, base, now, ticks), base, ticks); !got.equal(now) {
			t.Fatalf("%v against %v came back as %v", now, base, got)
		}
	}
}

func TestSteadyFlightCostsOnlyARunLength(t *testing.T) {
	const projectile = 1
	c := must(newCoder(predictor.Config{Classes: shooter.Classes(), Tick: time.Second / 60}))
	var base, now world
	for id := range uint64(100) {
		base = append(base, entity{id, projectile, []int32{0, 0, 0, 600, -120, 0, 3}})
		now = append(now, entity{id, projectile, []int32{50, -10, 0, 600, -120, 0, 3}})
	}
	if size := len(c.encode(nil, base, now, 5)); size != 2 {
		t.Errorf("took %d bytes", size)
	}
}

func shooterReplay(seed uint64) *sim.Replay {
	opts := shooter.Options{Players: 12, Length: 10 * time.Second, Scale: 100, Seed: seed}
	return sim.NewReplay(must(shooter.New(play.Random(seed, 10, 100).Tracks, opts)).Trace)
}

// Run itself checks each snapshot that the client rebuilds.
func TestTheClientKeepsUpOnBadLinks(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		link        link.Config
		mtu         int
		least, most float64 // shares of the snapshots that are rebuilt
	}{
		"perfect":            {least: 0.99, most: 1},
		"lossy":              {link: link.Config{Latency: 40 * ms, Loss: 0.1}, least: 0.85, most: 0.95},
		"shuffled fragments": {link: link.Config{Latency: 40 * ms, Jitter: 30 * ms, Loss: 0.05, Duplicate: 0.2}, mtu: 64, least: 0.2, most: 0.9},
		"long outage":        {link: link.Config{Stalls: []link.Stall{{Start: time.Second, End: 7 * time.Second}}}, least: 0.99, most: 1},
	} {
		coder := must(newCoder(predictor.Config{Classes: shooter.Classes(), Tick: time.Second / 60, MTU: c.mtu}))
		sent, err := coder.Run(t.Context(), shooterReplay(1), c.link)
		if share := float64(sent.Decoded) / float64(sent.Ticks); err != nil || share < c.least || share > c.most {
			t.Errorf("%s: got %+v and the error %v", name, sent, err)
		}
		if name == "perfect" && sent.Acks != sent.Decoded*(2+sim.PacketOverhead) {
			t.Errorf("%d acks took %d bytes", sent.Decoded, sent.Acks)
		}
	}
}

func TestTuningSavesBytesOnOtherPlay(t *testing.T) {
	cfg := predictor.Config{Classes: shooter.Classes(), Tick: time.Second / 60}
	network := link.Config{Latency: 40 * time.Millisecond}
	untuned := must(must(newCoder(cfg)).Run(t.Context(), shooterReplay(1), network))
	tuned := must(must(Tune(t.Context(), cfg, shooterReplay(2), network)).Run(t.Context(), shooterReplay(1), network))
	if float64(tuned.Bytes) > 0.95*float64(untuned.Bytes) {
		t.Errorf("tuning took %d bytes to %d", untuned.Bytes, tuned.Bytes)
	}
}
