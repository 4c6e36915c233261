package predictor_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/receiver"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/sim/link"
	"github.com/mlreckon/mlreckon/trace"
)

const ms = time.Millisecond

// storm returns a match on a bad link, with a budget and a kind of ack that depend on the seed.
func storm(t *testing.T, cfg predictor.Config, seed uint64) (*match, *crowd) {
	t.Helper()
	net := link.Config{Latency: time.Duration(seed%4) * 60 * ms, Jitter: 70 * ms, Loss: 0.2 * float64(seed%3) / 2, Duplicate: 0.1}
	acks := ourAcks
	switch {
	case seed%7 == 6:
		acks = reliable
	case seed%5 == 4:
		acks = ownAcks
	}
	m, c := newMatchWith(t, cfg, net, seed, acks), &crowd{rand.New(rand.NewPCG(seed, 0)), map[uint64]float64{}, 20}
	if seed%2 == 1 {
		m.budget, c.size = wire.MinPacket+int(seed%4/2)*2000, 250
	}
	return m, c
}

// rounded returns what a receiver should draw of an observation, apart from its rotation.
func rounded(o predictor.Observation) wire.Entity {
	to := func(v, step float64) float64 { return math.Floor(v/step+0.5) * step }
	vec := func(v predictor.Vec, step float64) wire.Vec {
		return wire.Vec{X: to(v.X, step), Y: to(v.Y, step), Z: to(v.Z, step)}
	}
	e := wire.Entity{ID: o.ID, Class: o.Class}
	e.Pos, e.Vel, e.Facing = vec(o.Pos, 0.25), vec(o.Vel, 0.5), math.NaN()
	if o.Class == player {
		e.Facing = trace.Wrap(to(o.Facing, 2*math.Pi/256))
		e.Values = []float64{to(o.Values[0], 1), o.Values[1], o.Values[2]}
	}
	return e
}

func TestEveryDecodedValueIsTheRoundedTruth(t *testing.T) {
	forEachCoder(t, func(t *testing.T, cfg predictor.Config) {
		for seed := range uint64(14) {
			m, c := storm(t, cfg, seed)
			truths, checked := map[time.Duration][]predictor.Observation{}, 0
			// A second receiver, of the same packets, says which entities each one had.
			var twin *receiver.Receiver
			twin = receiver.New(receiver.Options{Decoded: func(at time.Duration, rows []receiver.Row) {
				for _, truth := range truths[at] {
					if slices.ContainsFunc(rows, func(row receiver.Row) bool { return row.ID == truth.ID }) {
						var got wire.Entity
						twin.Draw(at, truth.ID, &got)
						wantRounded(t, got, truth)
						checked++
					}
				}
			}})
			if cfg.Model != nil && cfg.Model.ClientFile() != nil {
				_, err := twin.AddModel(cfg.Model.ClientFile())
				m.check(err)
			}
			m.arrived = func(at time.Duration, packet []byte) { m.check(twin.Apply(at, packet)) }
			for range 300 {
				all := c.observe(m)
				truths[m.now()+fastTick] = all
				m.step(all)
			}
			if checked < 300 {
				t.Errorf("seed %d: only %d entities were checked", seed, checked)
			}
		}
	})
}

func wantRounded(t *testing.T, got wire.Entity, truth predictor.Observation) {
	t.Helper()
	want, q, p := rounded(truth), got.Rotation, truth.Rotation
	want.Rotation = q
	if math.Abs(trace.Wrap(got.Facing-want.Facing)) < 1e-9 {
		want.Facing = got.Facing
	}
	turned := 2 * math.Acos(min(math.Abs(q.X*p.X+q.Y*p.Y+q.Z*p.Z+q.W*p.W), 1)) * 180 / math.Pi
	if !same(got, want) || truth.Class == ball && turned > 0.5 {
		t.Fatalf("got %v, want %v; the rotation is %g degrees off", got, want, turned)
	}
}

