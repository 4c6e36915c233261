// Package learn fits entropy models to a game while it runs.
//
// Each sender has a [Feed], which follows some of its entities and hands their rows to a [Learner].
// That keeps a sample of each class, and works in rounds. A round fits a program for each class that
// has enough new play, tries them on the play that came afterwards, and adopts those that win, if
// together they pay for another download. Between rounds it checks whether the play has changed.
//
// All of this is done a slice at a time within the senders' ticks. Slices are counted in work, and
// time in snapshots, so one sender learns the same on every run, unless it queues for its fits with others.
package learn

import (
	"runtime"
	"sync"
	"time"

	"github.com/mlreckon/mlreckon/internal/pace"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

// Limits on the time that learning takes.
const (
	// A job starts only if the work so far is under one part in workRatio of the time, plus the savings.
	workRatio             = 120
	mostSavings pace.Work = 1_000_000_000
)

// sliceWork returns the most work for one snapshot, which takes about half a millisecond.
func sliceWork() pace.Work {
	if runtime.GOARCH == "wasm" {
		return 220_000
	}
	return 700_000
}

// A Learner learns from the senders of one game. They may tick on different goroutines.
type Learner struct {
	layouts []*field.Layout
	period  time.Duration
	fits    *pace.Queue
	trials  pace.Queue // take little memory, so they need not wait for other learners

	mu      sync.Mutex
	tick    int // of the feed that is furthest on
	feeds   int // that have reported this tick
	classes []*class
	lags    recentLags
	model   *entropy.Model // nil until one has beaten delta

	job      *pace.Entry // nil between jobs
	finished func()      // takes the job's result
	savings  pace.Work

	schedule
}

// New returns a learner of some classes, whose snapshots are a period apart.
// Its fits wait in a queue, which it may share with other learners.
func New(layouts []*field.Layout, period time.Duration, fits *pace.Queue) *Learner {
	l := &Learner{layouts: layouts, period: period, fits: fits, classes: make([]*class, len(layouts)), savings: mostSavings}
	for i, layout := range layouts {
		l.classes[i] = newClass(layout, len(layouts))
	}
	return l
}

// report takes what a feed saw of a snapshot, and tells it what to follow in the next.
// The first feed to reach each tick does that tick's work, so more feeds add none.
func (l *Learner) report(f *Feed) *entropy.Model {
	l.mu.Lock()
	defer l.mu.Unlock()
	f.learnerTick = max(f.learnerTick+1, l.tick)
	first := f.learnerTick > l.tick
	if first {
		l.startTick()
	}
	l.feeds++
	l.lags.add(f.lag)
	for _, run := range f.runs {
		l.classes[run.Class].add(run)
	}
	for i, c := range l.classes {
		c.counting += f.population[i]
		f.followed[i] = c.followedShare()
	}
	f.runTicks = l.runTicks()
	if first {
		l.work()
	}
	return l.model
}

func (l *Learner) startTick() {
	l.tick++
	for _, c := range l.classes {
		c.endCount(l.feeds)
	}
	l.feeds = 0
	l.played += l.period
	l.savings = min(l.savings+pace.Work(min(l.period, time.Minute)/workRatio), mostSavings)
}

func (l *Learner) work() {
	if l.job == nil && l.savings > 0 {
		l.startNext()
	}
	if l.job == nil {
		return
	}
	did, done := l.job.Advance(sliceWork(), l.period)
	l.savings -= did
	if done {
		l.job = nil
		l.finished()
		l.finished = nil
	}
}

// start runs a job over the next ticks, and then hands on its result.
// The job must not refer to the learner, or a dropped learner would never be collected.
func start[Result any](l *Learner, queue *pace.Queue, job func(*pace.Meter) Result, finished func(Result)) {
	var result Result
	l.job = queue.NewEntry(func(meter *pace.Meter) { result = job(meter) })
	l.finished = func() { finished(result) }
}
