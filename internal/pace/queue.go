package pace

import (
	"slices"
	"sync"
	"time"
	"weak"
)

// AtOnce is how many jobs of a [Queue] may be under way. It is more than one so that
// a few owners never affect each other, and each behaves the same on every run.
const AtOnce = 8

// A Queue bounds how many owners have a job under way, and so their time and working memory.
//
// No call waits for another. An owner that has stopped calling loses its place to one that
// needs it, and its job starts afresh if it calls again. The zero value is ready to use.
type Queue struct {
	mu      sync.Mutex
	entries []weak.Pointer[Entry] // oldest first; weak, so that a dropped job is collected
	now     time.Duration         // of the owner that is furthest on
}

// firstPatience is how long an owner may go without calling. It doubles each time that
// the owner loses its place, so that one which is only slow gets its job done.
const firstPatience = time.Second

// An Entry is a job for a [Queue].
type Entry struct {
	queue *Queue
	job   func(*Meter)
	task  *Task // nil unless the job has started; the owner's while running, and otherwise the queue's

	// The queue's lock guards these.
	running  bool
	patience time.Duration
	calledAt time.Duration // the queue's time at the owner's last call
}

// NewEntry returns a job that joins the queue when it is first advanced. The job may be
// started more than once. As with [Start], it must not refer to whatever holds the entry.
func (q *Queue) NewEntry(job func(*Meter)) *Entry {
	return &Entry{queue: q, job: job, patience: firstPatience}
}

// Advance is [Task.Advance], unless the job has to wait. Call it once in each period, until the job has ended.
func (e *Entry) Advance(allowed Work, period time.Duration) (did Work, done bool) {
	if !e.queue.admit(e, period) {
		return 0, false
	}
	if e.task == nil {
		e.task = Start(e.job)
	}
	did, done = e.task.Advance(allowed)
	e.queue.release(e, done)
	return did, done
}

// admit reports whether an entry may run now.
func (q *Queue) admit(e *Entry, period time.Duration) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.place(e) >= 0 {
		q.now = max(q.now, e.calledAt+period)
	} else {
		q.entries = append(q.entries, weak.Make(e))
	}
	e.calledAt = q.now
	if q.place(e) >= AtOnce {
		q.dropIdle()
	}
	e.running = q.place(e) < AtOnce
	return e.running
}

func (q *Queue) release(e *Entry, done bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	e.running = false
	if done {
		place := q.place(e)
		q.entries = slices.Delete(q.entries, place, place+1)
	}
}

// place returns -1 for an entry that is not in the queue.
func (q *Queue) place(e *Entry) int { return slices.Index(q.entries, weak.Make(e)) }

// dropIdle takes from the front of the queue the jobs whose owners have gone or stopped.
func (q *Queue) dropIdle() {
	for i := 0; i < min(AtOnce, len(q.entries)); {
		e := q.entries[i].Value()
		if e != nil && (e.running || q.now-e.calledAt <= e.patience) {
			i++
			continue
		}
		if e != nil {
			e.losePlace()
		}
		q.entries = slices.Delete(q.entries, i, i+1)
	}
}

func (e *Entry) losePlace() {
	e.patience *= 2
	if e.task != nil {
		e.task.Stop()
		e.task = nil
	}
}
