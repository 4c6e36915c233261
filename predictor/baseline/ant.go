package baseline

import (
	"math"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/update"
	"github.com/mlreckon/mlreckon/predictor/motion"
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

// NewAnt returns the rule untuned.
func NewAnt() *Ant {
	return &Ant{Cell: 8, Lifetime: 10, Spread: 0.2, Power: 2, Pull: 1, Inertia: 0.25}
}

// SetNPCs gives the rule the game's NPCs, which leave pheromone too.
func (c *Ant) SetNPCs(npcs []trace.NPC) { c.NPCs = npcs }

// Dials implements [motion.Tunable].
func (c *Ant) Dials(motion.Settings) []motion.Dial {
	return []motion.Dial{
		motion.Try(&c.Inertia, 1, 0, 0.25, 0.5, 0.8),
		motion.Try(&c.Pull, 1, 0.25, 1, 4, 16),
		motion.Try(&c.Cell, 1, 2, 8, 32),
		motion.Try(&c.Lifetime, 1, 1, 10, 100),
		motion.Try(&c.Power, 1, 1, 2),
		motion.Try(&c.Spread, 1, 0.2, 0.6),
	}
}

// Validate implements [motion.Params].
func (c *Ant) Validate() error {
	return motion.Check(
		motion.Within("cell", c.Cell, 1e-3, 1e6), motion.Within("lifetime", c.Lifetime, 1e-3, 1e9), motion.Within("spread", c.Spread, 0, 1),
		motion.Within("power", c.Power, 0, 10), motion.Within("pull", c.Pull, -1e9, 1e9), motion.Within("inertia", c.Inertia, -10, 10),
	)
}

const (
	antReach = 2       // cells either side of the avatar's own that pull on it
	antCells = 1 << 14 // remembered at once; a cell that shares a place with a newer one is forgotten
)

type antCell struct{ x, y int64 }

// hash multiplies by large odd numbers, and keeps the high bits, which are the best mixed.
func (c antCell) hash() uint64 {
	return (uint64(c.x)*0x9e3779b97f4a7c15 + uint64(c.y)*0xc2b2ae3d27d4eb4f) >> 33
}

// pheromone is a cell's pheromone as it was at time t. Evaporation and spreading
// are applied when it is read, so a tick costs nothing for the cells it leaves alone.
type pheromone struct {
	cell      antCell
	t, amount float64
}

type ant struct {
	Ant
	width, pull, tick float64
	field             []pheromone
	npcs              map[antCell]float64                       // their steady level
	weights           [2*antReach + 3][2*antReach + 3]trace.Vec // of a unit of pheromone: its pull, and in Z its weight
}

// Start implements [motion.Params].
func (c *Ant) Start(set motion.Settings) motion.Predictor {
	p := &ant{
		Ant: *c, width: c.Cell * set.Threshold, pull: c.Pull * set.Threshold, tick: set.Tick.Seconds(),
		field: make([]pheromone, antCells), npcs: make(map[antCell]float64),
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
	pull := trace.Vec{Z: 1}
	if d := math.Hypot(float64(x), float64(y)); d > 0 {
		pull = trace.Vec{X: float64(x) / d, Y: float64(y) / d, Z: 1}.Scale(math.Pow(d, -p.Power))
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

func (p *ant) Traits() motion.Traits {
	return motion.Traits{Steps: motion.FineSteps(update.AccelX, update.AccelY, update.AccelZ)}
}

func (p *ant) cellAt(x, y float64) antCell {
	return antCell{int64(math.Floor(x / p.width)), int64(math.Floor(y / p.width))}
}

func (p *ant) place(c antCell) *pheromone {
	return &p.field[c.hash()%antCells]
}

func (p *ant) level(c antCell, t float64) float64 {
	if s := p.place(c); s.cell == c && s.amount > 0 {
		return s.amount * math.Exp(min(s.t-t, 0)/p.Lifetime)
	}
	return 0
}

func (p *ant) Watch(a *features.Avatar) bool {
	now := a.Now()
	c := p.cellAt(now.Pos.X, now.Pos.Y)
	*p.place(c) = pheromone{c, now.T, p.level(c, now.T) + p.tick}
	return false
}

func (p *ant) Predict(a *features.Avatar) motion.Motion {
	now := a.Now()
	home := p.cellAt(now.Pos.X, now.Pos.Y)
	var sum trace.Vec
	for x := range p.weights {
		for y, weight := range &p.weights[x] {
			c := antCell{home.x + int64(x-antReach-1), home.y + int64(y-antReach-1)}
			sum = sum.Add(weight.Scale(p.level(c, now.T) + p.npcs[c]))
		}
	}
	vel, own := parabola(a)
	if len(a.Ahead()) > 0 { // as the acceleration is scaled down, the velocity must aim more at the last position seen
		vel = vel.Add(motion.Velocity(a).Sub(vel).Scale(1 - p.Inertia))
	}
	accel := own.Scale(p.Inertia)
	if sum.Z > 0 {
		accel = accel.Add(sum.Flat().Scale(p.pull / sum.Z))
	}
	return motion.Motion{Vel: vel, Accel: accel}
}
