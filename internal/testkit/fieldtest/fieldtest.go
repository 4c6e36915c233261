// Package fieldtest makes synthetic rows and histories for the coders' tests.
package fieldtest

import (
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

// EveryKind is a list with a field of each kind.
const EveryKind = "pos=1,vel=2,facing=1.40625,rotation=0.25,pitch=angle:7,health=1,weapon=discrete"

// Layout lays out a list of fields.
func Layout(tb testing.TB, list string, planar bool) *field.Layout {
	tb.Helper()
	fields, err := field.Parse(list)
	if err != nil {
		tb.Fatal(err)
	}
	l, err := field.NewLayout(field.Class{Fields: fields}, planar)
	if err != nil {
		tb.Fatal(err)
	}
	return l
}

// Walk returns the rows of consecutive ticks, end to end. Each number moves smoothly, with rests.
// A share wild of the steps are of any size. Angles are unknown at first.
func Walk(random *rand.Rand, l *field.Layout, ticks int, wild float64) []int32 {
	rows := make([]int32, ticks*l.Width)
	for _, span := range l.Spans {
		for i := span.First; i < span.End; i++ {
			value, speed := int32(span.Turn), int32(0)
			for t := range ticks {
				step := speed
				switch {
				case random.Float64() < wild:
					step = int32(random.Uint32()) >> random.IntN(32)
				case span.Kind == field.Discrete:
					step = random.Int32N(20) / 19
				case t/40%3 == 0:
					speed = 0
				default:
					speed += random.Int32N(3) - 1
				}
				value = span.Turn.Add(value, step)
				rows[t*l.Width+i] = value
			}
		}
	}
	return rows
}

// Known returns acknowledgements for a tick after the first, at any lag and with any share of holes.
func Known(random *rand.Rand, tick int) uint64 {
	ticks := min(tick, 48)
	lag := random.IntN(ticks) >> random.IntN(6)
	holes := ^uint64(0)
	for range random.IntN(6) {
		holes &= random.Uint64()
	}
	return (^holes | 1) << lag & (1<<ticks - 1)
}

// History returns the history of a tick of rows, with noise in every row that is not known.
func History(random *rand.Rand, l *field.Layout, rows []int32, tick int, known uint64) *field.History {
	// The ticks count from just under 2^32, so that they wrap.
	h := &field.History{Stride: l.Width + 1, Tick: uint32(tick) - 100, Known: known}
	h.Ring = make([]int32, field.Window*h.Stride)
	for i := range h.Ring {
		h.Ring[i] = int32(random.Uint32())
	}
	for ; known != 0; known &= known - 1 {
		age := bits.TrailingZeros64(known) + 1
		copy(h.Row(age, l.Width), rows[(tick-age)*l.Width:])
	}
	return h
}
