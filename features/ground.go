package features

import (
	"math"
	"math/cmplx"
	"slices"

	"github.com/mlreckon/mlreckon/trace"
)

// A Ground is what training learned of the place that a game is played in. An avatar
// outside it gets unknown values, and the network is trained to cope with those.
type Ground struct {
	Centre [2]float64 `json:"centre"`
	Reach  [2]float64 `json:"reach"` // from the centre to the edge
	// Tile is the spacing of things that stand on a regular grid, such as the
	// blocks of a voxel world, or 0. Obstacle is where one of them stands.
	Tile     float64    `json:"tile"`
	Obstacle [2]float64 `json:"obstacle"`
}

// fill adds where the avatar is, and where the grid's obstacles lie relative to its heading.
func (g *Ground) fill(now trace.Sample, f *Frame, r *Row) {
	at := now.Pos.Sub(trace.Vec{X: g.Centre[0], Y: g.Centre[1]})
	known := 1.0
	if math.Abs(at.X) > g.Reach[0] || math.Abs(at.Y) > g.Reach[1] {
		known = math.NaN()
	}
	at = at.Scale(known)
	r.odd(known) // its sign marks a mirrored row, since the ground need not be symmetric
	r.vec(at)
	r.vec(f.Local(at))
	r.vec(f.Ahead.Scale(known))
	r.even(math.Abs(at.X))
	r.even(math.Abs(at.Y))
	r.even(at.Z)
	if g.Tile == 0 {
		return
	}
	tiles := now.Pos.Sub(trace.Vec{X: g.Obstacle[0], Y: g.Obstacle[1]}).Scale(known / g.Tile)
	for _, ahead := range [...]float64{0, 0.25, 0.5, 0.75, 1, 1.5, 2} {
		probe := tiles.Add(f.Ahead.Scale(ahead))
		off := trace.Vec{X: probe.X - math.RoundToEven(probe.X), Y: probe.Y - math.RoundToEven(probe.Y)}
		r.vec(f.Local(off))
		r.even(max(math.Abs(off.X), math.Abs(off.Y)))
	}
}

// SurveyGround studies where avatars go and stop. grain is the finest detail to look for.
func SurveyGround(traces []*trace.Trace, grain float64) *Ground {
	var places, stops [2][]float64
	for _, tr := range traces {
		for _, track := range tr.Tracks {
			s := track.Samples
			for i := range s {
				pos := s[i].Pos.Flat()
				if i%8 == 0 {
					places = [2][]float64{append(places[0], pos.X), append(places[1], pos.Y)}
				}
				if i >= 2 && pos == s[i-1].Pos.Flat() && pos != s[i-2].Pos.Flat() {
					stops = [2][]float64{append(stops[0], pos.X), append(stops[1], pos.Y)}
				}
			}
		}
	}
	g := &Ground{Tile: findTile(stops, grain)}
	for axis, values := range places {
		var crowded complex128 // points to the part of a tile where avatars are most often
		for _, v := range values {
			g.Centre[axis] += v / float64(len(values))
			if g.Tile > 0 {
				crowded += cmplx.Rect(1, 2*math.Pi*v/g.Tile)
			}
		}
		g.Reach[axis] = 1.05 * max(slices.Max(values)-g.Centre[axis], g.Centre[axis]-slices.Min(values))
		g.Obstacle[axis] = g.Tile * cmplx.Phase(-crowded) / (2 * math.Pi)
	}
	return g
}

// findTile returns the spacing by which the earlier stops best predict the
// later ones along both axes, or 0 if none does clearly.
func findTile(stops [2][]float64, grain float64) float64 {
	const (
		fewest    = 1000
		most      = 6000
		leastGain = 0.03 // nats a stop
	)
	if len(stops[0]) < fewest {
		return 0
	}
	stride := 1 + len(stops[0])/most
	best := 0.0
	bestGain := leastGain
	// Designers choose round numbers: two significant digits, or a power of two.
	for rough := 2 * grain; rough <= 16*grain; rough *= 1.005 {
		for _, tile := range [...]float64{trace.Significant(rough, 2), math.Exp2(math.Round(math.Log2(rough)))} {
			bins := int(2 * tile / grain)
			if tile == best || bins < 2 {
				continue
			}
			// A multiple of the true spacing predicts as much, so it must do better to win.
			if gain := min(tileGain(stops[0], stride, tile, bins), tileGain(stops[1], stride, tile, bins)); gain > 1.1*bestGain {
				best = tile
				bestGain = gain
			}
		}
	}
	return best
}

// tileGain returns how much likelier, in nats each, the second half of the
// values is under the first half's places within a tile than under even chances.
func tileGain(values []float64, stride int, tile float64, bins int) float64 {
	counts := [2][]float64{make([]float64, bins), make([]float64, bins)}
	var totals [2]float64
	for i := 0; i < len(values); i += stride {
		half := 2 * i / len(values)
		tiles := values[i] / tile
		counts[half][min(int((tiles-math.Floor(tiles))*float64(bins)), bins-1)]++
		totals[half]++
	}
	var gain float64
	for bin, later := range counts[1] {
		gain += later * math.Log((counts[0][bin]+1)/(totals[0]/float64(bins)+1))
	}
	return gain / totals[1]
}