func same(a, b wire.Entity) bool {
	return a.ID == b.ID && a.Class == b.Class && a.Pos == b.Pos && a.Vel == b.Vel && a.Rotation == b.Rotation &&
		cmp.Compare(a.Facing, b.Facing) == 0 && slices.Compare(a.Values, b.Values) == 0
}

func TestARewindGivesExactlyWhatTheClientDrew(t *testing.T) {
	type sentShot struct {
		view  []byte
		drawn map[uint64]wire.Entity
	}
	forEachCoder(t, func(t *testing.T, cfg predictor.Config) {
		for seed := range uint64(8) {
			m, c := storm(t, cfg, seed)
			var shots []sentShot
			last, rewound := time.Duration(math.MinInt64), 0
			for range 200 {
				m.step(c.observe(m))
				view := m.receiver.View(m.now())
				if view.Time < last {
					t.Fatalf("seed %d: the view time went back from %v to %v", seed, last, view.Time)
				}
				bytes, _ := view.AppendBinary(nil)
				last = view.Time
				shots = append(shots, sentShot{bytes, m.drawn(view)})
				if len(shots) < 5 {
					continue
				}
				s := shots[len(shots)-5] // which takes four ticks to reach the server
				m.check(view.UnmarshalBinary(s.view))
				for id := range c.size {
					var got wire.Entity
					want, drawn := s.drawn[id]
					if ok := m.peer.Rewind(view, id, &got); ok != drawn || ok && !same(got, want) {
						t.Fatalf("seed %d, tick %d: entity %d is rewound to %v (%t), and was drawn as %v (%t)", seed, m.tick, id, got, ok, want, drawn)
					}
				}
				rewound += len(s.drawn)
			}
			if rewound < 1000 {
				t.Errorf("seed %d: only %d entities were rewound", seed, rewound)
			}
		}
	})
}

func TestEventsTakeEffectAtTheirOwnViewTime(t *testing.T) {
	m := newMatch(t, arena(t), link.Config{}, 0)
	for tick := 1; tick <= 12; tick++ {
		o := predictor.Observation{ID: 1, Pos: predictor.Vec{X: float64(tick)}, Facing: 3 + 0.1*float64(tick), Values: []float64{0, float64(10 * tick), float64(tick)}}
		if tick >= 6 {
			o.Pos.X, o.Teleported = o.Pos.X+100, tick == 6
		}
		if tick == 9 {
			m.sender.Remove(1)
		}
		if tick < 3 || tick >= 9 {
			m.step(nil)
		} else {
			m.step([]predictor.Observation{o})
		}
	}
	for ticks, want := range map[float64]string{
		2.9: "none", 3: "3 30 3", 3.5: "3.5 35 3", 5.9: "5 50 5", 6: "106 60 6", 7.25: "107.25 72.5 7", 8.9: "108 80 8", 9: "none",
	} {
		got := "none"
		if e, ok := m.drawn(wire.View{Time: trace.Duration(ticks / 20)})[1]; ok {
			got = fmt.Sprint(e.Pos.X, e.Values[1], e.Values[2])
		}
		if got != want {
			t.Errorf("at tick %g: got %s, want %s", ticks, got, want)
		}
	}
}

func TestALateSnapshotIsExtrapolatedBrieflyAndThenHeld(t *testing.T) {
	m := newMatch(t, arena(t), link.Config{}, 0)
	for tick := 1; tick <= 20; tick++ {
		m.step([]predictor.Observation{{ID: 1, Pos: predictor.Vec{X: float64(tick)}, Values: make([]float64, 3)}})
	}
	for after, want := range map[time.Duration]float64{0: 18.9, 80 * ms: 20.5, time.Second: 22, 10 * time.Second: 22} {
		pose, ok := m.receiver.At(1, m.now()+after)
		if stalled := m.receiver.Stats(m.now() + after).Stalled; !ok || math.Abs(pose.Pos.X-want) > 1e-9 || stalled != (want > 20) {
			t.Errorf("%v after the last packet: got %v, stalled %t, want x = %g", after, pose, stalled, want)
		}
	}
	if _, ok := m.receiver.At(1, m.now()+16*time.Second); ok {
		t.Error("the entity outlived three heartbeats of silence")
	}
}

