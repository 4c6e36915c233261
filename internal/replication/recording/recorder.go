package recording

import (
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mlreckon/mlreckon/features"
)

// maxWaiting is the most observations that wait for a slow writer, in about 150 MB.
const maxWaiting = 1 << 20

// A Recorder writes a sender's ticks from a goroutine of its own.
type Recorder struct {
	wake    chan struct{}
	done    chan error
	dropped atomic.Int64

	mu      sync.Mutex // never held while writing
	waiting Batch
	closed  bool

	// The rest is the sender's.
	start   time.Duration
	started bool
	avatars []recorded // by the sender's index
	lives   uint64
}

type recorded struct {
	life uint64 // 0 until the avatar is observed
	last time.Duration
}

// Start returns a recorder that writes to w.
func Start(w io.Writer, d Declaration) *Recorder {
	r := &Recorder{wake: make(chan struct{}, 1), done: make(chan error, 1)}
	go func() {
		r.done <- r.write(w, NewEncoder(d))
		close(r.done)
	}()
	return r
}

func (r *Recorder) write(w io.Writer, e *Encoder) error {
	var batch Batch
	buf := e.AppendHeader(nil)
	_, err := w.Write(buf)
	for closed := false; !closed; batch.Reset() {
		<-r.wake
		r.mu.Lock()
		batch, r.waiting, closed = r.waiting, batch, r.closed
		r.mu.Unlock()
		if err == nil && batch.Len() > 0 {
			buf = e.Append(buf[:0], &batch)
			_, err = w.Write(buf)
		}
		if err != nil {
			r.dropped.Add(int64(batch.Len()))
		}
	}
	return err
}

// Add takes in one observation of a tick. A second one of an avatar at one time is left out.
func (r *Recorder) Add(now time.Duration, avatar int32, o *features.Observation) {
	if !r.started {
		r.start, r.started = now, true
	}
	for int(avatar) >= len(r.avatars) {
		r.avatars = append(r.avatars, recorded{})
	}
	a := &r.avatars[avatar]
	if a.life > 0 && a.last == now {
		return
	}
	if a.last = now; a.life == 0 || o.Teleported {
		r.lives++
		a.life = r.lives
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.closed:
	case r.waiting.Len() >= maxWaiting:
		r.dropped.Add(1)
	default:
		r.waiting.Add(now-r.start, a.life, o)
	}
}

// Remove ends an avatar's life.
func (r *Recorder) Remove(avatar int32) {
	if int(avatar) < len(r.avatars) {
		r.avatars[avatar] = recorded{}
	}
}

// Flush has what was added written, and does not wait for that.
func (r *Recorder) Flush() {
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// Dropped returns how many observations were not written, as the writer was too slow or had failed.
func (r *Recorder) Dropped() int64 { return r.dropped.Load() }

// Close ends the recording, waits until it is written, and returns the writer's first error.
func (r *Recorder) Close() error {
	r.mu.Lock()
	r.closed = true
	r.mu.Unlock()
	r.Flush()
	return <-r.done
}
