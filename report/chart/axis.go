package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"github.com/mlreckon/mlreckon/report"
)

// axisRoom is about how much of a chart's width the vertical axis and the margins take.
const axisRoom = 75

// frame widens an axis past its data, to make room for labels, and returns how to find its ticks.
func frame(axis *plot.Axis, logarithmic bool) plot.TickerFunc {
	if !(axis.Max > 0) {
		axis.Min, axis.Max = 1, 1
	}
	const margin = 0.08 // of the data's range
	if !logarithmic {
		axis.Min = 0
		axis.Max *= 1 + margin
		return linearTicks
	}
	wider := math.Pow(max(axis.Max/axis.Min, 1.5), margin)
	axis.Min /= wider
	axis.Max *= wider
	axis.Scale = plot.LogScale{}
	return logTicks
}

// spaced labels only as many of some ticks as fit side by side in a length.
type spaced struct {
	ticks  plot.TickerFunc
	style  text.Style
	length vg.Length
}

func (s spaced) Ticks(low, high float64) []plot.Tick {
	const gap = 10
	ticks := s.ticks(low, high)
	var widest vg.Length
	for _, tick := range ticks {
		widest = max(widest, s.style.Width(tick.Label))
	}
	every := int(math.Ceil(float64(vg.Length(len(ticks)) * (widest + gap) / s.length)))
	for i := range ticks {
		if i%every != 0 {
			ticks[i].Label = ""
		}
	}
	return ticks
}

// roundNumbers returns 1, 2 and 5 times each power of ten, from low to high.
func roundNumbers(low, high float64) []float64 {
	var numbers []float64
	for power := int(math.Floor(math.Log10(low))); math.Pow10(power) <= high; power++ {
		for _, digit := range [...]float64{1, 2, 5} {
			if v := digit * math.Pow10(power); v >= low && v <= high {
				numbers = append(numbers, v)
			}
		}
	}
	return numbers
}

// logTicks labels more than the library's, which gives a range under two decades one label or none.
func logTicks(low, high float64) []plot.Tick {
	numbers := roundNumbers(low, high)
	if len(numbers) < 3 {
		return linearTicks(low, high)
	}
	if len(numbers) > 10 {
		numbers = slices.DeleteFunc(numbers, func(v float64) bool { return v != math.Pow10(int(math.Round(math.Log10(v)))) })
	}
	ticks := make([]plot.Tick, len(numbers))
	for i, v := range numbers {
		ticks[i] = plot.Tick{Value: v, Label: report.Number(v)}
	}
	return ticks
}

// linearTicks returns three to seven ticks, a round number apart.
func linearTicks(low, high float64) []plot.Tick {
	step := roundNumbers((high-low)/6.5, high-low)[0]
	var ticks []plot.Tick
	for i := range 7 {
		if v := (math.Ceil(low/step) + float64(i)) * step; v <= high {
			ticks = append(ticks, plot.Tick{Value: v, Label: report.Number(v + 0)})
		}
	}
	return ticks
}
