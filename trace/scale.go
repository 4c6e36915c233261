package trace

import (
	"iter"
	"math"
	"slices"
	"strconv"
)

// A Cadence says how often a trace was sampled.
type Cadence struct {
	Tick    float64 // the usual step in seconds; 0 if no track has two samples
	Regular bool    // nearly every step is a whole number of ticks
	Gap     float64 // a longer step is a gap in the record
}

// Cadence measures the steps between the samples of tr.
func (tr *Trace) Cadence() Cadence {
	const enough = 4096
	steps := make([]float64, 0, min(tr.Samples(), 6*enough))
	for ahead := range tr.SomeSteps(enough) {
		steps = append(steps, ahead[1].T-ahead[0].T)
	}
	if len(steps) == 0 {
		return Cadence{}
	}
	slices.Sort(steps)
	median := steps[(len(steps)-1)/2]

	// Times rounded to milliseconds make 30 Hz look like 33, 33, 34, so the
	// tick is the mean of the steps near the median.
	var sum, near, whole float64
	for _, step := range steps {
		ticks := step / median
		if math.Abs(ticks-1) < 0.25 {
			sum += step
			near++
		}
		if ticks > 0.75 && math.Abs(ticks-math.Round(ticks)) < 0.25 {
			whole++
		}
	}
	c := Cadence{Tick: Significant(sum/near, tickDigits), Regular: whole >= 0.95*float64(len(steps))}
	c.Gap = 1.5 * c.Tick
	if !c.Regular {
		c.Gap = 3 * steps[len(steps)*9/10]
	}
	return c
}

// Speed returns the median planar speed of the steps in which an avatar
// moves, or 0 if none does.
func (tr *Trace) Speed() float64 {
	var all, travelling []float64
	for ahead := range tr.SomeSteps(4096) {
		if d := ahead[1].Pos.Sub(ahead[0].Pos).Flat().Norm(); d > 0 {
			all = append(all, d/(ahead[1].T-ahead[0].T))
			if isTravelling(ahead) {
				travelling = append(travelling, all[len(all)-1])
			}
		}
	}
	// Physics makes some idle avatars jitter, and their steps may outnumber the real ones.
	if travel := Median(travelling); travel > 5*Median(all) {
		return travel
	}
	return Median(all)
}

// isTravelling reports whether the next steps lead away from the start, unlike jitter on the spot.
func isTravelling(ahead []Sample) bool {
	const steps = 16
	if len(ahead) <= steps {
		return false
	}
	var length float64
	for i := range steps {
		length += ahead[i+1].Pos.Sub(ahead[i].Pos).Flat().Norm()
	}
	return ahead[steps].Pos.Sub(ahead[0].Pos).Flat().Norm() > length/3
}

// Grid returns the step that x and y are rounded to, or 0 if the movement shows none.
// Rounding makes the steps of a steady walk differ, by at least one step of the grid.
func (tr *Trace) Grid() float64 {
	var steps []float64
	grid := math.Inf(1)
	moving := 0
	changes := 0
	for ahead := range tr.SomeSteps(512) {
		if len(ahead) < 3 || ahead[1].Pos.Flat() == ahead[0].Pos.Flat() {
			continue
		}
		step, next := ahead[1].Pos.Sub(ahead[0].Pos), ahead[2].Pos.Sub(ahead[1].Pos)
		steps = append(steps, step.X, step.Y)
		moving++
		for _, change := range [...]float64{math.Abs(next.X - step.X), math.Abs(next.Y - step.Y)} {
			if change > 1e-12*ahead[1].Pos.Norm() { // more than a float's own rounding
				grid = min(grid, change)
				changes++
			}
		}
	}
	offGrid := func(step float64) bool { return math.Abs(step/grid-math.Round(step/grid)) > 0.01 }
	if changes < max(moving/5, 8) || slices.ContainsFunc(steps, offGrid) {
		return 0
	}
	return Significant(grid, 3)
}

// Median returns the lower median of values, or 0 if there are none. It sorts them.
func Median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[(len(values)-1)/2]
}

// SomeSteps yields the rest of a track, two samples or more, from points evenly
// spread over tr: all of them, or from about enough to six times as many.
func (tr *Trace) SomeSteps(enough int) iter.Seq[[]Sample] {
	// An odd stride, and not a multiple of 3, keeps clear of the period of rounded times.
	stride := tr.Samples()/enough/6*6 + 1
	return func(yield func([]Sample) bool) {
		i := 0
		for _, track := range tr.Tracks {
			steps := len(track.Samples) - 1
			for ; i < steps; i += stride {
				if !yield(track.Samples[i:]) {
					return
				}
			}
			i -= steps
		}
	}
}

// A Scale holds the defaults that depend on a game's unit of length.
type Scale struct {
	Speed         float64 `json:"speed"`          // median moving speed
	Threshold     float64 `json:"threshold"`      // the error that a replica may have
	ViewRadius    float64 `json:"view_radius"`    // how far an avatar sees
	TeleportSpeed float64 `json:"teleport_speed"` // a faster step is a teleport
	Grid          float64 `json:"grid,omitempty"` // that the coordinates are rounded to, or 0
}

// ScaleOf derives defaults from a median moving speed and a tick. They are rounded, so
// that a little more or less data gives the same ones. If the unit is known to
// be World of Warcraft's yard, the view radius is the published 100.
func ScaleOf(speed, tick float64, yards bool) Scale {
	const (
		thresholdTime  = 0.1 // seconds of travel that a replica may be off
		thresholdTicks = 0.3 // ticks of travel, if that is more; any less, and nearly every step needs an update
		viewTime       = 14  // 100 yards at World of Warcraft's running speed
	)
	s := Scale{
		Speed:         Significant(speed, 2),
		Threshold:     Significant(max(thresholdTime, thresholdTicks*tick)*speed, 1),
		ViewRadius:    Significant(viewTime*speed, 1),
		TeleportSpeed: Significant(10*speed, 2),
	}
	if yards {
		s.ViewRadius = 100
	}
	return s
}

// OnGrid returns s for coordinates that are rounded to a grid. Rounding alone puts a
// steady walk a step off on each axis, so the threshold is at least two steps.
func (s Scale) OnGrid(grid float64) Scale {
	s.Grid = grid
	s.Threshold = max(s.Threshold, 2*grid)
	return s
}

// Significant rounds v to the given number of significant decimal digits.
func Significant(v float64, digits int) float64 {
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64)
	if err != nil { // rounded up past the largest float
		return v
	}
	return rounded
}
