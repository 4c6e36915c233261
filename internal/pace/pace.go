// Package pace runs a long job a little at a time, inside its owner's calls.
//
// The job says how much work it does, and no clock is read, so it pauses at the same points on
// every run. It needs no second thread, and so also runs in WebAssembly.
package pace

import (
	"context"
	"runtime"

	"github.com/mlreckon/mlreckon/internal/parallel"
)

// Work is an estimate of time. One unit is about a nanosecond of a server's core.
type Work = int

// A Meter counts the work of a [Task]'s job. A nil Meter is for a job that runs at full speed.
type Meter struct {
	left   Work
	resume chan Work     // closed once the task is dropped
	paused chan struct{} // closed once the job has returned
}

// Spend announces work that is about to be done. It first pauses the job if that is more than it has left.
func (m *Meter) Spend(work Work) {
	if m == nil {
		return
	}
	if work > m.left {
		m.pause()
	}
	m.left -= work
}

func (m *Meter) pause() {
	m.paused <- struct{}{}
	m.wait()
}

func (m *Meter) wait() {
	allowed, ok := <-m.resume
	if !ok {
		runtime.Goexit()
	}
	m.left = allowed
}

// For calls do for 0 to n-1: in order if there is a meter, and on all cores if m is nil.
func (m *Meter) For(ctx context.Context, n int, do func(i int)) error {
	if m == nil {
		return parallel.For(ctx, n, do)
	}
	for i := range n {
		do(i)
	}
	return nil
}

// A Task is a job that runs only while [Task.Advance] waits for it.
//
// The job has a goroutine, and is not a coroutine of iter.Pull, because one of those must always
// be resumed on the same thread if its caller is locked to one, as a call from C is.
type Task struct {
	meter   *Meter
	cleanup runtime.Cleanup
	done    bool
}

// Start returns a task that has done nothing yet. If it is dropped unfinished, the garbage
// collector ends its goroutine. For that, the job must not refer to whatever holds the task.
func Start(job func(*Meter)) *Task {
	m := &Meter{resume: make(chan Work), paused: make(chan struct{})}
	go func() {
		m.wait()
		job(m)
		close(m.paused)
	}()
	t := &Task{meter: m}
	t.cleanup = runtime.AddCleanup(t, func(resume chan Work) { close(resume) }, m.resume)
	return t
}

// Stop ends an unfinished job, without waiting for the garbage collector.
func (t *Task) Stop() {
	t.done = true
	t.cleanup.Stop()
	close(t.meter.resume)
}

// Advance lets the job do some work, and returns how much it did and whether it has ended.
// It does more than is allowed only if one piece of it is larger.
func (t *Task) Advance(allowed Work) (did Work, done bool) {
	if t.done {
		return 0, true
	}
	t.meter.resume <- allowed
	_, paused := <-t.meter.paused
	t.done = !paused
	return allowed - t.meter.left, t.done
}
