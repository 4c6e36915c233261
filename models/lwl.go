package models

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mlreckon/mlreckon/models/internal/matmul"
	"github.com/mlreckon/mlreckon/models/internal/packed"
)

// LWL is locally weighted learning. For each query it weights the nearest rows
// linearly by distance and fits a decision stump to them. Distance counts each
// attribute by its relevance to the target. A zero field means its default.
type LWL struct {
	Neighbours int // rows that a query weights; 320, or a quarter of a small table
	MaxRows    int // rows kept, which bounds the cost of a query; 8,192
}

// FitClassifier implements [Learner].
func (l LWL) FitClassifier(ctx context.Context, t *Table, labels []bool, seed uint64) (*Model, error) {
	return fitter(l.fit).classifier(ctx, t, labels, seed)
}

// FitAngle implements [Learner].
func (l LWL) FitAngle(ctx context.Context, t *Table, angles []float32, tolerance float64, seed uint64) (*Model, error) {
	return fitter(l.fit).angle(ctx, t, angles, tolerance, seed)
}

// lwlDimensions bounds the coordinates of a row. In more, all rows are about
// equally far apart.
const lwlDimensions = 16

func (l LWL) fit(ctx context.Context, p *problem, seed uint64) (*Model, error) {
	err := applyDefaults(
		setting{"Neighbours", &l.Neighbours, min(320, 1+p.Len()/4), MaxRows},
		setting{"MaxRows", &l.MaxRows, 8192, MaxRows},
	)
	if err != nil {
		return nil, err
	}
	rng := rand.New(rand.NewPCG(seed, 0))
	weights, err := relevance(ctx, p, rng)
	if err != nil {
		return nil, err
	}
	p = p.atMost(l.MaxRows, rng)
	var terms []term
	for a, r := range weights {
		weights[a] = math.Sqrt(r)
		terms = append(terms, termsFor(p.Table, a, false)...)
	}
	slices.SortStableFunc(terms, func(a, b term) int { return cmp.Compare(weights[b.Attr], weights[a.Attr]) })
	mem := &fittedLWL{
		Encoder:    fitEncoder(p.Table, terms[:min(len(terms), lwlDimensions)], weights),
		Neighbours: min(l.Neighbours, p.Len()),
		Classes:    p.class,
	}
	mem.Points, err = mem.Encoder.encodeAll(ctx, p.Table)
	if err != nil {
		return nil, err
	}
	if p.circle != nil {
		for row := range p.Len() {
			for f := range p.circle.frames() {
				mem.Offsets = append(mem.Offsets, float32(p.offset(row, f)))
			}
		}
	}
	return saved{Attrs: slices.Clone(p.Attrs), Circle: p.circle, LWL: mem}.load()
}

// fittedLWL holds the rows that an LWL keeps.
type fittedLWL struct {
	Encoder    *encoder              `json:"encoder"`
	Neighbours int                   `json:"neighbours"`
	Points     packed.Array[float32] `json:"points"` // by row, then coordinate
	Classes    []uint8               `json:"classes"`
	Offsets    packed.Array[float32] `json:"offsets,omitempty"` // by row, then frame

	// A query q times columns, plus norms, is |x|² - 2q·x for every row x at once.
	columns, norms []float32
	steps          [][lwlDimensions]uint8 // by row: the coordinates, rounded for the stump
}

func (m *fittedLWL) load(attrs []Attribute, c *circle) error {
	if err := m.Encoder.validate(attrs); err != nil {
		return err
	}
	rows := len(m.Classes)
	dims := m.Encoder.width()
	classes := 2
	frames := 0
	if c != nil {
		classes = angleClassCount
		frames = c.frames()
	}
	switch {
	case m.Neighbours < 1 || m.Neighbours > rows:
		return fmt.Errorf("it takes %d neighbours from %d rows", m.Neighbours, rows)
	case dims > lwlDimensions || len(m.Points) != rows*dims || len(m.Offsets) != rows*frames:
		return errors.New("the kept rows' arrays differ in length")
	case int(slices.Max(m.Classes)) >= classes:
		return errors.New("a kept row has an unknown class")
	}
	width := matmul.Pad(rows)
	m.columns = matmul.Aligned(dims * width)
	m.norms = matmul.Aligned(width)
	m.steps = make([][lwlDimensions]uint8, rows)
	for i := range rows {
		point := m.Points[i*dims:][:dims]
		m.steps[i] = m.round(point)
		for j, x := range point {
			m.columns[j*width+i] = -2 * x
			m.norms[i] += x * x
		}
	}
	return nil
}

func (m *fittedLWL) predict(row []float32, c *circle, s *Scratch) float64 {
	m.Encoder.encode(row, s.encoded)
	near := m.querySide(m.nearest(s.encoded, s.local), m.round(s.encoded), s.local)
	if c == nil {
		var yes, all float32
		for _, n := range near {
			yes += n.weight * float32(m.Classes[n.row])
			all += n.weight
		}
		return float64(yes / all)
	}
	// A neighbour votes once in each frame. A frame that explains the angles
	// makes a sharp peak, and one that does not adds only a low, broad one.
	var b sectorVotes
	origins := c.origins(row)
	for _, n := range near {
		for f, offset := range m.Offsets[int(n.row)*c.frames():][:c.frames()] {
			b.add(origins[f]+float64(offset), n.weight)
		}
	}
	angle, _ := b.winner(c.Tolerance)
	return angle
}
