package predictor

import (
	"math"

	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/trace"
)

// Ant is dead reckoning bent by a pheromone field, after AntReckoning (Yahyavi,
// Huguenin and Kemme, doi:10.1007/s00530-012-0275-z). Avatars and NPCs leave
// pheromone in grid cells, where it spreads and evaporates. The cells round an
// avatar pull on it, and that pull is blended into its acceleration.
type Ant struct {
	Cell     float64 `json:"cell"`     // width, in thresholds
	Lifetime float64 `json:"lifetime"` // seconds in which pheromone falls to 1/e
	Spread   float64 `json:"spread"`   // share of a deposit that goes to the four cells beside it
	Power    float64 `json:"power"`    // a cell pulls by its pheromone over its distance to this power
	Pull     float64 `json:"pull"`     // the strongest pull, in thresholds per second squared
	Inertia  float64 `json:"inertia"`  // share of the avatar's own acceleration that goes on

	NPCs []trace.NPC `json:"npcs,omitempty"`
}

func defaultAnt() *Ant {
	return &Ant{Cell: 8, Lifetime: 10, Spread: 0.2, Power: 2, Pull: 1, Inertia: 0.25}
}

func (c *Ant) validate() error {
	return checkRanges(
		ranged{"cell", c.Cell, 1e-3, 1e6}, ranged{"lifetime", c.Lifetime, 1e-3, 1e9}, ranged{"spread", c.Spread, 0, 1},
		ranged{"power", c.Power, 0, 10}, ranged{"pull", c.Pull, -1e9, 1e9}, ranged{"inertia", c.Inertia, -10, 10},
	)
}

const (
	antReach = 2       // cells either side of the avatar's own that pull on it
	antCells = 1 << 14 // remembered at once; a cell that shares a place with a newer one is forgotten
)

type antCell struct{ x, y int64 }

// scent is a cell's pheromone as it was at time t. Evaporation and spreading
// are applied when it is read, so a tick costs nothing for the cells it leaves alone.
type scent struct {
	cell      antCell
	t, amount float64
}

type ant struct {
	Ant
	width, pull, tick float64
	field             []scent
	npcs              map[antCell]float64                 // their steady level
	weights           [2*antReach + 3][2*antReach + 3]Vec // of a unit of pheromone: its pull, and in Z its weight
}

func (c *Ant) start(cfg Config) Predictor {
	p := &ant{
		Ant: *c, width: c.Cell * cfg.Threshold, pull: c.Pull * cfg.Threshold, tick: cfg.Tick.Seconds(),
		field: make([]scent, antCells), npcs: make(map[antCell]float64),
	}
	for _, npc := range c.NPCs {
		p.npcs[p.cellAt(npc.X, npc.Y)] += c.Lifetime
	}
	for x := -antReach; x <= antReach; x++ {
		for y := -antReach; y <= antReach; y++ {
			p.weigh(x, y)
		}
	}
	return p
}

// weigh shares the pull of the cell at (x, y) among the cells that spread into it.
func (p *ant) weigh(x, y int) {
	pull := Vec{Z: 1}
	if d := math.Hypot(float64(x), float64(y)); d > 0 {
		pull = Vec{X: float64(x) / d, Y: float64(y) / d, Z: 1}.Scale(math.Pow(d, -p.Power))
	}
	for i, from := range [...][2]int{{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
		share := p.Spread / 4
		if i == 0 {
			share = 1 - p.Spread
		}
		w := &p.weights[x+from[0]+antReach+1][y+from[1]+antReach+1]
		*w = w.Add(pull.Scale(share))
	}
}

func (p *ant) Traits() Traits { return Traits{Steps: FineSteps(wire.AccelX, wire.AccelY, wire.AccelZ)} }

func (p *ant) cellAt(x, y float64) antCell {
	return antCell{int64(math.Floor(x / p.width)), int64(math.Floor(y / p.width))}
}

func (p *ant) place(c antCell) *scent {
	return &p.field[(uint64(c.x)*0x9e3779b97f4a7c15+uint64(c.y)*0xc2b2ae3d27d4eb4f)>>33%antCells]
}

func (p *ant) level(c antCell, t float64) float64 {
	if s := p.place(c); s.cell == c && s.amount > 0 {
		return s.amount * math.Exp(min(s.t-t, 0)/p.Lifetime)
	}
	return 0
}

func (p *ant) Watch(a *Avatar) bool {
	now := a.Now()
	c := p.cellAt(now.Pos.X, now.Pos.Y)
	*p.place(c) = scent{c, now.T, p.level(c, now.T) + p.tick}
	return false
}

func (p *ant) Predict(a *Avatar) Motion {
	now := a.Now()
	home := p.cellAt(now.Pos.X, now.Pos.Y)
	var sum Vec
	for x := range p.weights {
		for y, weight := range &p.weights[x] {
			c := antCell{home.x + int64(x-antReach-1), home.y + int64(y-antReach-1)}
			sum = sum.Add(weight.Scale(p.level(c, now.T) + p.npcs[c]))
		}
	}
	vel, own := parabola(a)
	if len(a.Ahead()) > 0 { // less of the curve, so more of the chord
		vel = vel.Add(reckonedVelocity(a).Sub(vel).Scale(1 - p.Inertia))
	}
	accel := own.Scale(p.Inertia)
	if sum.Z > 0 {
		accel = accel.Add(sum.Flat().Scale(p.pull / sum.Z))
	}
	return Motion{Vel: vel, Accel: accel}
}
