package tiled

import (
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"runtime/pprof"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mlreckon/mlreckon/internal/fifo"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

// A run is a plan being played. driver/driver.c does the same from C.
type run struct {
	plan
	world   *World
	sender  *predictor.Sender
	clients []client
	joined  uint64 // so far
	tick    int

	updatesOfLeavers int64

	observations []predictor.Observation
	workers      []worker // one for each core
	running      sync.WaitGroup
	taken        atomic.Int64 // clients that the workers have taken, in this pass
}

// A client is a peer and its link. Nothing decodes its packets: the game's own acks say which arrived.
type client struct {
	peer     *predictor.Peer
	delay    int // of its acks, in ticks
	rng      rand.PCG
	inFlight fifo.Queue[ack]
}

type ack struct {
	due int // a tick
	seq uint16
}

// A worker serves some of the clients.
type worker struct {
	packet []byte
	_      [64]byte // keeps workers on cache lines of their own
}

// Run times a case from Go. In a CPU profile, the timed work has the label sender=timed.
func (w *World) Run(ctx context.Context, c Case) (Timing, error) {
	p, err := w.plan(c)
	if err != nil {
		return Timing{}, err
	}
	sender, err := predictor.NewSender(p.config)
	if err != nil {
		return Timing{}, err
	}
	r := run{plan: p, world: w, sender: sender, workers: make([]worker, p.cores)}
	if err := r.play(ctx, ctx, make([]Span, spawnTicks)); err != nil {
		return Timing{}, err
	}
	if err := r.joinAll(); err != nil {
		return Timing{}, err
	}
	settling := make([]Span, r.settle)
	if err := r.play(ctx, ctx, settling); err != nil {
		return Timing{}, err
	}

	runtime.GC()
	t := Timing{Join: settling[0], Ticks: make([]Span, r.timed)}
	updates, allocated := r.updates(), allocations()
	if err := r.play(ctx, pprof.WithLabels(ctx, pprof.Labels("sender", "timed")), t.Ticks); err != nil {
		return Timing{}, err
	}
	t.Allocations = allocations() - allocated
	t.Updates = r.updates() - updates
	r.describePeers(&t)
	return t, nil
}

func allocations() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.Mallocs
}

func (r *run) joinAll() error {
	r.clients = make([]client, 1)
	if r.config.InterestRadius > 0 {
		r.clients = make([]client, len(r.places))
	}
	for range r.clients {
		if err := r.join(); err != nil {
			return err
		}
	}
	return nil
}

// join connects the next avatar's receiver. Once all have joined, it takes the place of the oldest.
func (r *run) join() error {
	avatar := r.joined % uint64(len(r.clients))
	c := &r.clients[avatar]
	if c.peer != nil {
		r.updatesOfLeavers += c.peer.Stats().Updates
		c.peer.Leave()
	}
	*c = client{peer: r.sender.Join(), delay: 1 + int(r.joined)%r.maxDelay}
	c.rng.Seed(r.joined, 3)
	r.joined++
	c.peer.SetClientModel(r.clientModel)
	if r.config.InterestRadius == 0 {
		return nil
	}
	return c.peer.Follow(avatar)
}

// play runs a tick for each of times, under the profile labels of labelled.
func (r *run) play(ctx, labelled context.Context, times []Span) error {
	for i := range times {
		if err := ctx.Err(); err != nil {
			return err
		}
		r.observe()
		pprof.SetGoroutineLabels(labelled)
		start, startCPU := time.Now(), CPUTime()
		err := r.send()
		times[i] = Span{time.Since(start), CPUTime() - startCPU}
		pprof.SetGoroutineLabels(ctx)
		if err != nil {
			return err
		}
		r.tick++
	}
	return nil
}

func (r *run) observe() {
	alive := len(r.places) * min(r.tick+1, spawnTicks) / spawnTicks
	r.observations = r.observations[:0]
	for id, at := range r.places[:alive] {
		p := r.world.pose(int(at.Clip), r.tick)
		r.observations = append(r.observations, predictor.Observation{
			ID: uint64(id), Pos: p.Pos.Add(predictor.Vec{X: at.X, Y: at.Y}), Facing: p.Facing,
		})
	}
}

func (r *run) now() time.Duration { return time.Duration(r.tick) * r.config.Tick }

// send does the server's work for one tick.
func (r *run) send() error {
	if r.tick > spawnTicks {
		for range r.joins {
			if err := r.join(); err != nil {
				return err
			}
		}
	}
	r.forEachClient((*run).acknowledge)
	if err := r.sender.Tick(r.now(), r.observations); err != nil {
		return err
	}
	r.forEachClient((*run).write)
	return nil
}

// A task is the work for one client.
type task func(*run, *worker, *client)

// forEachClient shares the clients among all the workers.
func (r *run) forEachClient(do task) {
	r.taken.Store(0)
	for i := 1; i < len(r.workers); i++ {
		r.running.Go(func() { r.work(&r.workers[i], do) })
	}
	r.work(&r.workers[0], do)
	r.running.Wait()
}

func (r *run) work(w *worker, do task) {
	const batch = 16 // clients
	for {
		first := int(r.taken.Add(batch)) - batch
		if first >= len(r.clients) {
			return
		}
		for i := first; i < min(first+batch, len(r.clients)); i++ {
			do(r, w, &r.clients[i])
		}
	}
}

func (r *run) acknowledge(_ *worker, c *client) {
	for c.inFlight.Len() > 0 && c.inFlight.All()[0].due <= r.tick {
		c.peer.Delivered(r.now(), c.inFlight.All()[0].seq)
		c.inFlight.Pop(1)
	}
}

func (r *run) write(w *worker, c *client) {
	for {
		w.packet = c.peer.AppendPacket(w.packet[:0], math.MaxInt32)
		if len(w.packet) == 0 {
			return
		}
		if lost := float64(c.rng.Uint64()) < r.loss*math.MaxUint64; !lost {
			c.inFlight.Push(ack{r.tick + c.delay, wire.Sequence(w.packet)})
		}
	}
}

// updates returns how many the sender has written, to all who ever joined.
func (r *run) updates() int64 {
	total := r.updatesOfLeavers
	for i := range r.clients {
		total += r.clients[i].peer.Stats().Updates
	}
	return total
}

func (r *run) describePeers(t *Timing) {
	share := 1 / float64(len(r.clients))
	for i := range r.clients {
		peer := r.clients[i].peer
		for range peer.Relevant() {
			t.Seen += share
		}
		t.RoundTrip += peer.Stats().RoundTrip / time.Duration(len(r.clients))
		t.Loss += share * peer.Stats().Loss
	}
}
