package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot"

	"github.com/mlreckon/mlreckon/report"
)

// frame widens an axis past its data, to make room for labels, and chooses its ticks.
func frame(axis *plot.Axis, logarithmic bool) {
	if !(axis.Max > 0) {
		axis.Min, axis.Max = 1, 1
	}
	const margin = 0.08 // of the data's range
	if !logarithmic {
		axis.Min, axis.Max, axis.Tick.Marker = 0, (1+margin)*axis.Max, plot.TickerFunc(linearTicks)
		return
	}
	wider := math.Pow(max(axis.Max/axis.Min, 1.5), margin)
	axis.Min, axis.Max = axis.Min/wider, axis.Max*wider
	axis.Scale, axis.Tick.Marker = plot.LogScale{}, plot.TickerFunc(logTicks)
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
