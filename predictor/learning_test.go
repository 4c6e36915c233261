package predictor_test

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/fit"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim/link"
	"github.com/mlreckon/mlreckon/trace"
)

const (
	second = int(time.Second / fastTick) // in ticks
	actorN = 12
)

// learningArena is the arena with default settings.
func learningArena(tb testing.TB) predictor.Config {
	tb.Helper()
	cfg := arena(tb)
	cfg.NoLearning = false
	return cfg
}

func TestASenderLearnsByDefault(t *testing.T) {
	net := link.Config{Latency: 40 * ms, Jitter: 5 * ms, Loss: 0.02}
	for _, acks := range ackKinds {
		t.Run(string(acks), func(t *testing.T) {
			m, plain := newMatchWith(t, learningArena(t), net, 1, acks), newMatchWith(t, arena(t), net, 1, acks)
			m.play(60*second, actorN)
			plain.play(60*second, actorN)
			m.wantInStep(actorN)
			if got, without := m.peer.Stats(), plain.peer.Stats(); float64(got.Bytes) > 0.85*float64(without.Bytes) {
				t.Errorf("it sent %d bytes, and %d with NoLearning", got.Bytes, without.Bytes)
			}
			if plain.sender.Model() != nil || plain.peer.Stats().ModelBytes != 0 {
				t.Error("a sender with NoLearning has a model")
			}
		})
	}
}

func TestALearnedModelStartsTheNextMatch(t *testing.T) {
	first := newMatch(t, learningArena(t), link.Config{}, 0)
	first.play(12*second, actorN)
	model, err := predictor.Read(bytes.NewReader(saved(t, first.sender.Model())))
	first.check(err)

	next := newMatch(t, model.Config(), link.Config{}, 0)
	next.config.Model = nil
	next.join() // a client that lacks the model
	next.play(3*second, actorN)
	if stats := next.peer.Stats(); stats.OverDelta > 0.9 || next.sender.Model() != model {
		t.Errorf("after three seconds, the saved model is not in use: %+v", stats)
	}
	next.play(120*second, actorN)
	if next.sender.Model() == model {
		t.Error("after two minutes, nothing better has been learned")
	}
}

func TestAClientThatLacksALargeModelGetsASmallOne(t *testing.T) {
	cfg := learningArena(t)
	m := newMatch(t, cfg, link.Config{}, 0)
	large := largeModel(t, cfg)
	m.check(m.sender.SetModel(large))
	m.play(30*second, actorN)
	if stats := m.peer.Stats(); stats.OverDelta > 0.7 || stats.ModelBytes > 6000 {
		t.Errorf("beside a model of %d bytes, the peer has %+v", len(large.ClientFile()), stats)
	}
	if m.sender.Model() != large {
		t.Error("the large model is not the better one")
	}
}

// largeModel returns a good model of the very actors that a match plays, with 200 kB of tables that it does not use.
func largeModel(tb testing.TB, cfg predictor.Config) *predictor.Model {
	tb.Helper()
	layouts, err := field.Layouts(cfg.Classes, cfg.Planar)
	if err != nil {
		tb.Fatal(err)
	}
	programs := make([]entropy.Program, len(layouts))
	for class, l := range layouts {
		var runs []fit.Run
		for id := range uint64(actorN) {
			if actor(id, 0).Class == class {
				runs = append(runs, actorRun(tb, layouts, id))
			}
		}
		budget := fit.Budget{Examples: 5000, OffChain: 10, Size: 1, Uses: 100}
		programs[class], err = fit.Program(tb.Context(), l, runs, fit.Options{Tick: fastTick}, budget)
		if err != nil {
			tb.Fatal(err)
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		table := make(entropy.Table, entropy.MaxSymbols)
		for symbol := 1; symbol < len(table); symbol++ {
			table[symbol] = uint8(1 + random.IntN(8))
		}
		programs[player].Tables = append(programs[player].Tables, table)
	}
	model, err := entropy.New(programs)
	if err != nil {
		tb.Fatal(err)
	}
	return &predictor.Model{Name: "entropy", Training: fitted(tb, 0).Training, Params: &snapshot.Params{Entropy: model}}
}

func TestABaselineStopsLearningUntilItIsReplaced(t *testing.T) {
	m := newMatch(t, learningArena(t), link.Config{}, 0)
	m.play(15*second, actorN)
	m.check(m.sender.SetModel(engineDeltas(t)))
	m.play(60*second, actorN)
	if m.sender.Model() != nil || m.peer.Stats().OverDelta < 0.98 {
		t.Errorf("with delta as its model, the peer has %+v", m.peer.Stats())
	}
	m.check(m.sender.SetModel(nil))
	m.play(30*second, actorN)
	m.wantInStep(actorN)
	if m.sender.Model() == nil || m.peer.Stats().OverDelta > 0.7 {
		t.Errorf("with no model again, the peer has %+v", m.peer.Stats())
	}
}

func TestSendersShareALearner(t *testing.T) {
	cfg := learningArena(t)
	cfg.Learner = new(predictor.Learner)
	first := newMatch(t, cfg, link.Config{}, 0)
	first.play(15*second, actorN)
	next := newMatch(t, cfg, link.Config{}, 0)
	next.play(1, actorN)
	if got := next.sender.Model(); got == nil || !bytes.Equal(got.ClientFile(), first.sender.Model().ClientFile()) {
		t.Error("a new sender does not start with the shared model")
	}
	for want, change := range map[string]func(*predictor.Config){
		"same Classes":           func(c *predictor.Config) { c.Classes = c.Classes[:1] },
		"Planar":                 func(c *predictor.Config) { c.Planar = true },
		"time between snapshots": func(c *predictor.Config) { c.Rate = 5 },
		"that learns":            func(c *predictor.Config) { c.NoLearning = true },
	} {
		other := cfg
		change(&other)
		if _, err := predictor.NewSender(other); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want %q in it", err, want)
		}
	}
}

func TestLearningNeverLeavesAPeerMoreThanTwoModelsBehind(t *testing.T) {
	noise := func(id uint64, tick int) predictor.Observation {
		random := rand.New(rand.NewPCG(id, uint64(tick)))
		o := actor(id, 0)
		o.Pos = trace.Vec{X: 1000 * random.Float64(), Y: 1000 * random.Float64(), Z: 1000 * random.Float64()}
		return o
	}
	still := func(id uint64, _ int) predictor.Observation { return actor(id, 0) }
	hurried := func(id uint64, tick int) predictor.Observation { return actor(id, 9*tick) }
	type style = func(id uint64, tick int) predictor.Observation
	for name, styles := range map[string][]style{
		"noise": {noise}, "a still world": {still}, "play that changes": {actor, noise, still, hurried},
	} {
		t.Run(name, func(t *testing.T) {
			m, plain := newMatch(t, learningArena(t), link.Config{}, 0), newMatch(t, arena(t), link.Config{}, 0)
			largest := 0
			for tick := range 5 * 60 * second {
				var all []predictor.Observation
				for id := range uint64(4) {
					all = append(all, styles[tick/(60*second)%len(styles)](id, tick))
				}
				m.step(all)
				plain.step(all)
				if model := m.sender.Model(); model != nil {
					largest = max(largest, len(model.ClientFile()))
				}
				if behind := m.peer.Stats().Bytes - plain.peer.Stats().Bytes; behind > 2*int64(largest) {
					t.Fatalf("at %v the peer is %d bytes behind, and the largest model has %d", m.now(), behind, largest)
				}
			}
		})
	}
}
