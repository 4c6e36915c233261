package codetree

import (
	"github.com/mlreckon/mlreckon/internal/pace"
)

// A design is a least-squares problem. Each row is a 1, the terms and the target, all multiplied by the root of its weight.
type design struct {
	width  int
	values []float64
}

func (d *design) row(i int32) []float64 { return d.values[int(i)*d.width:][:d.width] }

// A gram is the sums of the products of a design's columns. Only the lower triangle is filled.
type gram struct {
	n    int
	sums []float64
}

func (g *gram) resize(n int) {
	g.n = n
	g.sums = resized(g.sums, n*n)
}

// sum sets g from some rows. It takes four at a time, as this is most of the time that fitting takes.
func (g *gram) sum(d *design, rows []int32, meter *pace.Meter) {
	g.resize(d.width)
	clear(g.sums)
	for ; len(rows) >= 4; rows = rows[4:] {
		meter.Spend(40 + g.n*g.n*3/4)
		r0, r1, r2, r3 := d.row(rows[0])[:g.n], d.row(rows[1])[:g.n], d.row(rows[2])[:g.n], d.row(rows[3])[:g.n]
		for i := range r0 {
			a0, a1, a2, a3 := r0[i], r1[i], r2[i], r3[i]
			sums := g.sums[i*g.n:][:i+1]
			for j := range sums {
				sums[j] += (a0*r0[j] + a1*r1[j]) + (a2*r2[j] + a3*r3[j])
			}
		}
	}
	for _, at := range rows {
		row := d.row(at)
		for i, a := range row {
			for j, b := range row[:i+1] {
				g.sums[i*g.n+j] += a * b
			}
		}
	}
}

// subtractFrom sets g to the sums of the rows that are in whole and were not in g.
func (g *gram) subtractFrom(whole *gram) {
	for i, v := range whole.sums {
		g.sums[i] = v - g.sums[i]
	}
}
