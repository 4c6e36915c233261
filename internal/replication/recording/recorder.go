package recording

import (
	"io"
	"sync"
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

// A Recorder writes a sender's ticks from a goroutine of its own.
type Recorder struct {
	encoder *encoder
	wake    chan struct{}
	done    chan struct{}

	mu      sync.Mutex // guards the rest, and is never held while writing
	queue   queue
	dropped int64
	closed  bool
	midTick bool  // observations have been added since the last flush
	err     error // the writer's first
	// overflowed is set from when the queue fills until it is half empty, so that
	// a slow writer gets long runs of whole ticks, and not scattered samples.
	overflowed bool

	start   time.Duration
	lives   uint64        // so far; 0 until the first observation
	avatars []avatarState // by the sender's index
	packed  []byte        // scratch
}

type avatarState struct {
	life     uint64 // 0 until the avatar is observed
	observed time.Duration
}

// Start returns a recorder that writes to w.
func Start(w io.Writer, d Declaration) *Recorder {
	r := &Recorder{encoder: newEncoder(d), wake: make(chan struct{}, 1), done: make(chan struct{})}
	go func() {
		r.finish(r.write(w))
		close(r.done)
	}()
	return r
}

// write returns once the recorder is closed and all is written, or w has failed.
// It then also returns how many observations the failed write held.
func (r *Recorder) write(w io.Writer) (lost int, err error) {
	text := r.encoder.header()
	if _, err := w.Write(text); err != nil {
		return 0, err
	}
	for c := r.next(nil); c != nil; c = r.next(c) {
		text = r.encoder.appendLines(text[:0], c.packed)
		if _, err := w.Write(text); err != nil {
			return c.count, err
		}
	}
	return 0, nil
}

// next takes back the chunk that was written, if any, and waits for another.
// It returns nil when the recorder is closed and has no more.
func (r *Recorder) next(written *chunk) *chunk {
	r.mu.Lock()
	defer r.mu.Unlock()
	if written != nil {
		r.queue.recycle(written)
	}
	for {
		// Taking the chunk that a tick is filling would split that tick into many small writes.
		filling := r.midTick && r.queue.len() == 1
		if !filling && r.queue.len() > 0 {
			return r.queue.pop()
		}
		if r.closed {
			return nil
		}
		r.mu.Unlock()
		<-r.wake
		r.mu.Lock()
	}
}

// finish counts what will never be written, and frees the queue.
func (r *Recorder) finish(lost int, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.err = err
	r.dropped += int64(lost)
	for c := r.queue.pop(); c != nil; c = r.queue.pop() {
		r.dropped += int64(c.count)
	}
	r.queue = queue{}
}

// Add takes in one observation of a tick. A second one of an avatar at one time is left out.
func (r *Recorder) Add(now time.Duration, avatar int32, o *features.Observation) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return
	}
	if r.lives == 0 {
		r.start = now
	}
	for int(avatar) >= len(r.avatars) {
		r.avatars = append(r.avatars, avatarState{})
	}
	a := &r.avatars[avatar]
	if a.life > 0 && a.observed == now {
		return
	}
	a.observed = now
	if a.life == 0 || o.Teleported {
		r.lives++
		a.life = r.lives
	}
	r.enqueue(&sample{
		time: now - r.start, id: o.ID, life: a.life, class: o.Class, hasVel: o.HasVel,
		State: field.State{Pos: o.Pos, Vel: o.Vel, Facing: o.Facing, Rotation: o.Rotation, Values: o.Values},
	})
}

func (r *Recorder) enqueue(s *sample) {
	if r.err != nil || r.overflowed {
		r.dropped++
		return
	}
	r.midTick = true
	r.packed = r.encoder.pack(r.packed[:0], s)
	if !r.queue.push(r.packed) {
		r.overflowed = true
		r.dropped++
	}
}

// Remove ends an avatar's life.
func (r *Recorder) Remove(avatar int32) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if int(avatar) < len(r.avatars) {
		r.avatars[avatar] = avatarState{}
	}
}

// Flush ends a tick. It starts the writing of what was added, and does not wait for it.
func (r *Recorder) Flush() {
	r.mu.Lock()
	r.midTick = false
	if r.queue.halfEmpty() {
		r.overflowed = false
	}
	r.mu.Unlock()
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// Dropped returns how many observations were not written, as the writer was too slow or had failed.
func (r *Recorder) Dropped() int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.dropped
}

// Close ends the recording, waits until it is written, and returns the writer's first error.
// The recorder then holds no observations.
func (r *Recorder) Close() error {
	r.mu.Lock()
	r.closed = true
	r.midTick = false
	r.avatars = nil
	r.mu.Unlock()
	r.Flush()
	<-r.done
	return r.err
}
