// Package spatial finds the points near a place, among points that move.
package spatial

import (
	"iter"
	"math"
)

const (
	none      = -1
	chunkSize = 8
)

// A Grid is a spatial hash of numbered points in the plane. Moving a point
// takes constant time, so the grid is never rebuilt. Numbers should be small
// and dense: memory follows the largest.
type Grid struct {
	perCell float64 // cells per unit of length
	heads   []int32 // each bucket's first chunk; a power of two long
	chunks  []chunk
	spare   int32   // the first unused chunk
	places  []int32 // by number: its chunk times chunkSize plus its place there, or none
}

type cell struct{ x, y int32 }

type point struct {
	x, y   float64
	cell   cell
	number int32
}

// A chunk holds points of one bucket side by side, as a query that followed a
// pointer to each would mostly wait for memory. All but a bucket's first are full.
type chunk struct {
	count, next int32
	points      [chunkSize]point
}

// NewGrid returns an empty grid that is quickest for queries of the given
// radius, which must be positive.
func NewGrid(radius float64) *Grid {
	return &Grid{perCell: 1 / (1.5 * radius), heads: []int32{none}, spare: none}
}

// Put adds point i, or moves it.
func (g *Grid) Put(i int32, x, y float64) {
	if int(i) >= len(g.places) {
		g.grow(int(i) + 1)
	}
	p := point{x, y, g.cellAt(x, y), i}
	if place := g.places[i]; place != none && g.at(place).cell == p.cell {
		*g.at(place) = p
		return
	}
	g.Delete(i)
	g.insert(p)
}

// Delete removes point i, if it is there.
func (g *Grid) Delete(i int32) {
	if int(i) >= len(g.places) || g.places[i] == none {
		return
	}
	place := g.places[i]
	head := g.bucket(g.at(place).cell)
	first := &g.chunks[*head]
	first.count--
	filler := first.points[first.count]
	*g.at(place) = filler
	g.places[filler.number] = place
	g.places[i] = none
	if first.count == 0 {
		g.moveChunk(head, &g.spare)
	}
}

// An Offset leads from the centre of a query to a point.
type Offset struct{ X, Y, Distance2 float64 }

// Within yields the points no further than radius from (x, y), in an order
// that depends only on the calls made so far. It visits every cell that the
// radius touches, so keep that near the radius given to [NewGrid].
func (g *Grid) Within(x, y, radius float64) iter.Seq2[int32, Offset] {
	return func(yield func(int32, Offset) bool) {
		low, high := g.cellAt(x-radius, y-radius), g.cellAt(x+radius, y+radius)
		for c := low; c.y <= high.y; c.y++ {
			for c.x = low.x; c.x <= high.x; c.x++ {
				for k := *g.bucket(c); k != none; k = g.chunks[k].next {
					if !g.chunks[k].within(c, x, y, radius*radius, yield) {
						return
					}
				}
			}
		}
	}
}

func (k *chunk) within(c cell, x, y, radius2 float64, yield func(int32, Offset) bool) bool {
	// A branch on the distance would often be mispredicted, so the near points are found without one.
	var near [chunkSize]uint8
	n := 0
	for i := range k.points[:k.count] {
		dx, dy := k.points[i].x-x, k.points[i].y-y
		near[n%chunkSize] = uint8(i)
		if dx*dx+dy*dy <= radius2 {
			n++
		}
	}
	for _, i := range near[:n] {
		p := &k.points[i]
		dx, dy := p.x-x, p.y-y
		if p.cell == c && !yield(p.number, Offset{dx, dy, dx*dx + dy*dy}) {
			return false
		}
	}
	return true
}

func (g *Grid) at(place int32) *point {
	return &g.chunks[uint32(place)/chunkSize].points[uint32(place)%chunkSize]
}

func (g *Grid) cellAt(x, y float64) cell {
	return cell{index(x * g.perCell), index(y * g.perCell)}
}

// index lets far-off points share the outermost cells, where they are still found.
func index(v float64) int32 {
	const limit = 1 << 30
	switch {
	case v >= limit:
		return limit
	case v > -limit:
		return int32(math.Floor(v))
	default:
		return -limit
	}
}

func (g *Grid) bucket(c cell) *int32 {
	hash := uint64(uint32(c.x))*0x9e3779b97f4a7c15 + uint64(uint32(c.y))*0xc2b2ae3d27d4eb4f
	return &g.heads[int(hash>>33)&(len(g.heads)-1)]
}

func (g *Grid) insert(p point) {
	head := g.bucket(p.cell)
	if *head == none || g.chunks[*head].count == chunkSize {
		if g.spare == none {
			g.spare = int32(len(g.chunks))
			g.chunks = append(g.chunks, chunk{next: none})
		}
		g.moveChunk(&g.spare, head)
	}
	first := &g.chunks[*head]
	first.points[first.count] = p
	g.places[p.number] = *head*chunkSize + first.count
	first.count++
}

// moveChunk takes the first chunk of one list to the front of another.
func (g *Grid) moveChunk(from, to *int32) {
	moved := *from
	*from = g.chunks[moved].next
	g.chunks[moved].next = *to
	*to = moved
}

// grow makes room for n points, with at least two buckets for each.
func (g *Grid) grow(n int) {
	for len(g.places) < n {
		g.places = append(g.places, none)
	}
	buckets := len(g.heads)
	for buckets < 2*n {
		buckets *= 2
	}
	if buckets == len(g.heads) {
		return
	}
	old := g.chunks
	g.heads = make([]int32, buckets)
	g.chunks = make([]chunk, 0, min(buckets, 64))
	g.spare = none
	for b := range g.heads {
		g.heads[b] = none
	}
	for k := range old {
		for _, p := range old[k].points[:old[k].count] {
			g.insert(p)
		}
	}
}
