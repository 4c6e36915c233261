package spatial

import (
	"math"
	"math/bits"
	"slices"
)

// A Point is a numbered place in the plane.
type Point struct {
	X, Y   float64
	Number int32
}

// An Index is for many queries of points that stand still meanwhile. Unlike a
// [Grid], it is built afresh when they move, and in return keeps each row of
// cells side by side in memory. The zero value is ready to be built.
type Index struct {
	radius, perCell float64
	pitch           int     // buckets from one row of cells to the next
	starts          []int32 // by bucket, into points; a power of two long, and one more
	points          []Point
	buckets         []int32 // scratch: by point
}

const (
	cellsPerRadius = 3
	// fewestBuckets keeps the rows of one query from sharing a bucket, which would find a point twice.
	fewestBuckets = 256
)

// Build replaces the points, for queries of at most radius.
func (x *Index) Build(points []Point, radius float64) {
	order := bits.Len(uint(max(len(points)*2, fewestBuckets) - 1))
	x.radius = radius
	x.perCell = cellsPerRadius / radius
	x.pitch = 1<<(order/2) + 1
	x.starts = resized(x.starts, 1<<order+1)
	x.points = resized(x.points, len(points))
	x.buckets = resized(x.buckets, len(points))
	clear(x.starts)
	for i, p := range points {
		b := x.bucket(index(p.X*x.perCell), index(p.Y*x.perCell))
		x.buckets[i] = int32(b)
		x.starts[b]++
	}
	var end int32
	for b, count := range x.starts {
		end += count
		x.starts[b] = end
	}
	for i, b := range x.buckets {
		x.starts[b]--
		x.points[x.starts[b]] = points[i]
	}
}

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func (x *Index) bucket(column, row int32) int {
	return (int(row)*x.pitch + int(column)) & (len(x.starts) - 2)
}

// A Hit is a point that a query found. Hits sort by distance, and then by number.
type Hit uint64

// NewHit returns a hit at a squared distance, in any unit.
func NewHit(number int32, distance2 float32) Hit {
	return Hit(math.Float32bits(distance2))<<32 | Hit(uint32(number))
}

// Number returns the point's number.
func (h Hit) Number() int32 { return int32(h) }

// Distance2 returns the squared distance. From a query, it is in radii of that query.
func (h Hit) Distance2() float32 { return math.Float32frombits(uint32(h >> 32)) }

// AppendWithin appends the points no further than radius from (px, py), or than
// the radius that the index was built for if that is less.
func (x *Index) AppendWithin(hits []Hit, px, py, radius float64) []Hit {
	radius = min(radius, x.radius)
	left, right := index((px-radius)*x.perCell), index((px+radius)*x.perCell)
	for row, top := index((py-radius)*x.perCell), index((py+radius)*x.perCell); row <= top; row++ {
		first, last := x.bucket(left, row), x.bucket(right, row)
		if last < first { // the row wraps round
			hits = appendNear(hits, x.points[x.starts[first]:], px, py, radius)
			first = 0
		}
		hits = appendNear(hits, x.points[x.starts[first]:x.starts[last+1]], px, py, radius)
	}
	return hits
}

func appendNear(hits []Hit, points []Point, px, py, radius float64) []Hit {
	n := len(hits)
	radius2 := radius * radius
	hits = slices.Grow(hits, len(points))[:n+len(points)]
	scale := 1 / radius2
	// A branch on the distance would often be mispredicted, so the count takes its place.
	for i := range points {
		p := &points[i]
		distance2 := (p.X-px)*(p.X-px) + (p.Y-py)*(p.Y-py)
		hits[n] = NewHit(p.Number, float32(distance2*scale))
		n += count(distance2 <= radius2)
	}
	return hits[:n]
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
