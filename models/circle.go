package models

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

const (
	maxAnchors = 3
	maxFrames  = 1 + maxAnchors
	sectors    = 128 // a power of two, so that an index wraps with a mask

	angleClassCount = 8
)

// circle describes a circular target.
//
// The target is often an attribute plus a little: an avatar goes where it
// faces. Thresholds on that attribute would need a leaf for every direction, so
// learners give angles as offsets in a frame. Frame 0 is fixed, and frame k
// turns with the attribute Anchors[k-1].
type circle struct {
	Tolerance float64 `json:"tolerance"` // radians
	Anchors   []int   `json:"anchors"`
}

func (c *circle) validate(attrs []Attribute) error {
	if !(c.Tolerance > 0 && c.Tolerance <= math.Pi) {
		return fmt.Errorf("the tolerance is %v radians, and must be above 0 and at most π", c.Tolerance)
	}
	if len(c.Anchors) > maxAnchors {
		return fmt.Errorf("there are %d anchors, and the limit is %d", len(c.Anchors), maxAnchors)
	}
	for _, a := range c.Anchors {
		if a < 0 || a >= len(attrs) {
			return fmt.Errorf("anchor %d is not an attribute", a)
		}
	}
	return nil
}

func (c *circle) frames() int { return 1 + len(c.Anchors) }

// origins returns where each frame's zero lies for a row.
func (c *circle) origins(row []float32) (origins [maxFrames]float64) {
	for k, a := range c.Anchors {
		origins[k+1] = origin(row[a])
	}
	return origins
}

// origin makes a frame whose anchor is missing coincide with the fixed one.
func origin(anchor float32) float64 {
	if !present(anchor) {
		return 0
	}
	return wrap(float64(anchor))
}

// offset returns the angle of a row as seen in a frame.
func (p *problem) offset(row, frame int) float64 {
	angle := float64(p.angles[row])
	if frame > 0 {
		angle -= origin(p.Cols[p.circle.Anchors[frame-1]][row])
	}
	return wrap(angle)
}

// chooseAnchors picks the angle attributes that the target stays closest to.
func (c *circle) chooseAnchors(t *Table, angles []float32) {
	const sampleRows = 4096
	stride := 1 + len(angles)/sampleRows
	peaks := make([]float32, len(t.Attrs))
	for a, col := range t.Cols {
		if t.Attrs[a].Kind != Angle {
			continue
		}
		var votes sectorVotes
		rows := 0
		for i := 0; i < len(angles); i += stride {
			rows++
			if present(col[i]) {
				votes.add(float64(angles[i])-origin(col[i]), 1)
			}
		}
		_, peaks[a] = votes.winner(c.Tolerance)
		if chance := float64(rows) * c.Tolerance / math.Pi; float64(peaks[a]) > 1.25*chance {
			c.Anchors = append(c.Anchors, a)
		}
	}
	slices.SortStableFunc(c.Anchors, func(a, b int) int { return cmp.Compare(peaks[b], peaks[a]) })
	c.Anchors = c.Anchors[:min(maxAnchors, len(c.Anchors))]
}

// angleClasses divides the circle, from -π, into arcs that hold equally many rows.
func angleClasses(p *problem) []uint8 {
	var counts [sectors]int
	class := make([]uint8, p.Len())
	for i := range class {
		class[i] = uint8(sectorOf(p.offset(i, 0) + math.Pi))
		counts[class[i]]++
	}
	var arc [sectors]uint8
	before := 0
	for s, n := range counts {
		arc[s] = uint8(min((before+n/2)*angleClassCount/len(class), angleClassCount-1))
		before += n
	}
	for i, s := range class {
		class[i] = arc[s]
	}
	return class
}

// wrap returns the same direction in [-π, π].
func wrap(angle float64) float64 {
	if math.Abs(angle) > 3*math.Pi {
		return math.Remainder(angle, 2*math.Pi)
	}
	return min(max(angle-2*math.Pi*math.RoundToEven(angle/(2*math.Pi)), -math.Pi), math.Pi)
}

const sectorWidth = 2 * math.Pi / sectors

// sectorOf returns the sector whose centre is nearest. Sector 0 is centred on 0.
func sectorOf(angle float64) int {
	return int(math.RoundToEven(angle/sectorWidth)) & (sectors - 1)
}

// sectorVotes sums weighted votes for angles, by sector.
type sectorVotes [sectors]float32

func (b *sectorVotes) add(angle float64, weight float32) { b[sectorOf(angle)] += weight }

// winner returns the angle with the most weight near it, and that weight. A
// vote counts less the further off it is, down to nothing at twice the
// tolerance: a hard window would be noisier, and tie along a plateau.
func (b *sectorVotes) winner(tolerance float64) (angle float64, weight float32) {
	reach := min(max(int(math.Round(2*tolerance/sectorWidth)), 1), sectors/2)
	// A triangle's second difference has three terms, so sliding it round the
	// circle costs the same whatever its width.
	var sum, slope float64
	at := func(s int) float64 { return float64(b[s&(sectors-1)]) }
	for d := range reach {
		sum += float64(reach-d) * (at(d) + at(-d))
		slope += at(d+1) - at(-d)
	}
	sum -= float64(reach) * at(0)
	best := 0
	most := sum
	for s := 1; s < sectors; s++ {
		sum += slope
		slope += at(s+reach) - 2*at(s) + at(s-reach)
		if sum > most {
			best = s
			most = sum
		}
	}
	return wrap(float64(best) * sectorWidth), float32(most / float64(reach))
}
