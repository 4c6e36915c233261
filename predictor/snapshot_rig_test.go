package predictor_test

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/fit"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/sim/link"
	"github.com/mlreckon/mlreckon/trace"
)

const (
	player = iota
	ball
)

// arena declares every kind of field, in two classes.
func arena(tb testing.TB) predictor.Config {
	tb.Helper()
	cfg := predictor.Config{Tick: fastTick, TeleportSpeed: 1e6}
	for _, class := range [][2]string{
		{"player", "pos=0.25,facing=1.40625,pitch=angle:1,health=1,weapon=discrete"},
		{"ball", "vel=0.5,pos=0.25,rotation=0.5"},
	} {
		fields, err := predictor.ParseFields(class[1])
		if err != nil {
			tb.Fatal(err)
		}
		cfg.Classes = append(cfg.Classes, predictor.Class{Name: class[0], Fields: fields})
	}
	return cfg
}

// actor returns a synthetic entity's state at a tick. Every fourth is a ball.
func actor(id uint64, tick int) predictor.Observation {
	t := float64(tick)/20 + float64(id)
	pos := trace.Toward(t / 2).Scale(40 + float64(id%50))
	if id%4 == 3 {
		o := predictor.Observation{ID: id, Class: ball, Pos: pos, Vel: trace.Toward(t/2 + math.Pi/2).Scale(20)}
		o.Rotation.Z, o.Rotation.W = math.Sincos(t)
		return o
	}
	pos.Z = math.Abs(3 * math.Sin(2*t))
	return predictor.Observation{
		ID: id, Pos: pos, Facing: trace.Wrap(t),
		Values: []float64{30 * math.Sin(t), float64(100 - tick/7%100), float64((tick/30+int(id%9))%5 - 1)},
	}
}

// fitted returns an entropy model of the arena, fitted to other actors than the tests play.
func fitted(tb testing.TB, seed uint64) *predictor.Model {
	tb.Helper()
	if m, ok := fittedModels.Load(seed); ok {
		return m.(*predictor.Model)
	}
	cfg := arena(tb)
	layouts, err := snapshot.Layouts(cfg.Classes, false)
	if err != nil {
		tb.Fatal(err)
	}
	var runs []fit.Run
	for id := 1000 * (seed + 1); len(runs) < 8; id++ {
		run := fit.Run{Class: actor(id, 0).Class}
		var last []int32
		for tick := range 400 {
			o, row := actor(id, tick), make([]int32, layouts[run.Class].Width)
			if err := layouts[run.Class].Quantise(row, last, &field.State{Pos: o.Pos, Vel: o.Vel, Facing: o.Facing, Rotation: o.Rotation, Values: o.Values}); err != nil {
				tb.Fatal(err)
			}
			run.Numbers, last = append(run.Numbers, row...), row
		}
		runs = append(runs, run)
	}
	model, err := fit.Fit(tb.Context(), layouts, runs, fit.Options{Tick: fastTick})
	if err != nil {
		tb.Fatal(err)
	}
	training := &predictor.Training{Classes: cfg.Classes, Game: features.Game{Tick: fastTick.Seconds(), Scale: trace.Scale{Threshold: 1}}}
	m := &predictor.Model{Name: "entropy", Training: training, Params: &snapshot.Params{Entropy: model}}
	fittedModels.Store(seed, m)
	return m
}

var fittedModels sync.Map

// forEachCoder runs a test with delta, and with entropy.
func forEachCoder(t *testing.T, test func(*testing.T, predictor.Config)) {
	t.Helper()
	cfg := arena(t)
	t.Run("delta", func(t *testing.T) { test(t, cfg) })
	cfg.Model = fitted(t, 0)
	t.Run("entropy", func(t *testing.T) { test(t, cfg) })
}

// A match is a sender of snapshots and one receiver, over simulated links.
type match struct {
	t        testing.TB
	tick     int
	sender   *predictor.Sender
	peer     *predictor.Peer
	receiver *wire.Receiver
	down, up *link.Link
	budget   int
	ownAcks  bool
	tamper   func(packet []byte) // if set, the receiver may refuse a packet
	applied  func(packet []byte)
	buf      []byte
}

func newMatch(tb testing.TB, cfg predictor.Config, net link.Config, seed uint64) *match {
	tb.Helper()
	sender, err := predictor.NewSender(cfg)
	if err != nil {
		tb.Fatal(err)
	}
	m := &match{t: tb, sender: sender, budget: math.MaxInt, down: link.New(net, 2*seed), up: link.New(net, 2*seed+1)}
	if m.peer, m.receiver = sender.Join(), wire.NewReceiver(wire.ReceiverOptions{}); net.Reliable {
		m.peer = sender.JoinReliable()
		m.up = link.New(link.Config{Loss: 1}, 0)
	}
	return m
}

