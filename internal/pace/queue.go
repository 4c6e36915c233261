package pace

import (
	"slices"
	"sync"
	"time"
	"weak"
)

// A Queue runs the jobs of many owners one after another, so that only one holds working memory.
//
// Any owner that is waiting advances the oldest job, and no call waits for another. An owner that stops
// calling loses its place, and its job starts afresh if it calls again. The zero value is ready to use.
type Queue struct {
	mu      sync.Mutex
	waiting []weak.Pointer[Entry] // oldest first; weak, so that a dropped job is collected
	busy    bool                  // an owner is advancing the oldest
	now     time.Duration         // of the owner that is furthest on
	worked  Work                  // on all jobs; only differences are read, so it may wrap
}

const (
	// firstPatience is how long an owner may go without calling. It doubles each time that
	// the owner loses its place, so that one which is only slow gets its job done.
	firstPatience = time.Second
	// Owners that share the queue together work for about one part in so many of the time.
	workRatio = 10
)

// An Entry is a job for a [Queue].
type Entry struct {
	queue *Queue
	job   func(*Meter)

	// The queue's lock guards the rest.
	task         *Task // nil unless the job has started
	queued, done bool
	unreported   Work // that was done on this job
	patience     time.Duration
	// The queue's time and work at the owner's last call.
	calledAt time.Duration
	seen     Work
}

// NewEntry returns a job that joins the queue when it is first advanced. The job may be
// started more than once. As with [Start], it must not refer to whatever holds the entry.
func (q *Queue) NewEntry(job func(*Meter)) *Entry {
	return &Entry{queue: q, job: job, patience: firstPatience}
}

// Advance is called once in each period of the owner's. It lets the queue's oldest job do some work, unless other owners
// have done enough for that time. It returns the work done on this entry's job since the last call, and whether that has ended.
func (e *Entry) Advance(allowed Work, period time.Duration) (did Work, done bool) {
	q := e.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	if !e.done && !e.queued {
		// It does no work yet, or many that join together would each do some.
		q.join(e)
		return 0, false
	}
	q.now = max(q.now, e.calledAt+period)
	e.calledAt = q.now
	if !e.done && !q.busy && time.Duration(q.worked-e.seen) < period/workRatio {
		q.advanceOldest(allowed)
	}
	e.calledAt = q.now
	e.seen = q.worked
	did = e.unreported
	e.unreported = 0
	return did, e.done
}

func (q *Queue) join(e *Entry) {
	e.queued = true
	e.calledAt = q.now
	e.seen = q.worked
	q.waiting = append(q.waiting, weak.Make(e))
}

// oldest removes from the front the jobs whose owners have gone, and returns the next. The caller's own is always there.
func (q *Queue) oldest() *Entry {
	for ; ; q.waiting = slices.Delete(q.waiting, 0, 1) {
		e := q.waiting[0].Value()
		if e == nil || e.done {
			continue
		}
		if q.now-e.calledAt <= e.patience {
			return e
		}
		e.losePlace()
	}
}

func (e *Entry) losePlace() {
	e.queued = false
	e.patience *= 2
	if e.task != nil {
		e.task.Stop()
		e.task = nil
	}
}

// advanceOldest lets go of the lock while the job runs.
func (q *Queue) advanceOldest(allowed Work) {
	e := q.oldest()
	if e.task == nil {
		e.task = Start(e.job)
	}
	q.busy = true
	q.mu.Unlock()
	did, done := e.task.Advance(allowed)
	q.mu.Lock()
	q.busy = false
	q.worked += did
	e.unreported += did
	e.done = done
}
