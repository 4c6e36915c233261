package learn

import (
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/fit"
)

// When rounds come.
const (
	firstPlay = 300 * changedRow // the least that a class is fitted on
	// A round starts when a class's play has grown by the first factor, and takes in those that have grown by the second.
	startGrowth, joinGrowth = 3, 1.5
	longestWait             = 30 * time.Minute
	trialRows               = 300 // that a candidate waits for, unless its class is rare
)

// When the play counts as changed: once the model's bits over delta's have been this much over the usual in two checks running.
const (
	worse      = 0.12
	checkEvery = 3 * time.Second
	checkRows  = 500
)

// A schedule says what a learner does next. Its times are of play: they stand still while no sender has an entity.
type schedule struct {
	played    time.Duration
	changedAt time.Duration // when the play last changed its kind
	roundAt   time.Duration
	checkAt   time.Duration

	candidates []program // by class; nil unless they await their trial

	usual   float64 // the model's bits over delta's at the last trial
	alarmed bool    // the last check found it worse
}

func (s *schedule) sinceChange() time.Duration { return s.played - s.changedAt }

// runTicks returns how long the feeds may hold rows back. Long runs waste less on their pasts, but early ones must not wait.
func (l *Learner) runTicks() int {
	const shortest, longest = 4, 48
	return int(min(max(l.sinceChange()/l.period/8, shortest), longest))
}

func (l *Learner) startNext() {
	switch {
	case l.candidates != nil:
		if l.trialIsDue() {
			l.startTrial()
		}
	case slices.ContainsFunc(l.classes, func(c *class) bool { return l.hasGrown(c, startGrowth) }):
		l.startFit()
	case l.checkIsDue():
		l.checkAt = l.played
		start(l, &l.trials, l.newTrial().overDelta, l.checked)
	}
}

func (l *Learner) hasGrown(c *class, growth float64) bool {
	if l.played-l.roundAt >= longestWait {
		growth = 1
	}
	return c.play >= firstPlay && c.play > growth*c.fitted
}

func (l *Learner) trialIsDue() bool {
	const leastWait = 5 * time.Second
	if l.played-l.roundAt > max(l.sinceChange()/4, leastWait) {
		return true
	}
	for i, c := range l.classes {
		if l.candidates[i].alone != nil && !c.hasFresh(trialRows) {
			return false
		}
	}
	return true
}

func (l *Learner) checkIsDue() bool {
	return l.model != nil && l.played-l.checkAt >= checkEvery &&
		slices.ContainsFunc(l.classes, func(c *class) bool { return c.hasFresh(checkRows) })
}

// expectedRows returns how many rows of each class a peer will be sent while the next model is in use.
// That is until the play has grown enough for another.
func (l *Learner) expectedRows() []float64 {
	const (
		mostSeen  = 128 // entities; in a larger world a peer sees only some
		leastLife = 3 * time.Second
	)
	var entities float64
	for _, c := range l.classes {
		entities += c.perSender
	}
	ticks := float64((startGrowth-1)*l.sinceChange()+leastLife) / float64(l.period)
	rows := make([]float64, len(l.classes))
	for i, c := range l.classes {
		rows[i] = ticks * c.perSender * mostSeen / max(entities, mostSeen)
	}
	return rows
}

func (l *Learner) startFit() {
	const leastTime = 10 * time.Second
	var due []int
	for i, c := range l.classes {
		if l.hasGrown(c, joinGrowth) {
			due = append(due, i)
		}
	}
	// A round should take no longer than its play did, however slowly the game ticks.
	work := float64(sliceWork()) * float64(max(l.sinceChange(), leastTime)) / float64(l.period)
	job := fitJob{options: fit.Options{Seed: uint64(l.tick), Tick: l.period}, classes: make([]classToFit, len(l.classes))}
	expected, lags := l.expectedRows(), l.lags.forJob()
	for _, i := range due {
		c := l.classes[i]
		job.classes[i] = classToFit{c.layout, c.sample.forJob().runs, c.budget(lags, work/float64(len(due)), expected[i])}
		c.fitted = c.play
		c.fresh = runList{}
	}
	l.roundAt = l.played
	start(l, l.fits, job.run, func(candidates []program) { l.candidates = candidates })
}

// newTrial returns a trial of the present programs on the fresh play.
func (l *Learner) newTrial() trial {
	t, lags := make(trial, len(l.classes)), l.lags.forJob()
	for i, rows := range l.expectedRows() {
		c := l.classes[i]
		t[i] = classOnTrial{layout: c.layout, play: c.fresh.forJob(), lags: lags, expectedRows: rows, present: c.present}
	}
	return t
}

func (l *Learner) startTrial() {
	t := l.newTrial()
	for i := range t {
		t[i].candidate = l.candidates[i]
	}
	l.candidates = nil
	start(l, &l.trials, t.choose, l.adopt)
}

func (l *Learner) adopt(chosen choice) {
	l.usual = chosen.overDelta
	l.alarmed = false
	l.checkAt = l.played
	if chosen.model == nil {
		return
	}
	l.model = chosen.model
	for i, c := range l.classes {
		c.present = chosen.programs[i]
	}
}

func (l *Learner) checked(overDelta float64) {
	switch {
	case overDelta < l.usual+worse:
		l.alarmed = false
	case !l.alarmed:
		// The second check must see only play that came after the first.
		l.alarmed = true
		for _, c := range l.classes {
			c.fresh = runList{}
		}
	default:
		l.alarmed = false
		l.usual = overDelta
		l.changedAt = l.played - checkEvery
		for _, c := range l.classes {
			c.startAgain()
		}
	}
}
