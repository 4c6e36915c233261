package lockstep

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
)

// The synthetic game whose units are replicated. Distances are in tiles.
const (
	replicatedSpan = time.Minute
	unitTick       = 100 * time.Millisecond
	mapSide        = 128.0
	unitSpeed      = 3.0
	groupRadius    = 3.0
	threshold      = 0.25
)

// A Replication is what one client would receive if the server sent it the
// position of every unit by dead reckoning, counted from encoded updates.
type Replication struct {
	Units     int     `json:"units"` // of all clients
	Seconds   float64 `json:"seconds"`
	Threshold float64 `json:"threshold"` // in tiles
	Messages  int64   `json:"messages"`
	Downlink
}

// replicate plays a game of its own with cfg's clients and command rate, and
// replays the units that obey it. That game is always of the same length, since
// in a short one the units' first, full updates would count against dead reckoning.
func replicate(ctx context.Context, cfg Config) ([]Replication, error) {
	bots, err := play(ctx, Config{Clients: cfg.Clients, Rate: cfg.Rate, Seed: cfg.Seed, Turn: unitTick, Duration: replicatedSpan}, GameTurn{})
	if err != nil {
		return nil, err
	}
	var all []Replication
	for _, unitsEach := range slices.Compact([]int{max(1, cfg.Units/100), max(1, cfg.Units/10), cfg.Units}) {
		summary, err := sim.NewReplay(unitTrace(cfg, unitsEach, bots[0].opening)).Run(ctx, sim.Options{
			Config: predictor.Config{Threshold: threshold, Tick: unitTick, Planar: true},
		})
		if err != nil {
			return nil, err
		}
		seconds := replicatedSpan.Seconds()
		all = append(all, Replication{
			Units: cfg.Clients * unitsEach, Seconds: seconds, Threshold: threshold, Messages: summary.Messages,
			Downlink: Downlink{float64(summary.Payload) / seconds, float64(summary.Wire) / seconds},
		})
	}
	return all, nil
}

// unitTrace moves each unit straight to its place round its group's latest goal.
// Groups start on the move, as in the middle of a game.
func unitTrace(cfg Config, unitsEach int, commands []played) *trace.Trace {
	type unit struct{ pos, goal, place trace.Vec }
	rng := rand.New(rand.NewPCG(cfg.Seed, MaxPlayers)) // a stream that no bot has
	used := min(groups, unitsEach)
	units := make([]unit, cfg.Clients*unitsEach)
	tr := &trace.Trace{Name: "synthetic units", Synthetic: true, Tracks: make([]trace.Track, len(units))}
	for i := range units {
		u := &units[i]
		if n := i % unitsEach; n < used {
			u.pos = randomMove(rng, 0).goal()
			u.goal = randomMove(rng, 0).goal()
		} else {
			*u = units[i-used]
		}
		u.place = trace.Toward(2 * math.Pi * rng.Float64()).Scale(groupRadius * rng.Float64())
		tr.Tracks[i] = trace.Track{ID: fmt.Sprintf("%05d", i), Samples: make([]trace.Sample, 0, replicatedSpan/unitTick)}
	}
	for now := time.Duration(0); now < replicatedSpan; now += unitTick {
		for ; len(commands) > 0 && commands[0].at <= now; commands = commands[1:] {
			m := moveOf(commands[0].Order)
			first := int(commands[0].Seat) * unitsEach
			for n := int(m.group) % used; n < unitsEach; n += used {
				units[first+n].goal = m.goal()
			}
		}
		for i := range units {
			u := &units[i]
			track := &tr.Tracks[i]
			track.Samples = append(track.Samples, trace.Sample{T: now.Seconds(), Pos: u.pos.Add(u.place), Facing: math.NaN()})
			if way, stride := u.goal.Sub(u.pos), unitSpeed*unitTick.Seconds(); way.Norm() > stride {
				u.pos = u.pos.Add(way.Scale(stride / way.Norm()))
			} else {
				u.pos = u.goal
			}
		}
	}
	return tr
}

func (m move) goal() trace.Vec {
	return trace.Vec{X: float64(m.x), Y: float64(m.y)}.Scale(mapSide / (1 << 16))
}
