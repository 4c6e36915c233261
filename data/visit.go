package data

import (
	"math"

	"github.com/mlreckon/mlreckon/trace"
)

// An errand is a reason to go to an NPC.
type errand struct {
	function string
	share    float64 // of all errands
	stay     float64 // mean seconds at the counter
}

var errands = []errand{
	{auctioneer, 0.24, 90},
	{banker, 0.18, 40},
	{merchant, 0.16, 15},
	{trainer, 0.12, 25},
	{questGiver, 0.12, 10},
	{innkeeper, 0.05, 60},
	{battlemaster, 0.04, 45},
	{collector, 0.03, 10},
	{quartermaster, 0.03, 20},
	{stableMaster, 0.02, 15},
	{weaponMaster, 0.01, 20},
}

// A visit is one avatar's stay in town: it arrives, runs errands and leaves.
type visit struct {
	*walker
	town  *town
	rides bool
	at    *post // the last one visited; nil at the gate
}

// run plays the visit from start to end. An avatar that is in town already
// starts at a counter.
func (v *visit) run(inTown bool) []trace.Sample {
	v.facing = -math.Pi / 2 // east, into the town
	switch {
	case inTown || v.chance(0.2): // logs in
		p, _ := v.choose()
		v.appear(p)
	case v.chance(0.3):
		v.appear(v.inn())
	default:
		v.pos = v.near(gate.pos(), 3)
	}
	v.record(0)
	if v.at != nil {
		v.linger(20)
	}

	for range 1 + v.rng.IntN(6) {
		p, stay := v.choose()
		v.goTo(p)
		v.linger(stay)
		if v.chance(0.05) {
			v.teleportToInn()
		}
	}
	if v.chance(0.5) { // the others log out where they stand
		v.travel(gate)
		v.reach(v.near(gate.pos(), 3))
	}
	return v.samples
}

// choose draws an errand, and returns its NPC and the mean stay there.
func (v *visit) choose() (*post, float64) {
	e := errands[0]
	draw := v.rng.Float64()
	for _, e = range errands {
		draw -= e.share
		if draw < 0 {
			break
		}
	}
	posts := v.town.byFunction[e.function]
	return posts[v.rng.IntN(len(posts))], e.stay
}

func (v *visit) inn() *post { return v.town.byFunction[innkeeper][0] }

func (v *visit) appear(p *post) {
	v.at = p
	v.pos = v.near(p.counter, 1.5)
}

// goTo runs to an NPC's counter.
func (v *visit) goTo(p *post) {
	if v.at == nil || v.at.door != p.door {
		v.travel(p.junction)
		v.pass(v.near(p.door, 1), runSpeed)
	}
	v.reach(v.near(p.counter, 1))
	v.at = p
}

// travel leaves the hall and follows the streets, mounted if the way is long.
func (v *visit) travel(to junction) {
	const summonTime, streetSpread = 2, 4
	from := gate
	if v.at != nil {
		from = v.at.junction
		v.pass(v.near(v.at.door, 1), runSpeed)
	}
	route := v.town.routes[from][to]
	speed := float64(runSpeed)
	if v.rides && len(route) > 2 {
		v.stand(summonTime)
		speed = rideSpeed
	}
	if from == gate {
		route = route[1:]
	}
	for _, corner := range route {
		v.pass(v.near(corner, streetSpread), speed)
		if v.chance(0.05) { // stops to chat or read the map
			v.stand(15 * v.rng.ExpFloat64())
		}
	}
}

// linger stays at a counter for about the given mean seconds. A few players
// leave the keyboard, and others pace about.
func (v *visit) linger(mean float64) {
	if v.chance(0.02) {
		mean = 400
	}
	v.stand(mean * v.rng.ExpFloat64())
	for v.chance(0.4) {
		v.reach(v.near(v.at.counter, 5))
		v.stand(3 * v.rng.ExpFloat64())
	}
}

// teleportToInn does so if that is quicker than running there.
func (v *visit) teleportToInn() {
	const castTime, worthIt = 10, 180
	if v.inn().counter.Sub(v.pos).Norm() > worthIt {
		v.stand(castTime)
		v.appear(v.inn())
		v.stand(2)
	}
}
