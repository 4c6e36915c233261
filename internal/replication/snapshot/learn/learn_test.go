package learn_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"
	"weak"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/pace"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/delta"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/fit"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/learn"
	"github.com/mlreckon/mlreckon/internal/testkit/fieldtest"
)

const period = 50 * time.Millisecond

// A style gives an entity's next step from its last.
type style func(random *rand.Rand, last float64) float64

func gliding(random *rand.Rand, last float64) float64 { return 0.98*last + random.NormFloat64() }
func shaking(random *rand.Rand, last float64) float64 { return -0.98*last + 20*random.NormFloat64() }

// A game is synthetic entities of the first of two classes, which each have one number.
type game struct {
	layouts []*field.Layout
	random  *rand.Rand
	feed    *learn.Feed
	period  time.Duration
	lag     int
	rows    []snapshot.Row
	steps   []float64
	now     time.Duration

	model   *entropy.Model
	adopted []time.Duration
}

func layouts(tb testing.TB) []*field.Layout {
	return []*field.Layout{fieldtest.Layout(tb, "height=1", true), fieldtest.Layout(tb, "charge=1", true)}
}

func newGame(tb testing.TB, entities int) *game {
	return join(tb, learn.New(layouts(tb), period, new(pace.Queue)), entities, 1)
}

func join(tb testing.TB, l *learn.Learner, entities int, seed uint64) *game {
	g := &game{layouts: layouts(tb), random: rand.New(rand.NewPCG(seed, 0)), feed: l.NewFeed(), period: period, steps: make([]float64, entities)}
	for id := range entities {
		g.rows = append(g.rows, snapshot.Row{ID: uint64(id), Numbers: []int32{0}, Starts: true})
	}
	return g
}

func (g *game) play(s style, length time.Duration) {
	for end := g.now + length; g.now < end; g.now += g.period {
		for i := range g.rows {
			g.steps[i] = s(g.random, g.steps[i])
			g.rows[i].Numbers[0] += int32(math.Round(g.steps[i]))
		}
		if m := g.feed.Observe(slices.Values(g.rows), g.lag); m != g.model {
			g.model = m
			g.adopted = append(g.adopted, g.now)
		}
		for i := range g.rows {
			g.rows[i].Starts = false
		}
	}
}

// overDelta returns the model's bits over delta's, on new play of a style.
func (g *game) overDelta(s style) float64 { return g.overDeltaAt(s, 1) }

func (g *game) overDeltaAt(s style, lag int) float64 {
	if g.model == nil {
		return 1
	}
	l, random := g.layouts[0], rand.New(rand.NewPCG(9, 9))
	run := fit.Run{Numbers: []int32{0}}
	var step float64
	var coder entropy.Coder
	var w bitio.Writer
	costs := 0
	for row := 1; row < 2000; row++ {
		step = s(random, step)
		run.Numbers = append(run.Numbers, run.Numbers[row-1]+int32(math.Round(step)))
		h, values := run.Example(l, row).AtLag(lag).History(l)
		_, cost := coder.Symbols(nil, g.model, 0, l, &h, values)
		costs += cost
		delta.Write(&w, l, &h, values)
	}
	return float64(costs) / entropy.CostPerBit / float64(w.Len())
}

func TestItLearnsSoonAndThenLessOften(t *testing.T) {
	g := newGame(t, 10)
	g.play(gliding, 10*time.Minute)
	if got := g.overDelta(gliding); got > 0.65 {
		t.Errorf("the model takes %.2f of delta's bits", got)
	}
	if len(g.adopted) == 0 || len(g.adopted) > 4 || g.adopted[0] > 20*time.Second {
		t.Errorf("models were adopted at %v", g.adopted)
	}
}

func TestItLearnsForTheLagThatPeersHave(t *testing.T) {
	const lag = 3
	near, far := newGame(t, 10), newGame(t, 10)
	far.lag = lag
	near.play(shaking, 20*time.Second)
	far.play(shaking, 20*time.Second)
	if got, other := far.overDeltaAt(shaking, lag), near.overDeltaAt(shaking, lag); got > 0.95*other {
		t.Errorf("at its own lag a model takes %.2f of delta's bits, and one for the chain %.2f", got, other)
	}
}

func TestAGameThatTicksSlowlyHasAModelWithinAMinute(t *testing.T) {
	const slow = 300 * time.Millisecond
	g := join(t, learn.New(layouts(t), slow, new(pace.Queue)), 64, 1)
	g.period = slow
	g.play(gliding, time.Minute)
	if g.model == nil {
		t.Error("there is no model")
	}
}

func TestAClassWithTooLittlePlayKeepsDelta(t *testing.T) {
	g := newGame(t, 10)
	g.rows[0].Class = 1
	g.play(gliding, 10*time.Second)
	if g.model == nil {
		t.Fatal("there is no model")
	}
	if got := g.model.Match(g.layouts); !slices.Equal(got, []int{0, -1}) {
		t.Errorf("the classes have the programs %v", got)
	}
	g.play(gliding, 20*time.Minute)
	if got := g.model.Match(g.layouts); !slices.Equal(got, []int{0, 1}) {
		t.Errorf("later, the classes have the programs %v", got)
	}
}

