package animals

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/trace"
)

const usualFrame = 100 * time.Millisecond

var fresh = Status{full, full, full}

func TestAge(t *testing.T) {
	for name, tt := range map[string]struct{ before, after Status }{
		"heals":      {Status{50, 20, 10}, Status{52.4, 18.75, 9.25}},
		"too hungry": {Status{50, 19, 10}, Status{50, 17.75, 9.25}},
		"too tired":  {Status{50, 50, 0}, Status{50, 48.75, 0}},
		"starves":    {Status{50, 0, 10}, Status{46.8, 0, 9.25}},
		"clamps":     {Status{99, 100, 0.5}, Status{100, 98.75, 0}},
	} {
		got := tt.before
		got.age(1)
		if got != tt.after {
			t.Errorf("%s: %v becomes %v, want %v", name, tt.before, got, tt.after)
		}
	}
}

func TestView(t *testing.T) {
	for _, tt := range []struct {
		ahead, left float64
		want        bool
	}{
		{10, 0, true},
		{17.7, 0, true}, // by its near edge
		{18.1, 0, false},
		{17, 11, true},
		{10, 7.5, false},
		{10, -6.5, true},
		{-1, 0, false},
	} {
		for _, heading := range []float64{0, 1, math.Pi / 2, -2.5} {
			facing := trace.Toward(heading)
			v := newView(facing)
			if got := v.overlaps(facing.Scale(tt.ahead).Add(leftOf(facing).Scale(tt.left)), enemySide); got != tt.want {
				t.Errorf("%+v at heading %v: in view = %v", tt, heading, got)
			}
		}
	}
}

func TestAKillCostsThreeHits(t *testing.T) {
	w := newWorld(new(Planner), fresh, usualFrame, 1)
	hits := 0
	for w.spawned == 0 || len(w.enemies) > 0 {
		before := w.animal.Health
		w.step()
		if w.animal.Health < before {
			hits++
		}
	}
	if hits != 3 || w.now > enemyEvery+10*time.Second {
		t.Errorf("the first enemy landed %d hits and died at %v", hits, w.now)
	}
}

func TestPlannerEatsOnlyWithinReach(t *testing.T) {
	for seed := range uint64(5) {
		w := newWorld(new(Planner), fresh, usualFrame, seed)
		for a := &w.animal; a.Health > 0; {
			before := a.Hunger
			w.step()
			if a.Hunger > before && a.distance(a.food.pos) > foodReach {
				t.Fatalf("seed %d: it ate from %.1f away at %v", seed, a.distance(a.food.pos), w.now)
			}
		}
	}
}

// wideMPC is MPC with its costs in float64.
type wideMPC struct{}

func (wideMPC) Next(s Senses) Action { return cheapest[float64](s) }
func (c wideMPC) Stop(s Senses) bool { return s.Action == Sleep && c.Next(s) != Sleep }

// blurred shows a controller coarser statuses and a false frame time.
type blurred struct {
	Controller
	rng *rand.Rand
}

func (b blurred) blur(s Senses) Senses {
	s.Status = Status{float64(float32(s.Health)), float64(float32(s.Hunger)), float64(float32(s.Sleep))}
	s.Frame = time.Duration(b.rng.Int64N(int64(MaxFrame)))
	return s
}
func (b blurred) Next(s Senses) Action { return b.Controller.Next(b.blur(s)) }
func (b blurred) Stop(s Senses) bool   { return b.Controller.Stop(b.blur(s)) }

func TestMPCDependsOnRounding(t *testing.T) {
	const lives = 100
	var narrow, wide time.Duration
	for n := range uint64(lives) {
		seed := 1<<32 | (n + 1) // those of the study at its defaults
		narrow += Live(MPC{}, fresh, usualFrame, seed).Survival / lives
		wide += Live(wideMPC{}, fresh, usualFrame, seed).Survival / lives
	}
	t.Logf("mean survival: %v in float32, %v in float64", narrow, wide)
	if wide > narrow*2/3 {
		t.Error("float64 should cost it a third of its life")
	}
}

func TestPlannerIgnoresRoundingAndFrameTime(t *testing.T) {
	var plain, blur time.Duration
	for seed := range uint64(20) {
		plain += Live(new(Planner), fresh, usualFrame, seed).Survival
		blur += Live(blurred{new(Planner), rand.New(rand.NewPCG(seed, 0))}, fresh, usualFrame, seed).Survival
	}
	if (plain - blur).Abs() > plain/100 {
		t.Errorf("20 lives last %v, but %v with blurred senses", plain, blur)
	}
}
