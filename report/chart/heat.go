package chart

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// cells is how many a [Map] has along each side.
const cells = 48

// A Map counts events in the cells of a square.
type Map struct {
	X, Y, Side float64 // the lower left corner, and a positive width

	visited [cells][cells]bool
	counts  [cells][cells]int
}

// Visit marks a place as visited, and counts an event there if there was one.
// It ignores places outside the square.
func (m *Map) Visit(x, y float64, event bool) {
	u, v := (x-m.X)/m.Side*cells, (y-m.Y)/m.Side*cells
	if u >= 0 && u < cells && v >= 0 && v < cells {
		m.visited[int(u)][int(v)] = true
		if event {
			m.counts[int(u)][int(v)]++
		}
	}
}

// A Shade is one entry of the key to some maps.
type Shade struct {
	Color  string // as #rrggbb
	Counts string
}

// shades darken steadily, so they read without colour. The first is for a visited cell with no event.
var shades = []color.RGBA{
	rule,
	{0xfb, 0xe3, 0x9a, 0xff},
	{0xf7, 0xb2, 0x5c, 0xff},
	{0xe6, 0x77, 0x44, 0xff},
	{0xb8, 0x3f, 0x55, 0xff},
	{0x73, 0x22, 0x66, 0xff},
	{0x26, 0x12, 0x47, 0xff},
}

// Heat draws maps on one logarithmic scale, and returns its key. Unit is that of distances.
func Heat(width vg.Length, unit string, maps ...*Map) ([]SVG, []Shade) {
	most := 1
	for _, m := range maps {
		for _, column := range m.counts {
			most = max(most, slices.Max(column[:]))
		}
	}
	tops := []int{0}
	key := []Shade{{hex(shades[0]), "0"}}
	for i := 1; tops[i-1] < most; i++ {
		from := tops[i-1] + 1
		top := max(from, int(math.Round(math.Pow(float64(most), float64(i)/float64(len(shades)-1)))))
		counts := fmt.Sprint(from)
		if top > from {
			counts += fmt.Sprint("–", top)
		}
		tops = append(tops, top)
		key = append(key, Shade{hex(shades[i]), counts})
	}

	var drawn []SVG
	for _, m := range maps {
		p := newPlot("x ("+unit+")", "y ("+unit+")")
		g := shaded{m, tops}
		p.X.Tick.Marker = spaced{linearTicks, p.X.Tick.Label, width - axisRoom}
		p.Y.Tick.Marker = plot.TickerFunc(linearTicks)
		p.Add(newGrid(), &plotter.HeatMap{GridXYZ: g, Palette: g, Max: float64(len(shades) - 1), Rasterized: true})
		// The axes take unequal room, and the map must stay square.
		inner := p.DataCanvas(draw.NewCanvas(nil, width, width)).Size()
		drawn = append(drawn, render(width, width+inner.X-inner.Y, paper, p.Draw))
	}
	return drawn, key
}

// shaded is a map as the library's grid and palette. tops holds each shade's highest count.
type shaded struct {
	m    *Map
	tops []int
}

func (g shaded) Dims() (c, r int) { return cells, cells }
func (g shaded) X(c int) float64  { return g.m.X + (float64(c)+0.5)*g.m.Side/cells }
func (g shaded) Y(r int) float64  { return g.m.Y + (float64(r)+0.5)*g.m.Side/cells }

func (g shaded) Z(c, r int) float64 {
	if !g.m.visited[c][r] {
		return math.NaN()
	}
	shade, _ := slices.BinarySearch(g.tops, g.m.counts[c][r])
	return float64(shade)
}

func (shaded) Colors() []color.Color {
	colors := make([]color.Color, len(shades))
	for i, c := range shades {
		colors[i] = c
	}
	return colors
}
