// Package chart draws the charts of the page and the README as SVG, with gonum/plot.
// Text in a chart is escaped, so the SVG may stand in a page as it is.
package chart

import (
	"fmt"
	"image/color"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// An SVG is one svg element, which is also a whole file.
type SVG string

// Colours that stay apart under the common kinds of colour blindness.
// All but the last three are from the palette of Okabe and Ito.
var (
	Blue     = color.RGBA{0x00, 0x72, 0xb2, 0xff}
	Sky      = color.RGBA{0x56, 0xb4, 0xe9, 0xff}
	Orange   = color.RGBA{0xe6, 0x9f, 0x00, 0xff}
	Green    = color.RGBA{0x00, 0x9e, 0x73, 0xff}
	Pink     = color.RGBA{0xcc, 0x79, 0xa7, 0xff}
	Charcoal = color.RGBA{0x2b, 0x2b, 0x2b, 0xff}
	Violet   = color.RGBA{0x78, 0x4f, 0xd0, 0xff}
	Grey     = color.RGBA{0xb4, 0xbd, 0xc9, 0xff}

	ink   = color.RGBA{0x33, 0x3d, 0x4d, 0xff}
	rule  = color.RGBA{0xe4, 0xe8, 0xee, 0xff}
	paper = color.RGBA{0xff, 0xff, 0xff, 0xff}
)

var colorNames = map[color.RGBA]string{
	Blue: "blue", Charcoal: "charcoal", Green: "green", Orange: "orange", Pink: "pink", Violet: "violet", Grey: "grey",
	ink: "ink", rule: "rule", paper: "paper",
}

// ColorName returns the name of the CSS variable that [SVG.Themed] puts in place of a colour.
func ColorName(c color.RGBA) string { return colorNames[c] }

// Themed returns the chart with CSS variables for its colours, which the page
// round it must set: one for each of the colours above, such as --blue and --ink.
func (s SVG) Themed() string {
	var pairs []string
	for c, name := range colorNames {
		pairs = append(pairs, ":"+hex(c), ":var(--"+name+")")
	}
	return strings.NewReplacer(pairs...).Replace(string(s))
}

// hex writes a colour as the library does.
func hex(c color.RGBA) string { return fmt.Sprintf("#%02X%02X%02X", c.R, c.G, c.B) }

// A page draws each chart at both widths and shows the one that fits, so that its text is never shrunk far.
const (
	Wide   vg.Length = 480
	Narrow vg.Length = 290
)

func setText(s *text.Style) {
	s.Font = font.Font{Typeface: "Liberation", Variant: "Sans", Size: 13}
	s.Color = ink
}

func newPlot(xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = xLabel, yLabel
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		setText(&axis.Label.TextStyle)
		setText(&axis.Tick.Label)
		axis.Label.Padding, axis.Padding = 6, 6
		axis.Width, axis.Tick.Width = 0, 0
	}
	return p
}

func newGrid() *plotter.Grid {
	line := draw.LineStyle{Color: rule, Width: 1}
	return &plotter.Grid{Vertical: line, Horizontal: line}
}

// render returns what paint draws, on a margin that keeps the outer labels whole. A nil background is clear.
func render(w, h vg.Length, background color.Color, paint func(draw.Canvas)) SVG {
	const margin = 8
	svg := vgsvg.New(w, h)
	c := draw.New(svg)
	if background != nil {
		c.SetColor(background)
		c.Fill(c.Path())
	}
	paint(draw.Crop(c, margin, -margin, margin, -margin))

	var file strings.Builder
	_, _ = svg.WriteTo(&file) // a Builder never fails
	_, element, _ := strings.Cut(file.String(), "<svg")
	// The fallbacks have the same widths, and a viewer is likelier to have them.
	return SVG("<svg" + strings.ReplaceAll(element, "font-family:Liberation Sans", "font-family:Liberation Sans,Arial,Helvetica,sans-serif"))
}
