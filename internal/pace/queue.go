package pace

import (
	"slices"
	"sync"
	"weak"
)

// A Queue runs the jobs of many owners one after another, so that only one holds working memory.
//
// Any owner that is waiting advances the oldest job. So one that stops calling delays the others by
// no more than the rest of its own job, and no call waits for another. The zero value is ready to use.
type Queue struct {
	mu      sync.Mutex
	waiting []weak.Pointer[Entry] // oldest first; weak, so that a dropped job is collected
	busy    bool                  // an owner is advancing the oldest
	worked  Work                  // on all jobs; only differences are read, so it may wrap
}

// An Entry is a job in a [Queue].
type Entry struct {
	queue *Queue
	task  *Task

	// The queue's lock guards the rest.
	done       bool
	unreported Work // that was done on this job
	seen       Work // the queue's total at the owner's last call
}

// Add puts a job at the end of the queue. As with [Start], the job must not refer to whatever holds the entry.
func (q *Queue) Add(job func(*Meter)) *Entry {
	q.mu.Lock()
	defer q.mu.Unlock()
	e := &Entry{queue: q, task: Start(job), seen: q.worked}
	q.waiting = slices.DeleteFunc(q.waiting, func(p weak.Pointer[Entry]) bool { return p.Value() == nil })
	q.waiting = append(q.waiting, weak.Make(e))
	return e
}

// Advance lets the queue's oldest job do some work, unless other owners have done enough since this one's last call.
// It returns the work that has been done on this entry's job since then, and whether that has ended.
func (e *Entry) Advance(allowed, enough Work) (did Work, done bool) {
	q := e.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	if !e.done && !q.busy && q.worked-e.seen < enough {
		q.advanceOldest(allowed)
	}
	e.seen = q.worked
	did = e.unreported
	e.unreported = 0
	return did, e.done
}

// advanceOldest needs the lock, and a job that has not ended. It lets go of the lock while the job runs.
func (q *Queue) advanceOldest(allowed Work) {
	oldest := q.waiting[0].Value()
	for oldest == nil {
		q.waiting = q.waiting[1:]
		oldest = q.waiting[0].Value()
	}
	q.busy = true
	q.mu.Unlock()
	did, done := oldest.task.Advance(allowed)
	q.mu.Lock()
	q.busy = false
	q.worked += did
	oldest.unreported += did
	oldest.done = done
	if done {
		q.waiting = q.waiting[1:]
	}
}
