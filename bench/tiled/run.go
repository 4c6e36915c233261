package tiled

import (
	"context"
	"math"
	"runtime"
	"runtime/pprof"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

// A run is a scene being played. driver/driver.c does the same from C.
type run struct {
	scene
	poses  []pose
	sender *predictor.Sender
	peers  []*predictor.Peer
	tick   int

	observations []predictor.Observation
	writers      []writer // one for each core
	others       sync.WaitGroup
	taken        atomic.Int64 // peers, in this tick
	now          time.Duration
}

// A writer makes the packets of some of the peers.
type writer struct {
	sent   []sentPacket // on the last tick, to be acknowledged on this one
	packet []byte
	_      [64]byte // keeps writers on cache lines of their own
}

type sentPacket struct {
	peer *predictor.Peer
	seq  uint16
}

// Run times a case from Go. In a CPU profile, the timed work has the label sender=timed.
func (s *Stage) Run(ctx context.Context, c Case) (t Timing, err error) {
	r := run{poses: s.poses}
	if r.scene, err = s.scene(c); err != nil {
		return t, err
	}
	for range r.cores {
		r.writers = append(r.writers, writer{sent: make([]sentPacket, 0, 4*c.Avatars)})
	}
	if r.sender, err = predictor.NewSender(r.config); err != nil {
		return t, err
	}
	if _, err := r.play(ctx, ctx, make([]Span, spawnTicks)); err != nil {
		return t, err
	}
	if err := r.join(); err != nil {
		return t, err
	}
	settling := make([]Span, r.settle)
	if _, err := r.play(ctx, ctx, settling); err != nil {
		return t, err
	}

	runtime.GC()
	before := r.updates()
	t.Join, t.Ticks = settling[0], make([]Span, r.timed)
	t.Allocations, err = r.play(ctx, pprof.WithLabels(ctx, pprof.Labels("sender", "timed")), t.Ticks)
	t.Updates = r.updates() - before
	for _, p := range r.peers {
		for range p.Relevant() {
			t.Seen += 1 / float64(len(r.peers))
		}
	}
	return t, err
}

func (r *run) join() error {
	if r.config.InterestRadius == 0 {
		r.peers = append(r.peers, r.sender.Join())
		r.peers[0].SetClientModel(r.clientModel)
		return nil
	}
	for id := range r.places {
		r.peers = append(r.peers, r.sender.Join())
		r.peers[id].SetClientModel(r.clientModel)
		if err := r.peers[id].Follow(uint64(id)); err != nil {
			return err
		}
	}
	return nil
}

// play runs a tick for each of times, under the profile labels of labelled.
func (r *run) play(ctx, labelled context.Context, times []Span) (allocations uint64, err error) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for i := 0; i < len(times) && err == nil; i++ {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		r.observe()
		pprof.SetGoroutineLabels(labelled)
		start, startCPU := time.Now(), CPUTime()
		err = r.send(time.Duration(r.tick) * r.config.Tick)
		times[i] = Span{time.Since(start), CPUTime() - startCPU}
		pprof.SetGoroutineLabels(ctx)
		r.tick++
	}
	runtime.ReadMemStats(&after)
	return after.Mallocs - before.Mallocs, err
}

func (r *run) observe() {
	alive := len(r.places) * min(r.tick+1, spawnTicks) / spawnTicks
	r.observations = r.observations[:0]
	for id, at := range r.places[:alive] {
		p := &r.poses[r.tick*clipCount+int(at.Clip)]
		r.observations = append(r.observations, predictor.Observation{
			ID: uint64(id), Pos: p.Pos.Add(predictor.Vec{X: at.X, Y: at.Y}), Facing: p.Facing,
		})
	}
}

// CPUTime returns what the process has used so far, which leaves out other programs' turns.
func CPUTime() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &now) // fails only for an unknown clock
	return time.Duration(now.Nano())
}

func (r *run) send(now time.Duration) error {
	r.now = now
	r.onAllCores((*run).acknowledge)
	err := r.sender.Tick(now, r.observations)
	r.taken.Store(0)
	r.onAllCores((*run).write)
	return err
}

func (r *run) onAllCores(work func(*run, *writer)) {
	for i := range r.writers[1:] {
		r.others.Go(func() { work(r, &r.writers[1+i]) })
	}
	work(r, &r.writers[0])
	r.others.Wait()
}

func (r *run) acknowledge(w *writer) {
	for _, sent := range w.sent {
		sent.peer.Delivered(r.now, sent.seq)
	}
	w.sent = w.sent[:0]
}

func (r *run) write(w *writer) {
	const batch = 16 // peers
	for {
		to := int(r.taken.Add(batch))
		if to-batch >= len(r.peers) {
			return
		}
		for _, p := range r.peers[to-batch : min(to, len(r.peers))] {
			for {
				if w.packet = p.AppendPacket(w.packet[:0], math.MaxInt32); len(w.packet) == 0 {
					break
				}
				w.sent = append(w.sent, sentPacket{p, wire.Sequence(w.packet)})
			}
		}
	}
}

func (r *run) updates() (n int64) {
	for _, p := range r.peers {
		n += p.Stats().Updates
	}
	return n
}