func TestAFixedViewDelayIsKept(t *testing.T) {
	m := newMatch(t, arena(t), link.Config{Latency: 30 * ms}, 0)
	m.receiver = wire.NewReceiver(wire.ReceiverOptions{ViewDelay: 200 * ms})
	m.play(60, 3)
	if stats := m.receiver.Stats(m.now()); stats.ViewDelay != 230*ms || stats.RoundTrip != 60*ms || stats.Backlog != 4 {
		t.Errorf("got %+v", stats)
	}
}

func TestADamagedPacketIsRefused(t *testing.T) {
	forEachCoder(t, func(t *testing.T, cfg predictor.Config) {
		m, rng := newMatch(t, cfg, link.Config{}, 0), rand.New(rand.NewPCG(1, 1))
		m.play(3, 8)
		m.arrived = func(_ time.Duration, packet []byte) {
			flipped := slices.Clone(packet)
			flipped[rng.IntN(len(packet))] ^= 1 << rng.IntN(8)
			if m.receiver.Apply(m.now(), flipped) == nil || m.receiver.Apply(m.now(), packet[:rng.IntN(len(packet))]) == nil {
				t.Fatalf("damage to %x went unnoticed", packet)
			}
		}
		m.play(300, 8)
		m.wantInStep(8)
	})
}

func TestSnapshotsRecover(t *testing.T) {
	outage := func(ticks int) func(*match) {
		return func(m *match) {
			good := m.down
			m.down = link.New(link.Config{Loss: 1}, 0)
			m.play(ticks, 6) // and two entities go unobserved, and then are removed
			m.down = good
		}
	}
	forEachCoder(t, func(t *testing.T, cfg predictor.Config) {
		for name, fault := range map[string]func(*match){
			"a short outage": outage(10), "an outage of a window": outage(60), "an outage of minutes": outage(7000),
			"a late joiner": func(m *match) {
				m.join()
				m.tolerant = true
			},
			"a new receiver":   func(m *match) { m.receiver, m.tolerant = wire.NewReceiver(wire.ReceiverOptions{}), true },
			"a server's hitch": func(m *match) { m.tick += 100 },
			"an undrained peer": func(m *match) {
				m.budget = 0
				m.play(5000, 8)
				m.budget = math.MaxInt
			},
		} {
			t.Run(name, func(t *testing.T) {
				m := newMatch(t, cfg, link.Config{Latency: 40 * ms}, 0)
				m.play(100, 8)
				fault(m)
				m.sender.Remove(6)
				m.sender.Remove(7)
				m.play(50, 6)
				m.wantInStep(6)
			})
		}
	})
}

func TestAPausedServerKeepsItsViewInOrder(t *testing.T) {
	m := newMatch(t, arena(t), link.Config{}, 0)
	m.play(40, 3)
	const pause = time.Minute
	for paused := fastTick; paused <= pause; paused += fastTick {
		m.check(m.sender.Tick(m.now(), nil))
		if packet := m.peer.AppendPacket(nil, math.MaxInt); len(packet) > 0 {
			m.check(m.receiver.Apply(m.now()+paused, packet))
			m.check(m.peer.Ack(m.now(), m.receiver.AppendAck(nil, m.now()+paused)))
		}
	}
	view := m.receiver.View(m.now() + pause)
	if len(m.drawn(view)) != 3 {
		t.Errorf("after the pause the receiver draws %v", m.drawn(view))
	}
	last := view.Time
	for range 30 {
		m.tick++
		m.check(m.sender.Tick(m.now(), []predictor.Observation{actor(0, m.tick)}))
		m.check(m.receiver.Apply(m.now()+pause, m.peer.AppendPacket(nil, math.MaxInt)))
		m.check(m.peer.Ack(m.now(), m.receiver.AppendAck(nil, m.now()+pause)))
		if view := m.receiver.View(m.now() + pause).Time; view >= last {
			last = view
		} else {
			t.Fatalf("the view time went back from %v to %v", last, view)
		}
	}
	if behind := m.now() - last; behind < 0 || behind > 2*fastTick {
		t.Errorf("the view is %v behind", behind)
	}
}