func (m *match) now() time.Duration { return time.Duration(m.tick) * fastTick }

func (m *match) check(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatalf("at tick %d: %v", m.tick, err)
	}
}

// play runs some ticks with the actors whose ids are below n.
func (m *match) play(ticks int, n uint64) {
	m.t.Helper()
	for range ticks {
		var all []predictor.Observation
		for id := range n {
			all = append(all, actor(id, m.tick+1))
		}
		m.step(all)
	}
}

func (m *match) step(all []predictor.Observation) {
	m.t.Helper()
	m.tick++
	m.deliver()
	m.check(m.sender.Tick(m.now(), all))
	for budget := m.budget; ; budget -= len(m.buf) {
		if m.buf = m.peer.AppendPacket(m.buf[:0], budget); len(m.buf) == 0 {
			break
		}
		if len(m.buf) > min(budget, predictor.DefaultMTU) {
			m.t.Fatalf("a packet has %d bytes, with %d left in the budget", len(m.buf), budget)
		}
		m.down.Send(m.now(), m.buf)
	}
	m.deliver()
}

func (m *match) deliver() {
	m.t.Helper()
	for packet, at, ok := m.down.Receive(m.now()); ok; packet, at, ok = m.down.Receive(m.now()) {
		if m.tamper != nil {
			m.tamper(packet)
		}
		err := m.receiver.Apply(at, packet)
		if m.tamper == nil {
			m.check(err)
		}
		if m.applied != nil && err == nil {
			m.applied(packet)
		}
		if m.buf = m.receiver.AppendAck(m.buf[:0], at); m.ownAcks {
			m.buf = binary.LittleEndian.AppendUint16(m.buf[:0], wire.Sequence(packet))
		}
		if len(m.buf) > 0 {
			m.up.Send(at, m.buf)
		}
	}
	for ack, at, ok := m.up.Receive(m.now()); ok; ack, at, ok = m.up.Receive(m.now()) {
		if m.ownAcks {
			m.peer.Delivered(at, binary.LittleEndian.Uint16(ack))
		} else {
			m.check(m.peer.Ack(at, ack))
		}
	}
}

// drawn returns the entities in a view.
func (m *match) drawn(v wire.View) map[uint64]wire.Entity {
	all := map[uint64]wire.Entity{}
	var e wire.Entity
	for id := range m.receiver.Entities(v, &e) {
		if _, twice := all[id]; twice {
			m.t.Fatalf("entity %d is drawn twice", id)
		}
		all[id], e.Values = e, nil
	}
	return all
}

// wantInStep checks that the receiver draws the actors below n, and no others, where they were.
func (m *match) wantInStep(n uint64) {
	m.t.Helper()
	v := m.receiver.View(m.now())
	v.Time = v.Time.Truncate(fastTick)
	all := m.drawn(v)
	if len(all) != int(n) || m.now()-v.Time > time.Second {
		m.t.Fatalf("at %v the receiver draws %d entities as at %v, want %d", m.now(), len(all), v.Time, n)
	}
	for id, e := range all {
		if truth := actor(id, int(v.Time/fastTick)); truth.Pos.Sub(e.Pos).Norm() > 0.5 {
			m.t.Fatalf("at %v entity %d is drawn at %v, want %v", v.Time, id, e.Pos, truth.Pos)
		}
	}
}

// A crowd spawns, removes, respawns and teleports actors at random, and changes which are relevant.
type crowd struct {
	rng     *rand.Rand
	offsets map[uint64]float64 // of the living, from teleports
	size    uint64
}

func (c *crowd) observe(m *match) (all []predictor.Observation) {
	var relevant []uint64
	for id := range c.size {
		_, alive := c.offsets[id]
		luck := c.rng.IntN(200)
		if alive && luck < 2 {
			m.sender.Remove(id)
			delete(c.offsets, id)
		}
		if teleports := luck == 1 || luck == 2 || !alive && luck > 190; teleports {
			c.offsets[id] = 1000 * float64(m.tick)
		} else if !alive || luck == 0 {
			continue
		}
		o := actor(id, m.tick+1)
		o.Pos.X, o.Teleported = o.Pos.X+c.offsets[id], luck == 2
		if all = append(all, o); (m.tick/10+int(id))%9 > 0 {
			relevant = append(relevant, id)
		}
	}
	m.peer.SetRelevant(relevant)
	return all
}
