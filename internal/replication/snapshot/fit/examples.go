package fit

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

// longestLag is as far back as a history reaches.
const longestLag = 48

// A Run is the rows of one entity on consecutive ticks, end to end.
type Run struct {
	Class   int
	Numbers []int32
	// Past is how many of the first rows are only history for the rest. It is 0
	// for a run that starts with a spawn or a teleport, whose first row is sent whole.
	Past int
}

// Coded returns the rows that a model would code, from first up to end.
func (r *Run) Coded(l *field.Layout) (first, end int) {
	end = len(r.Numbers) / l.Width
	return min(max(r.Past, 1), end), end
}

// Changed counts the coded rows that differ from the one before.
func (r *Run) Changed(l *field.Layout) (rows int) {
	first, end := r.Coded(l)
	for at := first * l.Width; at < end*l.Width; at += l.Width {
		if !slices.Equal(r.Numbers[at-l.Width:at], r.Numbers[at:at+l.Width]) {
			rows++
		}
	}
	return rows
}

// An Example is one row to be coded, with what the receiver has of those before it.
type Example struct {
	rows  []int32 // up to longestLag rows, and then its own
	known uint64
}

// Example returns a row of the run as a peer on the chain is sent it: with all the rows before it known.
func (r *Run) Example(l *field.Layout, row int) Example {
	ticks := min(row, longestLag)
	return Example{r.Numbers[(row-ticks)*l.Width : (row+1)*l.Width], 1<<ticks - 1}
}

// AtLag returns the example without the rows that are newer than a lag of 1 or more, though it keeps the oldest.
func (e Example) AtLag(lag int) Example {
	hidden := min(lag, bits.Len64(e.known)) - 1
	e.known = e.known >> hidden << hidden
	return e
}

// History returns what a coder takes. The run itself is the ring, which the rows are too few to wrap.
func (e Example) History(l *field.Layout) (h field.History, values []int32) {
	tick := len(e.rows)/l.Width - 1
	return field.History{Ring: e.rows, Stride: l.Width, Tick: uint32(tick), Known: e.known}, e.rows[tick*l.Width:]
}

// An entity is resting once it has been still for this many ticks.
const restingTicks = 3

// rest reports whether the entity was resting, and whether the row equals its base.
func (e Example) rest(l *field.Layout) (resting, still bool) {
	h, values := e.History(l)
	quiet, base := entropy.Rest(l, &h)
	return quiet >= restingTicks, slices.Equal(base, values)
}

// A pick names an example. It has no pointer, which spares the garbage collector from reading long lists of them.
type pick struct {
	run, row int32
	known    uint64
}

// examples holds what a class is fitted on, in random order.
type examples struct {
	runs    []Run
	resting []pick
	moving  []pick  // all but the resting ones that stayed still
	drawn   float64 // the share of the rows that were looked at
}

func (e *examples) example(l *field.Layout, p pick) Example {
	example := e.runs[p.run].Example(l, int(p.row))
	example.known = p.known
	return example
}

// drawExamples goes through the rows at random. Each gives an example at one of [Budget.Lags],
// and one in [Budget.OffChain] gives another against acknowledged bases.
func drawExamples(ctx context.Context, l *field.Layout, runs []Run, o Options, b Budget) (e examples) {
	random := rand.New(rand.NewPCG(o.Seed, uint64(l.Width)))
	b.Meter.Spend(10 * len(runs))
	ends := make([]int, len(runs)) // of each run's coded rows, counted across runs
	rows := 0
	for i := range runs {
		first, end := runs[i].Coded(l)
		rows += end - first
		ends[i] = rows
	}
	choices := rows + rows/b.OffChain
	e.runs = runs
	e.resting = make([]pick, 0, min(choices, b.Examples))
	e.moving = make([]pick, 0, min(choices, b.Examples))
	stride := visitingStride(choices)
	visits, choice := 0, random.IntN(choices+1)
	for ; visits < min(choices, 16*b.Examples) && len(e.moving) < b.Examples; visits++ {
		if visits%4096 == 0 && ctx.Err() != nil {
			break // fitting reports it
		}
		b.Meter.Spend(250)
		choice = (choice + stride) % choices
		at := choice
		if choice >= rows {
			at = (choice - rows) * b.OffChain
		}
		run, _ := slices.BinarySearch(ends, at+1)
		_, end := runs[run].Coded(l)
		row := end - (ends[run] - at)
		example := runs[run].Example(l, row)
		if choice >= rows || b.OffChain == 1 {
			example.known = drawAcknowledged(random, o.Tick, min(row, longestLag))
		} else if len(b.Lags) > 0 {
			example = example.AtLag(b.Lags[random.IntN(len(b.Lags))])
		}
		resting, still := example.rest(l)
		picked := pick{int32(run), int32(row), example.known}
		if resting && len(e.resting) < b.Examples {
			e.resting = append(e.resting, picked)
		}
		if !resting || !still {
			e.moving = append(e.moving, picked)
		}
	}
	e.drawn = float64(visits) / float64(max(choices, 1))
	return e
}

// visitingStride returns a stride that visits each of n places once, and spreads its visits evenly.
func visitingStride(n int) int {
	stride := int(float64(n)/math.Phi) + 1
	for n > 0 && gcd(stride, n) != 1 {
		stride++
	}
	return stride
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// drawAcknowledged returns what a random connection has acknowledged of the ticks before a row.
func drawAcknowledged(random *rand.Rand, tick time.Duration, ticks int) uint64 {
	const (
		medianRoundTrip = 100 * time.Millisecond
		ackDelay        = 10 * time.Millisecond // a client acknowledges on its next frame
		spread          = 0.55                  // of its logarithm: 19 in 20 are from 35 to 300 ms
	)
	var lag int
	var missing float64
	switch kind := random.Float64(); {
	case kind < 0.05: // a chain just after its repair
		lag = 1
		missing = 0.4
	case kind < 0.85:
		roundTrip := float64(medianRoundTrip) * math.Exp(spread*random.NormFloat64())
		lag = 1 + int((roundTrip+float64(ackDelay))/float64(tick))
		missing = 0.03
	default: // a tight budget or a bad link
		lag = int(math.Pow(longestLag, random.Float64()*random.Float64())) + random.IntN(3)
		missing = 0.8 * random.Float64()
	}
	lag = min(lag, ticks)
	known := uint64(1) << (lag - 1)
	// The coder reads nothing past the first known tick that is Depth before the base.
	for age := lag; age < ticks && known>>(lag-1+entropy.Depth) == 0; age++ {
		if random.Float64() >= missing {
			known |= 1 << age
		}
	}
	return known
}