func TestATightBudgetStarvesNobody(t *testing.T) {
	forEachCoder(t, func(t *testing.T, cfg predictor.Config) {
		m := newMatch(t, cfg, link.Config{}, 0)
		m.budget = wire.MinPacket // under a hundredth of the entities
		m.play(250, 3000)
		if drawn, backlog := len(m.drawn(m.receiver.View(m.now()))), m.peer.Stats().Backlog; drawn != 3000 || backlog < 2900 {
			t.Errorf("%d entities are drawn, with a backlog of %d", drawn, backlog)
		}
	})
}

func TestAModelReachesTheClientInTheStreamAndCanBeReplaced(t *testing.T) {
	for name, net := range map[ackKind]link.Config{
		ourAcks: {Latency: 50 * ms, Jitter: 40 * ms, Loss: 0.1}, ownAcks: {Latency: 50 * ms, Loss: 0.1}, reliable: {},
	} {
		m := newMatchWith(t, arena(t), net, 1, name)
		for _, model := range []*predictor.Model{nil, fitted(t, 0), fitted(t, 1), nil, fitted(t, 0)} {
			m.check(m.sender.SetModel(model))
			m.play(700, 12)
			sent, heard := m.peer.Stats().OverDelta, m.receiver.Stats(m.now()).OverDelta
			if saves := sent < 0.85; saves != (model != nil) || math.Abs(sent-heard) > 0.05 {
				t.Errorf("%s, with a model %t: the payload is %.2f of delta's, and the receiver says %.2f", name, model != nil, sent, heard)
			}
			if loss := m.peer.Stats().Loss; math.Abs(loss-net.Loss) > 0.16 || math.Abs(m.receiver.Stats(m.now()).Loss-net.Loss) > 0.07 {
				t.Errorf("%s: the loss is put at %.2f and %.2f", name, loss, m.receiver.Stats(m.now()).Loss)
			}
		}
	}
}

func TestAClientThatHasTheModelIsNotSentIt(t *testing.T) {
	cfg := arena(t)
	cfg.Model = fitted(t, 0)
	m := newMatch(t, cfg, link.Config{}, 0)
	if _, err := m.receiver.AddModel(cfg.Model.ClientFile()[1:]); err == nil {
		t.Error("a damaged model was taken")
	}
	m.play(100, 12)
	if stats := m.peer.Stats(); stats.Packets != 100 || stats.ModelBytes != 0 || stats.OverDelta > 0.85 {
		t.Errorf("want 100 snapshots in the model's codes, got %+v", stats)
	}
}

func TestAWrongModelCostsNoMoreThanDelta(t *testing.T) {
	payload := func(model *predictor.Model) int64 {
		cfg := arena(t)
		cfg.Model = model
		m, rng := newMatch(t, cfg, link.Config{}, 0), rand.New(rand.NewPCG(1, 1))
		for range 200 {
			m.step([]predictor.Observation{{ID: 1, Pos: predictor.Vec{X: 1e4 * rng.Float64()}, Values: []float64{0, 1e6 * rng.Float64(), 0}}})
		}
		return m.peer.Stats().Payload
	}
	if with, without := payload(fitted(t, 0)), payload(nil); with > without+without/100 {
		t.Errorf("the payload is %d bytes with the model, and %d without", with, without)
	}
}

func TestARateSkipsWholeTicks(t *testing.T) {
	cfg := arena(t)
	cfg.Rate = 7
	m := newMatch(t, cfg, link.Config{}, 0)
	m.play(90, 2)
	if m.peer.Stats().Updates != 2*30 {
		t.Errorf("got %+v", m.peer.Stats())
	}
}

