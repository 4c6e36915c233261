// Package spatial finds the points near a place, among points that move.
package spatial

import (
	"iter"
	"math"
)

const none = -1

// A Grid is a spatial hash of numbered points in the plane. Moving a point
// takes constant time, so the grid is never rebuilt. Numbers should be small
// and dense: memory follows the largest.
type Grid struct {
	perCell float64 // cells per unit of length
	heads   []int32 // the first point of each bucket; a power of two long
	points  []point
}

type cell struct{ x, y int32 }

type point struct {
	x, y       float64
	cell       cell
	next, prev int32
	present    bool
}

// NewGrid returns an empty grid that is quickest for queries of the given
// radius, which must be positive.
func NewGrid(radius float64) *Grid {
	// With cells as wide as a query, a query touches at most four.
	return &Grid{perCell: 1 / (2 * radius), heads: []int32{none}}
}

// Put adds point i, or moves it.
func (g *Grid) Put(i int32, x, y float64) {
	if int(i) >= len(g.points) {
		g.grow(int(i) + 1)
	}
	p, c := &g.points[i], g.cellAt(x, y)
	p.x, p.y = x, y
	if p.present && p.cell == c {
		return
	}
	g.Delete(i)
	p.cell = c
	g.link(i)
}

// Delete removes point i, if it is there.
func (g *Grid) Delete(i int32) {
	if int(i) >= len(g.points) || !g.points[i].present {
		return
	}
	p := &g.points[i]
	p.present = false
	if p.prev == none {
		*g.bucket(p.cell) = p.next
	} else {
		g.points[p.prev].next = p.next
	}
	if p.next != none {
		g.points[p.next].prev = p.prev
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
				for i := *g.bucket(c); i != none; i = g.points[i].next {
					p := &g.points[i]
					dx, dy := p.x-x, p.y-y
					d2 := dx*dx + dy*dy
					if d2 <= radius*radius && p.cell == c && !yield(i, Offset{dx, dy, d2}) {
						return
					}
				}
			}
		}
	}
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

func (g *Grid) link(i int32) {
	p := &g.points[i]
	head := g.bucket(p.cell)
	p.present, p.prev, p.next = true, none, *head
	if *head != none {
		g.points[*head].prev = i
	}
	*head = i
}

// grow makes room for n points, with at least two buckets for each.
func (g *Grid) grow(n int) {
	g.points = append(g.points, make([]point, n-len(g.points))...)
	buckets := len(g.heads)
	for buckets < 2*n {
		buckets *= 2
	}
	if buckets == len(g.heads) {
		return
	}
	g.heads = make([]int32, buckets)
	for b := range g.heads {
		g.heads[b] = none
	}
	for i := range g.points {
		if g.points[i].present {
			g.link(int32(i))
		}
	}
}
