package data

import (
	"fmt"
	"math"
	"sync"

	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/mlreckon/mlreckon/trace"
)

// A junction is a place where the town's streets meet.
type junction int

// The demo town, north up. It shares only its bounds with Ironforge.
//
//	              barracks ---- northCross ---- guildRow
//	             /                  |                  \
//	gate -- westCross -- market -- well -- forge -- eastCross
//	             \          |         \             /
//	              stables -- innYard -- gardens -- docks
const (
	gate junction = iota
	westCross
	market
	well
	forge
	eastCross
	barracks
	northCross
	guildRow
	stables
	innYard
	gardens
	docks
	junctions
)

// places holds each junction's yards east and north of the map's centre.
var places = [junctions]struct{ east, north float64 }{
	gate: {-270, -12}, westCross: {-175, 6}, market: {-92, -14}, well: {-4, 18}, forge: {88, -9}, eastCross: {182, 21},
	barracks: {-118, 112}, northCross: {9, 131}, guildRow: {124, 108},
	stables: {-151, -103}, innYard: {-69, -121}, gardens: {42, -97}, docks: {139, -118},
}

// Each street passes its junctions in order.
var streets = [][]junction{
	{gate, westCross, market, well, forge, eastCross},
	{westCross, barracks, northCross, guildRow, eastCross},
	{westCross, stables, innYard, gardens, docks, eastCross},
	{northCross, well, gardens},
	{market, innYard},
}

// A hall is a room of NPCs whose door opens on a junction.
type hall struct {
	junction junction
	bearing  float64 // of the hall from its junction, in degrees from north towards west
	staff    []staff
}

type staff struct {
	function string
	count    int
}

var halls = []hall{
	{market, 5, []staff{{auctioneer, 3}}},
	{market, 130, []staff{{banker, 3}}},
	{well, 50, []staff{{questGiver, 5}, {collector, 2}}},
	{well, 170, []staff{{merchant, 8}}},
	{forge, 0, []staff{{merchant, 5}, {trainer, 4}}},
	{forge, 190, []staff{{weaponMaster, 2}, {merchant, 4}}},
	{eastCross, 270, []staff{{questGiver, 6}, {quartermaster, 1}}},
	{barracks, 40, []staff{{battlemaster, 6}, {quartermaster, 1}}},
	{northCross, 0, []staff{{trainer, 7}, {questGiver, 2}}},
	{guildRow, 320, []staff{{trainer, 7}, {collector, 2}}},
	{stables, 130, []staff{{stableMaster, 1}, {merchant, 2}}},
	{innYard, 180, []staff{{innkeeper, 1}, {merchant, 2}, {questGiver, 2}}},
	{gardens, 175, []staff{{questGiver, 4}, {collector, 3}}},
	{docks, 220, []staff{{merchant, 6}, {questGiver, 3}}},
}

// The shape of every hall, in yards.
const (
	doorDistance = 16 // from the junction
	hallRadius   = 13
)

// A post is where an NPC stands, and the way to it.
type post struct {
	npc      trace.NPC
	junction junction
	door     trace.Vec
	counter  trace.Vec // where a customer stands
}

// A town is the plan above in world coordinates.
type town struct {
	posts      []*post
	byFunction map[string][]*post
	routes     [junctions][junctions][]trace.Vec // the shortest way, both ends included
}

var demoTown = sync.OnceValue(func() *town {
	t := &town{byFunction: make(map[string][]*post)}
	for _, h := range halls {
		t.addHall(h)
	}
	t.findRoutes()
	return t
})

func (j junction) pos() trace.Vec {
	x, y := ironforge.ToWorld(mapSpan/2, mapSpan/2)
	return trace.Vec{X: x + places[j].north, Y: y - places[j].east}
}

// addHall stands a hall's staff in an arc along the wall that faces its door.
func (t *town) addHall(h hall) {
	const spacing = 0.45 // radians between neighbours
	inward := h.bearing * math.Pi / 180
	door := h.junction.pos().Add(trace.Toward(inward).Scale(doorDistance))
	centre := door.Add(trace.Toward(inward).Scale(hallRadius))

	angle := inward + spacing/2
	for _, s := range h.staff {
		angle -= spacing / 2 * float64(s.count)
	}
	for _, s := range h.staff {
		for range s.count {
			out := trace.Toward(angle)
			at := centre.Add(out.Scale(hallRadius))
			// An NPC table holds hundredths of a map unit, so the NPC stands on one.
			mapX, mapY := ironforge.ToMap(at.X, at.Y)
			x, y := ironforge.ToWorld(hundredths(mapX), hundredths(mapY))
			name := fmt.Sprintf("%s %d", s.function, len(t.byFunction[s.function])+1)
			p := &post{
				npc:      trace.NPC{Name: name, Function: s.function, X: x, Y: y},
				junction: h.junction, door: door, counter: at.Sub(out.Scale(3)),
			}
			t.posts = append(t.posts, p)
			t.byFunction[s.function] = append(t.byFunction[s.function], p)
			angle += spacing
		}
	}
}

// findRoutes fills in the routes. No two ways between the same junctions are equally
// long, which would leave the choice to chance.
func (t *town) findRoutes() {
	g := simple.NewWeightedUndirectedGraph(0, math.Inf(1))
	for _, street := range streets {
		for i, to := range street[1:] {
			from := street[i]
			g.SetWeightedEdge(simple.WeightedEdge{F: simple.Node(from), T: simple.Node(to), W: to.pos().Sub(from.pos()).Norm()})
		}
	}
	for from := range junctions {
		shortest := path.DijkstraFrom(simple.Node(from), g)
		for to := range junctions {
			nodes, _ := shortest.To(int64(to))
			for _, node := range nodes {
				t.routes[from][to] = append(t.routes[from][to], junction(node.ID()).pos())
			}
		}
	}
}

// ground returns the height of the town, which climbs gently to the north.
func ground(p trace.Vec) float64 { return 490 + 0.03*(p.X-ironforge.Bottom) }

// hundredths rounds v as WoWPosition and WoWHead do.
func hundredths(v float64) float64 { return math.Round(v*100) / 100 }