func TestTheClockMayHaveAnyOriginWithinItsLimit(t *testing.T) {
	const year = 365 * 24 * time.Hour
	for _, origin := range []time.Duration{-140 * year, 57 * year, 140 * year} {
		m := newMatch(t, arena(t), link.Config{Latency: 30 * ms}, 0)
		m.behind = -origin
		m.play(40, 3)
		if drawn := m.drawn(m.view()); len(drawn) != 3 {
			t.Errorf("from %v, the client draws %v", origin, drawn)
		}
		if m.sender.Tick(150*year, nil) == nil {
			t.Error("a time past the limit was taken")
		}
	}
}

func TestBadSnapshotConfigs(t *testing.T) {
	for want, change := range map[string]func(*predictor.Config){
		"two classes":           func(c *predictor.Config) { c.Classes[1].Name = "player" },
		"step":                  func(c *predictor.Config) { c.Classes[0].Fields[0].Step = 0 },
		"Lookahead":             func(c *predictor.Config) { c.Lookahead = fastTick },
		"for threshold updates": func(c *predictor.Config) { c.Model = storedModel("path") },
		"need Classes":          func(c *predictor.Config) { c.Model, c.Classes = fitted(t, 0), nil },
		"for other fields":      func(c *predictor.Config) { c.Model, c.Classes = fitted(t, 0), c.Classes[1:] },
		"weight":                func(c *predictor.Config) { c.Classes[0].Weight = -1 },
		"axes":                  func(c *predictor.Config) { c.Axes = 9 },
		"SetRelevant":           func(c *predictor.Config) { c.Classes[0].Fields[0].OwnerOnly = true },
	} {
		cfg := arena(t)
		change(&cfg)
		if _, err := predictor.NewSender(cfg); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want %q in it", err, want)
		}
	}
}

func TestABadFieldSpoilsOnlyItsEntity(t *testing.T) {
	for want, spoil := range map[string]func(*predictor.Observation){
		"take 3 values":      func(o *predictor.Observation) { o.Values = nil },
		"not a whole number": func(o *predictor.Observation) { o.Values[2] = 0.5 },
		"out of range":       func(o *predictor.Observation) { o.Pos.X = 1e12 },
		"class 2":            func(o *predictor.Observation) { o.Class = 2 },
	} {
		m := newMatch(t, arena(t), link.Config{}, 0)
		m.play(3, 2)
		all := []predictor.Observation{actor(0, 3), actor(1, 3), actor(2, 3)} // the last is new
		spoil(&all[1])
		spoil(&all[2])
		if err := m.sender.Tick(m.now()+ms, all); err == nil || !strings.Contains(err.Error(), "avatar 1") || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want %q in it", err, want)
		}
		m.play(10, 2)
		m.wantInStep(2)
	}
}

func TestSnapshotsAllocateNothingInSteadyState(t *testing.T) {
	forEachCoder(t, func(t *testing.T, cfg predictor.Config) {
		m := newMatch(t, cfg, link.Config{Latency: 60 * ms}, 0)
		var ticks [50][]predictor.Observation
		for tick := range ticks {
			for id := range uint64(10) {
				ticks[tick] = append(ticks[tick], actor(id, tick))
			}
		}
		var e wire.Entity
		m.play(10, 10)
		if appeared := slices.Collect(m.receiver.Events(m.view())); len(appeared) != 10 {
			t.Fatalf("got the events %v", appeared)
		}
		wantNoAllocations(t, func() {
			for _, all := range ticks {
				m.step(all)
				view, drawn := m.receiver.View(m.now()), 0
				for id := range m.receiver.Entities(view, &e) {
					m.receiver.At(id, m.now())
					drawn++
				}
				for range m.receiver.All(m.now()) {
					drawn--
				}
				m.peer.Rewind(view, 1, &e)
				for range m.receiver.Events(view) {
					drawn = -1
				}
				if drawn != 0 {
					t.Fatal("All and Entities differ, or something appeared")
				}
			}
		})
	})
}