func TestAModelThatLosesOnUnseenPlayIsNotUsed(t *testing.T) {
	// The first round has its play after two seconds, and all that follows is of another style.
	g := newGame(t, 10)
	g.play(shaking, 2*time.Second)
	clear(g.steps)
	g.play(gliding, 2*time.Second)
	if g.model != nil {
		t.Errorf("a model was adopted that takes %.2f of delta's bits", g.overDelta(gliding))
	}
	control := newGame(t, 10)
	control.play(shaking, 4*time.Second)
	if control.model == nil {
		t.Error("no model was adopted where the play went on as it began")
	}
}

func TestItLearnsAgainSoonAfterThePlayChanges(t *testing.T) {
	g := newGame(t, 10)
	g.play(gliding, 15*time.Minute)
	before := g.overDelta(shaking)
	g.play(shaking, 30*time.Second)
	if after := g.overDelta(shaking); before < 1 || after > 0.7 {
		t.Errorf("the new play took %.2f of delta's bits, and then %.2f", before, after)
	}
}

func TestAStillWorldDoesNotDelayLearning(t *testing.T) {
	g := newGame(t, 10)
	g.play(func(*rand.Rand, float64) float64 { return 0 }, 20*time.Minute)
	if len(g.adopted) > 1 {
		t.Errorf("a still world had models adopted at %v", g.adopted)
	}
	g.play(gliding, 30*time.Second)
	if got := g.overDelta(gliding); got > 0.7 {
		t.Errorf("the model takes %.2f of delta's bits", got)
	}
}

func TestItLearnsFromSomeOfACrowd(t *testing.T) {
	g := newGame(t, 5000)
	g.play(gliding, 10*time.Second)
	if got := g.overDelta(gliding); got > 0.65 {
		t.Errorf("the model takes %.2f of delta's bits", got)
	}
}

func TestEveryRunLearnsTheSame(t *testing.T) {
	a, b := newGame(t, 10), newGame(t, 10)
	a.play(gliding, time.Minute)
	b.play(gliding, time.Minute)
	if !slices.Equal(a.adopted, b.adopted) || !bytes.Equal(a.model.Bytes(), b.model.Bytes()) {
		t.Errorf("the models differ, and were adopted at %v and at %v", a.adopted, b.adopted)
	}
}

func TestSendersShareWhatTheyLearn(t *testing.T) {
	shared := learn.New(layouts(t), period, new(pace.Queue))
	var playing sync.WaitGroup
	for seed := range uint64(20) {
		playing.Go(func() { join(t, shared, 10, seed).play(gliding, 20*time.Second) })
	}
	playing.Wait()
	next := join(t, shared, 10, 99)
	next.play(gliding, period)
	if got := next.overDelta(gliding); got > 0.7 {
		t.Errorf("after one tick of a new match, the model takes %.2f of delta's bits", got)
	}
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestMemoryIsBoundedWhileEntitiesComeAndGo(t *testing.T) {
	const most = 8 << 20
	before := liveBytes()
	g := newGame(t, 200)
	for range 600 {
		g.play(gliding, time.Second)
		for i := range g.rows {
			g.rows[i].ID += uint64(len(g.rows))
			g.rows[i].Starts = true
		}
	}
	if held := liveBytes() - before; held > most {
		t.Errorf("it holds %d bytes", held)
	}
	runtime.KeepAlive(g)
}

// If the learner or its goroutine stays, the test runs out of time.
func TestALearnerThatIsDroppedInMidFitLeavesNothing(t *testing.T) {
	settle := func(done func() bool) {
		for !done() {
			runtime.GC()
		}
	}
	fitting := func() bool {
		stacks := make([]byte, 1<<20)
		return bytes.Contains(stacks[:runtime.Stack(stacks, true)], []byte("internal/pace."))
	}
	settle(func() bool { return !fitting() })
	l := learn.New(layouts(t), period, new(pace.Queue))
	g := join(t, l, 10, 1)
	for !fitting() {
		g.play(gliding, period)
	}
	dropped := weak.Make(l)
	settle(func() bool { return dropped.Value() == nil && !fitting() })
}

func TestItLearnsEveryKindOfFieldDespiteWildValues(t *testing.T) {
	const ticks, entities = 1500, 6
	lists := []string{fieldtest.EveryKind, "vel=1,facing=180", "gun=discrete", "rotation=0.0001,pos=1"}
	for seed, wild := range []float64{0.001, 0.05, 1} {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		var layouts []*field.Layout
		var walks [][]int32
		for class, list := range lists {
			layouts = append(layouts, fieldtest.Layout(t, list, class%2 == 1))
			for range entities {
				walks = append(walks, fieldtest.Walk(random, layouts[class], ticks, wild))
			}
		}
		feed := learn.New(layouts, period, new(pace.Queue)).NewFeed()
		var model *entropy.Model
		for tick := range ticks {
			var rows []snapshot.Row
			for id, walk := range walks {
				width := layouts[id/entities].Width
				rows = append(rows, snapshot.Row{ID: uint64(id), Class: id / entities, Numbers: walk[tick*width:][:width], Starts: tick == 0})
			}
			model = feed.Observe(slices.Values(rows), 1)
		}
		if model == nil || model.Match(layouts)[0] < 0 {
			t.Errorf("with a share %v of wild steps, the first class has no program", wild)
		}
	}
}
