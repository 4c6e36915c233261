package predictor_test

import (
	"cmp"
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
	cfg := predictor.Config{Tick: fastTick, TeleportSpeed: 1e6, NoLearning: true}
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
	layouts, err := field.Layouts(cfg.Classes, false)
	if err != nil {
		tb.Fatal(err)
	}
	var runs []fit.Run
	for id := 1000 * (seed + 1); len(runs) < 8; id++ {
		runs = append(runs, actorRun(tb, layouts, id))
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

// actorRun returns an actor's first rows.
func actorRun(tb testing.TB, layouts []*field.Layout, id uint64) fit.Run {
	tb.Helper()
	run := fit.Run{Class: actor(id, 0).Class}
	var last []int32
	for tick := range 400 {
		o, row := actor(id, tick), make([]int32, layouts[run.Class].Width)
		if err := layouts[run.Class].Quantise(row, last, &field.State{Pos: o.Pos, Vel: o.Vel, Facing: o.Facing, Rotation: o.Rotation, Values: o.Values}); err != nil {
			tb.Fatal(err)
		}
		run.Numbers, last = append(run.Numbers, row...), row
	}
	return run
}

// forEachCoder runs a test with delta as engines send it, with its codes on a chain, and with entropy.
func forEachCoder(t *testing.T, test func(*testing.T, predictor.Config)) {
	t.Helper()
	for name, model := range map[string]*predictor.Model{"delta": engineDeltas(t), "chain": nil, "entropy": fitted(t, 0)} {
		cfg := arena(t)
		cfg.Model = model
		t.Run(name, func(t *testing.T) { test(t, cfg) })
	}
}

func engineDeltas(tb testing.TB) *predictor.Model {
	tb.Helper()
	m, err := predictor.Baseline("delta")
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

// An ackKind is one of the ways in which a sender learns what arrived.
type ackKind string

const (
	ourAcks  ackKind = "the receiver's acks"
	ownAcks  ackKind = "the game's own acks"
	reliable ackKind = "a reliable transport"
)

var ackKinds = []ackKind{ourAcks, ownAcks, reliable}

// A match is a sender of snapshots and one receiver, over simulated links.
type match struct {
	t      testing.TB
	config predictor.Config
	sender *predictor.Sender
	tick   int           // of real time
	behind time.Duration // how far the game's clock is behind that, from pauses and slow motion

	peer     *predictor.Peer
	receiver *wire.Receiver
	acks     ackKind
	down, up *link.Link
	budget   int
	mute     bool                // the client writes no acks
	drops    bool                // packets are lost as they are sent
	tolerant bool                // the receiver may refuse a packet
	sent     func(packet []byte) // if set, it is shown each packet as it is sent
	arrived  func(at time.Duration, packet []byte)
	buf      []byte
}

func newMatch(tb testing.TB, cfg predictor.Config, net link.Config, seed uint64) *match {
	tb.Helper()
	if net.Reliable {
		return newMatchWith(tb, cfg, net, seed, reliable)
	}
	return newMatchWith(tb, cfg, net, seed, ourAcks)
}

func newMatchWith(tb testing.TB, cfg predictor.Config, net link.Config, seed uint64, acks ackKind) *match {
	tb.Helper()
	sender, err := predictor.NewSender(cfg)
	if err != nil {
		tb.Fatal(err)
	}
	m := &match{t: tb, config: cfg, sender: sender, budget: math.MaxInt, acks: acks}
	if acks == ownAcks {
		m.up = link.New(link.Config{Latency: net.Latency, Jitter: net.Jitter}, seed)
	}
	m.setLink(net, seed)
	m.join()
	return m
}

// setLink replaces the links, and loses what is on them.
func (m *match) setLink(net link.Config, seed uint64) {
	net.Reliable = m.acks == reliable
	m.down = link.New(net, 2*seed)
	// A game repeats its own acks until they get through.
	if m.acks != ownAcks {
		m.up = link.New(net, 2*seed+1)
	}
}

// join starts a new connection, whose client has any model that the sender started with.
func (m *match) join() {
	if m.peer != nil {
		m.peer.Leave()
	}
	m.receiver = wire.NewReceiver(wire.ReceiverOptions{})
	if m.acks == reliable {
		m.peer = m.sender.JoinReliable()
	} else {
		m.peer = m.sender.Join()
	}
	if model := m.config.Model; model != nil && model.ClientFile() != nil {
		m.ship(model)
	}
}

func (m *match) ship(model *predictor.Model) {
	id, err := m.receiver.AddModel(model.ClientFile())
	m.check(err)
	if m.acks != ourAcks {
		m.peer.SetClientModel(id)
	}
}

// now is the time on the client's clock and the links'.
func (m *match) now() time.Duration { return time.Duration(m.tick) * m.config.Tick }

func (m *match) gameTime() time.Duration { return m.now() - m.behind }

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
		m.step(actors(n, m.tick+1))
	}
}

func actors(n uint64, tick int) (all []predictor.Observation) {
	for id := range n {
		all = append(all, actor(id, tick))
	}
	return all
}

// cutOff runs something while all packets and acks are lost, those on their way too.
func (m *match) cutOff(net link.Config, during func()) {
	m.setLink(link.Config{Loss: 1}, 0)
	during()
	m.setLink(net, uint64(m.tick))
}

// pause is step with the game's clock standing still.
func (m *match) pause(all []predictor.Observation) {
	m.t.Helper()
	m.behind += m.config.Tick
	m.step(all)
}

func (m *match) step(all []predictor.Observation) {
	m.t.Helper()
	m.tick++
	m.deliver()
	m.check(m.sender.Tick(m.gameTime(), all))
	for budget := m.budget; ; budget -= len(m.buf) {
		m.buf = m.peer.AppendPacket(m.buf[:0], budget)
		if len(m.buf) == 0 {
			break
		}
		if len(m.buf) > min(budget, cmp.Or(m.config.MTU, predictor.DefaultMTU)) {
			m.t.Fatalf("a packet has %d bytes, with %d left in the budget", len(m.buf), budget)
		}
		if m.sent != nil {
			m.sent(m.buf)
		}
		if !m.drops {
			m.down.Send(m.now(), m.buf)
		}
	}
	m.deliver()
}

func (m *match) deliver() {
	m.t.Helper()
	for packet, at, ok := m.down.Receive(m.now()); ok; packet, at, ok = m.down.Receive(m.now()) {
		m.receive(at, packet)
	}
	for ack, at, ok := m.up.Receive(m.now()); ok; ack, at, ok = m.up.Receive(m.now()) {
		if m.acks == ownAcks {
			m.peer.Delivered(at-m.behind, binary.LittleEndian.Uint16(ack))
		} else {
			m.check(m.peer.Ack(at-m.behind, ack))
		}
	}
}

func (m *match) receive(at time.Duration, packet []byte) {
	m.t.Helper()
	if m.arrived != nil {
		m.arrived(at, packet)
	}
	err := m.receiver.Apply(at, packet)
	if !m.tolerant {
		m.check(err)
	}
	switch {
	case m.mute || m.acks == reliable || err != nil:
	case m.acks == ownAcks:
		m.buf = binary.LittleEndian.AppendUint16(m.buf[:0], wire.Sequence(packet))
		m.up.Send(at, m.buf)
	default:
		m.buf = m.receiver.AppendAck(m.buf[:0], at)
		if len(m.buf) > 0 {
			m.up.Send(at, m.buf)
		}
	}
}

// view returns what the client draws now.
func (m *match) view() wire.View { return m.receiver.View(m.now()) }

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
	v.Time = v.Time.Truncate(m.config.Tick)
	all := m.drawn(v)
	if len(all) != int(n) || m.now()-v.Time > time.Second {
		m.t.Fatalf("at %v the receiver draws %d entities as at %v, want %d", m.now(), len(all), v.Time, n)
	}
	for id, e := range all {
		if truth := actor(id, int(v.Time/m.config.Tick)); truth.Pos.Sub(e.Pos).Norm() > 0.5 {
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
		all = append(all, o)
		if (m.tick/10+int(id))%9 > 0 {
			relevant = append(relevant, id)
		}
	}
	m.peer.SetRelevant(relevant)
	return all
}

// inAxes returns an observation with z up as an engine would have it.
func inAxes(axes predictor.Axes, o predictor.Observation) predictor.Observation {
	const degrees = 180 / math.Pi
	q := &o.Rotation
	for _, v := range []*predictor.Vec{&o.Pos, &o.Vel} {
		*v = map[predictor.Axes]predictor.Vec{
			predictor.ZUp: *v, predictor.Unity: {X: v.X, Y: v.Z, Z: v.Y}, predictor.Godot: {X: v.X, Y: v.Z, Z: -v.Y}, predictor.Unreal: {X: v.X, Y: -v.Y, Z: v.Z},
		}[axes]
	}
	switch axes {
	case predictor.Unity:
		q.X, q.Y, q.Z = -q.X, -q.Z, -q.Y
		o.Facing = math.Mod(450-o.Facing*degrees, 360)
	case predictor.Godot:
		q.Y, q.Z = q.Z, -q.Y
		o.Facing = trace.Wrap(o.Facing - math.Pi/2)
	case predictor.Unreal:
		q.X, q.Z = -q.X, -q.Z
		o.Facing *= -degrees
	case predictor.ZUp:
	}
	return o
}
