package tiled

import (
	"math"
	"math/rand/v2"
	"runtime"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

// A Layout says where avatars stand, and who receives them.
type Layout string

const (
	// One has a single receiver of every avatar.
	One Layout = "one"
	// Near makes every avatar a receiver of about 50 others.
	Near Layout = "near"
	// Crowd puts every avatar in one square, as a receiver in sight of all.
	// Each is sent the nearest [predictor.DefaultMaxNear]. From Go, all cores write the packets.
	Crowd Layout = "crowd"
)

// A Case is one run of the sender.
type Case struct {
	Layout    Layout
	Avatars   int
	Predictor string // dr, path, delta or entropy
}

// A scene is a case laid out on a stage.
type scene struct {
	config        predictor.Config
	trained       *predictor.Model // whose settings the config has
	clientModel   uint32           // the id of the entropy model that receivers hold
	cores         int              // that write the packets
	places        []place          // by avatar
	settle, timed int              // ticks
}

type place struct {
	X, Y float64
	Clip int64
}

func (s *Stage) scene(c Case) (sc scene, err error) {
	const (
		inSight = 50
		// Costly runs get fewer ticks, to stay quick.
		effort, fewestTicks = 3_000_000, 6
	)
	sc = scene{trained: s.Path, cores: 1, places: make([]place, c.Avatars)}
	if c.Predictor == "delta" || c.Predictor == "entropy" {
		sc.trained = s.Entropy
	}
	switch sc.config = sc.trained.Config(); c.Predictor {
	case "dr", "delta":
		sc.config.Model = nil
	case "entropy":
		sc.clientModel, err = wire.NewReceiver(wire.ReceiverOptions{}).AddModel(s.Entropy.ClientFile())
	}
	side := s.radius * math.Sqrt(math.Pi*float64(c.Avatars)/inSight)
	cost := c.Avatars // of a tick, roughly
	switch c.Layout {
	case One:
	case Near:
		sc.config.InterestRadius = s.radius
		cost *= 10
	case Crowd:
		// The radius is so large that no clip walks out of it.
		side, sc.config.InterestRadius = s.radius/2, 1000*s.radius
		sc.cores, cost = runtime.GOMAXPROCS(0), cost*30
	}
	sc.timed = min(max(effort/cost, fewestTicks), timedTicks)
	if sc.settle = min(sc.timed, settleTicks); c.Layout == Crowd {
		sc.settle = settleTicks
	}
	rng := rand.New(rand.NewPCG(2, 2))
	for i := range sc.places {
		sc.places[i] = place{side * rng.Float64(), side * rng.Float64(), rng.Int64N(clipCount)}
	}
	return sc, err
}

// A Timing is what a case cost. It counts acks, the tick and the writing of
// packets, and nothing that the game or the network would do.
type Timing struct {
	Join    Span   `json:"join"`    // the tick on which all receivers join
	Ticks   []Span `json:"ticks"`   // each timed tick
	Updates int64  `json:"updates"` // written in the timed ticks, over all receivers

	// From Go only.
	Allocations uint64  `json:"-"` // in the timed ticks
	Seen        float64 `json:"-"` // avatars for each receiver, at the end
}

// A Span is the time that one tick took: on the clock, and on all the cores together.
type Span struct {
	Wall time.Duration `json:"wall"`
	CPU  time.Duration `json:"cpu"`
}

func (s Span) least(t Span) Span { return Span{min(s.Wall, t.Wall), min(s.CPU, t.CPU)} }

// KeepBest gives each tick the shorter of its times in two runs of one case.
func (t *Timing) KeepBest(again Timing) {
	t.Join = t.Join.least(again.Join)
	for i := range t.Ticks {
		t.Ticks[i] = t.Ticks[i].least(again.Ticks[i])
	}
}

// Mean returns the mean CPU time of a tick.
func (t *Timing) Mean() time.Duration {
	var sum time.Duration
	for _, tick := range t.Ticks {
		sum += tick.CPU
	}
	return sum / time.Duration(len(t.Ticks))
}

// Worst returns the longest times of the timed ticks.
func (t *Timing) Worst() (worst Span) {
	for _, tick := range t.Ticks {
		worst = Span{max(worst.Wall, tick.Wall), max(worst.CPU, tick.CPU)}
	}
	return worst
}
