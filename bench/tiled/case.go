package tiled

import (
	"math"
	"math/rand/v2"
	"runtime"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

// A Layout says where avatars stand, who receives them, and over what links.
// Unless it says otherwise, every packet is acknowledged on the next tick.
type Layout string

const (
	// One has a single receiver of every avatar.
	One Layout = "one"
	// Near makes every avatar a receiver of about 50 others.
	Near Layout = "near"
	// Crowd puts every avatar in one square, as a receiver in sight of all.
	// Each is sent the nearest [predictor.DefaultMaxNear]. From Go, all cores write the packets.
	Crowd Layout = "crowd"
	// Joining is a long run of the crowd, in which two receivers leave and two join on every tick. It runs only from Go.
	Joining Layout = "joining"
	// Lossy is Joining with 2% of packets lost. Each receiver's acks come late by its own delay, of 1 to 6 ticks.
	Lossy Layout = "lossy"
)

// A Case is one run of the sender.
type Case struct {
	Layout    Layout
	Avatars   int
	Predictor string // path, entropy, or one that needs no training
}

// A plan is all that a run of a case needs, from Go or from C.
type plan struct {
	config        predictor.Config
	clientModel   uint32  // the id of the entropy model that receivers hold
	cores         int     // that write the packets
	places        []place // by avatar
	settle, timed int     // ticks

	joins    int     // on each tick, once all have joined
	maxDelay int     // of acks, in ticks
	loss     float64 // of packets
}

type place struct {
	X, Y float64
	Clip int64
}

func (w *World) plan(c Case) (plan, error) {
	const (
		inSight = 50
		// Costly runs get fewer ticks, to stay quick.
		effort, fewestTicks = 3_000_000, 6
		// A long run has enough ticks for a 99th percentile, after enough for each peer to measure its link.
		longSettleTicks, longTimedTicks = 200, 600
	)
	model, err := w.model(c.Predictor)
	if err != nil {
		return plan{}, err
	}
	p := plan{config: model.Config(), cores: 1, maxDelay: 1}
	if file := model.ClientFile(); file != nil {
		p.clientModel, err = wire.NewReceiver(wire.ReceiverOptions{}).AddModel(file)
		if err != nil {
			return plan{}, err
		}
	}

	side := w.radius * math.Sqrt(math.Pi*float64(c.Avatars)/inSight)
	// affordable takes the rough cost of an avatar, over its cost with one receiver.
	affordable := func(cost int) int { return min(max(effort/(cost*c.Avatars), fewestTicks), timedTicks) }
	switch c.Layout {
	case One:
		p.timed = affordable(1)
		p.settle = min(p.timed, settleTicks)
	case Near:
		p.config.InterestRadius = w.radius
		p.timed = affordable(10)
		p.settle = min(p.timed, settleTicks)
	case Crowd, Joining, Lossy:
		side = w.radius / 2
		p.config.InterestRadius = 1000 * w.radius // so that no clip walks out of it
		p.cores = runtime.GOMAXPROCS(0)
		p.timed = affordable(30)
		p.settle = settleTicks
	}
	if c.Layout == Joining || c.Layout == Lossy {
		p.joins = 2
		p.timed = longTimedTicks
		p.settle = longSettleTicks
	}
	if c.Layout == Lossy {
		p.maxDelay = 6
		p.loss = 0.02
	}

	rng := rand.New(rand.NewPCG(2, 2))
	for range c.Avatars {
		p.places = append(p.places, place{side * rng.Float64(), side * rng.Float64(), rng.Int64N(clipCount)})
	}
	return p, nil
}

// model returns the model of a name. One that needs no training takes the settings of the trained model of its kind.
func (w *World) model(name string) (*predictor.Model, error) {
	switch name {
	case "path":
		return w.Path, nil
	case "entropy":
		return w.Entropy, nil
	}
	m, err := predictor.Baseline(name)
	if err != nil {
		return nil, err
	}
	m.Training = w.Path.Training
	if m.Snapshots() {
		m.Training = w.Entropy.Training
	}
	return m, nil
}
