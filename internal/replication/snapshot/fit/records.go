package fit

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

// longestLag is as far back as a history reaches.
const longestLag = 48

// A record is one row to be coded, with what has been acknowledged before it.
type record struct {
	rows  []int32 // up to longestLag rows, and then its own
	known uint64
}

// history uses the run itself as the ring, which the rows are too few to wrap.
func (r record) history(l *field.Layout) (h field.History, values []int32) {
	tick := len(r.rows)/l.Width - 1
	return field.History{Ring: r.rows, Stride: l.Width, Tick: uint32(tick), Known: r.known}, r.rows[tick*l.Width:]
}

// records holds what a class is fitted on, in random order.
type records struct {
	resting []record // the entity had been still for a while
	moving  []record // all but the resting ones that stayed still
	// repeats is how many records each row gave, if more than one. They tell less than as many different rows would.
	repeats float64
}

// An entity is resting once it has been still for this many ticks.
const restingTicks = 3

// drawRecords goes through the rows at random, several times if they are few, and gives each a connection.
func drawRecords(ctx context.Context, random *rand.Rand, l *field.Layout, runs [][]int32, tick time.Duration, most int) (drawn records) {
	const mostRepeats = 3
	ends := make([]int, len(runs)) // of each run's rows after its first, counted across runs
	rows := 0
	for i, run := range runs {
		rows += max(len(run)/l.Width-1, 0)
		ends[i] = rows
	}
	// A stride that shares no factor with the count visits every row once.
	stride := int(float64(rows)/math.Phi) + 1
	for rows > 0 && gcd(stride, rows) != 1 {
		stride++
	}
	visits, at := 0, random.IntN(rows+1)
	for ; visits < min(mostRepeats*rows, 16*most) && len(drawn.moving) < most; visits++ {
		if visits%4096 == 0 && ctx.Err() != nil {
			break // fitting reports it
		}
		at = (at + stride) % rows
		run, _ := slices.BinarySearch(ends, at+1)
		end := len(runs[run])/l.Width - (ends[run] - at - 1)
		r := record{rows: runs[run][max(end-1-longestLag, 0)*l.Width : end*l.Width]}
		r.known = drawKnown(random, tick, min(end-1, longestLag))
		h, values := r.history(l)
		quiet, base := entropy.Rest(l, &h)
		if quiet >= restingTicks && len(drawn.resting) < most {
			drawn.resting = append(drawn.resting, r)
		}
		if quiet < restingTicks || !slices.Equal(base, values) {
			drawn.moving = append(drawn.moving, r)
		}
	}
	drawn.repeats = max(1, float64(visits)/float64(max(rows, 1)))
	return drawn
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// drawKnown returns what a random connection has acknowledged of the ticks before a record.
func drawKnown(random *rand.Rand, tick time.Duration, ticks int) uint64 {
	const (
		medianRoundTrip = 100 * time.Millisecond
		ackDelay        = 10 * time.Millisecond // a client acknowledges on its next frame
		spread          = 0.55                  // of its logarithm: 19 in 20 are from 35 to 300 ms
	)
	lag, missing := 1, 0.02
	switch kind := random.Float64(); {
	case kind < 0.25: // a reliable transport, or a local network
		missing = 0
	case kind < 0.97:
		lag += int((float64(medianRoundTrip)*math.Exp(spread*random.NormFloat64()) + float64(ackDelay)) / float64(tick))
	default: // a tight budget or a bad link
		lag, missing = int(math.Pow(longestLag, random.Float64()*random.Float64()))+random.IntN(3), 0.8*random.Float64()
	}
	lag = min(lag, ticks)
	known := uint64(1) << (lag - 1)
	for age := lag; age < ticks && (age < lag+entropy.Depth || known>>(lag-1+entropy.Depth) == 0); age++ {
		if random.Float64() >= missing {
			known |= 1 << age
		}
	}
	return known
}
