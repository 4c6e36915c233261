package tiled

import (
	"context"
	"math"
	"runtime"
	"runtime/pprof"
	"time"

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
	sent         []sentPacket // on the last tick, to be acknowledged on this one
	packet       []byte
}

type sentPacket struct {
	peer *predictor.Peer
	seq  uint16
}

// Run times a case from Go. In a CPU profile, the timed work has the label sender=timed.
func (s *Stage) Run(ctx context.Context, c Case) (t Timing, err error) {
	r := run{scene: s.scene(c), poses: s.poses, sent: make([]sentPacket, 0, 4*c.Avatars)}
	if r.sender, err = predictor.NewSender(r.config); err != nil {
		return t, err
	}
	if _, err := r.play(ctx, ctx, make([]time.Duration, spawnTicks)); err != nil {
		return t, err
	}
	if err := r.join(); err != nil {
		return t, err
	}
	settling := make([]time.Duration, r.settle)
	if _, err := r.play(ctx, ctx, settling); err != nil {
		return t, err
	}

	runtime.GC()
	before := r.updates()
	t.Join, t.Ticks = settling[0], make([]time.Duration, r.timed)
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
		return nil
	}
	for id := range r.places {
		r.peers = append(r.peers, r.sender.Join())
		if err := r.peers[id].Follow(uint64(id)); err != nil {
			return err
		}
	}
	return nil
}

// play runs a tick for each of times, under the profile labels of labelled.
func (r *run) play(ctx, labelled context.Context, times []time.Duration) (allocations uint64, err error) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for i := 0; i < len(times) && err == nil; i++ {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		r.observe()
		pprof.SetGoroutineLabels(labelled)
		start := time.Now()
		err = r.send(time.Duration(r.tick) * r.config.Tick)
		times[i] = time.Since(start)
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

func (r *run) send(now time.Duration) error {
	for _, sent := range r.sent {
		sent.peer.Delivered(now, sent.seq)
	}
	r.sent = r.sent[:0]
	err := r.sender.Tick(now, r.observations)
	for _, p := range r.peers {
		for {
			if r.packet = p.AppendPacket(r.packet[:0], math.MaxInt32); len(r.packet) == 0 {
				break
			}
			r.sent = append(r.sent, sentPacket{p, wire.Sequence(r.packet)})
		}
	}
	return err
}

func (r *run) updates() (n int64) {
	for _, p := range r.peers {
		n += p.Stats().Updates
	}
	return n
}
