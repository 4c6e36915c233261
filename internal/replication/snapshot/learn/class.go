package learn

import (
	"math/rand/v2"
	"slices"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/fit"
)

// Limits that the classes divide equally, though none has more than a quarter.
const (
	sampleNumbers   = 1_000_000
	freshNumbers    = 160_000
	followedNumbers = 1024 // in a snapshot
)

// The sample forgets play once it has been offered this many times what it holds.
const sampleMemory = 12

// A class is what has been seen and learned of one class of entity.
type class struct {
	layout *field.Layout
	parts  int // that each limit is divided into
	random *rand.Rand

	counting   int     // entities so far in this tick, over all feeds
	population int     // and in the last tick
	perSender  float64 // a running mean of that for one feed

	sample  runList // chosen evenly from the play
	offered int     // the size of all that it was chosen from
	fresh   runList // the newest play, oldest first, none of which a waiting candidate was fitted on

	// play is how much there has been to learn from since the play last changed, and fitted is what it was at the last fit.
	play, fitted float64

	present program
}

func newClass(layout *field.Layout, classes int) *class {
	return &class{layout: layout, parts: max(classes, 4), random: rand.New(rand.NewPCG(1, 1))}
}

func (c *class) endCount(feeds int) {
	const smoothing = 0.05
	latest := float64(c.counting) / float64(max(feeds, 1))
	if c.perSender == 0 {
		c.perSender = latest
	}
	c.perSender += smoothing * (latest - c.perSender)
	c.population = c.counting
	c.counting = 0
}

// followedShare returns the share of the class's entities that the feeds should follow.
func (c *class) followedShare() float64 {
	wanted := max(followedNumbers/c.parts/c.layout.Width, 2)
	return float64(wanted) / float64(max(c.population, c.counting, 1))
}

func (c *class) add(run fit.Run) {
	c.play += playIn(c.layout, run)

	c.fresh.add(c.layout, run)
	for c.fresh.size > freshNumbers/c.parts && len(c.fresh.runs) > 1 {
		c.fresh.dropOldest(c.layout)
	}

	room := sampleNumbers / c.parts
	c.offered = min(c.offered+sizeOf(run), sampleMemory*room)
	if c.random.IntN(c.offered) < room {
		c.thin(room - sizeOf(run))
		c.sample.add(c.layout, run)
	}
}

// hasFresh reports whether there are so many fresh rows, or nearly as many as there is room for.
func (c *class) hasFresh(rows int) bool {
	return c.fresh.rows >= rows || c.fresh.size > freshNumbers/c.parts/2
}

// budget returns the budget for a fit that takes about so much work, and whose program will code so many rows.
func (c *class) budget(lags []int, work, expectedRows float64) fit.Budget {
	const (
		numberWork     = 3500 // to fit one number of one example
		fewestExamples = 500
		mostExamples   = 18_000 // which keeps a fit to about 10 MB
		mostUses       = 6      // which keeps a model small enough for a peer that has just joined
		offChain       = 20     // for repairs, and for peers that have yet to join
		size           = 0.3
		fullSizeWidth  = 8 // numbers; a wider class has smaller trees
	)
	width := float64(c.layout.Width)
	return fit.Budget{
		Examples: int(min(max(work/numberWork/width, fewestExamples), mostExamples)),
		OffChain: offChain,
		Lags:     lags,
		Size:     size * min(1, fullSizeWidth/width),
		Uses:     min(max(expectedRows, 1)/float64(max(c.sample.rows, 1)), mostUses),
	}
}

// thin drops runs from the sample at random, down to a size.
func (c *class) thin(size int) {
	for c.sample.size > size && len(c.sample.runs) > 0 {
		c.sample.drop(c.layout, c.random.IntN(len(c.sample.runs)))
	}
}

// startAgain makes the sample the newest play, with twice as much of the older in case that comes back.
func (c *class) startAgain() {
	c.thin(2 * c.fresh.size)
	c.play = 0
	c.fitted = 0
	for _, run := range c.fresh.runs {
		c.sample.add(c.layout, run)
		c.play += playIn(c.layout, run)
	}
	c.offered = c.sample.size
}

// A row that changed counts for this many that did not, since those teach little.
const changedRow = 16

// playIn returns how much there is to learn from in a run.
func playIn(l *field.Layout, run fit.Run) float64 {
	first, end := run.Coded(l)
	return float64(end - first + (changedRow-1)*run.Changed(l))
}

// A runList is some runs and their totals. The runs' numbers are never changed, so a job may read them.
type runList struct {
	runs []fit.Run
	rows int // that are coded
	size int // in numbers
}

func sizeOf(run fit.Run) int {
	const header = 10 // what a Run itself takes
	return header + len(run.Numbers)
}

func (r *runList) count(l *field.Layout, run fit.Run, sign int) {
	first, end := run.Coded(l)
	r.rows += sign * (end - first)
	r.size += sign * sizeOf(run)
}

func (r *runList) add(l *field.Layout, run fit.Run) {
	r.count(l, run, 1)
	r.runs = append(r.runs, run)
}

// drop puts the last run in the place of the i-th.
func (r *runList) drop(l *field.Layout, i int) {
	r.count(l, r.runs[i], -1)
	last := len(r.runs) - 1
	r.runs[i] = r.runs[last]
	r.runs = slices.Delete(r.runs, last, last+1)
}

func (r *runList) dropOldest(l *field.Layout) {
	r.count(l, r.runs[0], -1)
	r.runs[0] = fit.Run{}
	r.runs = r.runs[1:]
}

// forJob returns a copy that later changes do not reach.
func (r *runList) forJob() runList { return runList{slices.Clone(r.runs), r.rows, r.size} }
