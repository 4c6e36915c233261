package main

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/sim/link"
)

var lossy = link.Config{Latency: 50 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.1, Burst: 2, Duplicate: 0.05}

// onEachLink runs a test on matches with a bad link, with a tight budget too, and with an outage.
func onEachLink(t *testing.T, test func(*testing.T, *match)) {
	t.Helper()
	outage := lossy
	outage.Stalls = []link.Stall{{Start: 8 * time.Second, End: 11 * time.Second}}
	for _, c := range []struct {
		name         string
		bots, budget int
		link         link.Config
	}{
		{"lossy", 8, predictor.DefaultMTU, lossy},
		{"tight budget", 24, wire.MinPacket, lossy},
		{"outage", 8, predictor.DefaultMTU, outage},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			test(t, newMatch(t, c.bots, c.budget, c.link))
		})
	}
}

func TestPredictionsAgreeWithTheServer(t *testing.T) {
	onEachLink(t, func(t *testing.T, m *match) {
		s := m.join("Ada")
		m.join("Bo")
		m.play(2 * time.Second)
		p := m.player(s)

		// A client cannot foresee that it will die, so a prediction counts only within one life.
		type prediction struct {
			body body
			life int
		}
		predictions := map[uint32]prediction{}
		lives := map[time.Duration]int{} // by the time of the snapshot
		agreed := 0
		m.onFrame = func(framed *seat) {
			if framed != s {
				return
			}
			life := count(m.news, hitOn(p.id)) / maxHealth
			lives[m.now.Truncate(time.Microsecond)] = life
			if guess, ok := predictions[p.lastInput]; ok && guess.life == life {
				if guess.body != p.body {
					t.Fatalf("at %v the server has %+v, and the client predicted %+v", m.now, p.body, guess.body)
				}
				agreed++
			}
			newest, _ := s.receiver.Newest(s.id, new(wire.Entity))
			if known, ok := lives[newest]; ok {
				predictions[s.predicted.lastInput] = prediction{s.predicted, known}
			}
		}
		const span = 24 * time.Second
		for range 2 * maxHealth { // enough hits to die twice, whatever the bots do
			m.server.world.hurt(p.id, p)
			m.play(span / (2 * maxHealth))
		}
		if ticks := int(span / tick); agreed < ticks*2/3 {
			t.Errorf("predictions were checked on only %d of %d ticks", agreed, ticks)
		}
	})
}

func TestEveryMessageArrivesOnceAndInOrder(t *testing.T) {
	onEachLink(t, func(t *testing.T, m *match) {
		m.join("Ada")
		m.play(5 * time.Second)
		m.join("Bo")
		m.play(15 * time.Second)
		due := len(m.news)
		m.play(2 * time.Second)

		for _, s := range m.seats {
			var want []message
			for _, p := range m.server.world.players[:slices.Index(m.server.world.players, m.player(s))] {
				want = append(want, message{Kind: nameMessage, Player: p.id, Name: p.name})
			}
			want = append(want, message{Kind: welcomeMessage, Player: m.player(s).id})
			least := len(want) + due - s.missed
			want = append(want, m.news[s.missed:]...)
			if len(s.heard) < least || len(s.heard) > len(want) {
				t.Fatalf("%s heard %d messages, want from %d to %d", s.name, len(s.heard), least, len(want))
			}
			for i, got := range s.heard {
				if got != want[i] {
					t.Fatalf("%s's message %d is %+v, want %+v", s.name, i, got, want[i])
				}
			}
			if count(s.heard, func(n message) bool { return n.Kind == hitMessage }) == 0 {
				t.Errorf("%s heard of no hit", s.name)
			}
		}
	})
}

func TestEventsKeepTheSceneAndOnlyTheOwnerSeesItsAmmunition(t *testing.T) {
	onEachLink(t, func(t *testing.T, m *match) {
		m.join("Ada")
		m.join("Bo")
		m.play(2 * time.Second)
		rockets := map[uint64]bool{}
		m.onFrame = func(s *seat) {
			drawn := 0
			var e wire.Entity
			for id := range s.receiver.Entities(s.receiver.View(m.now+clientClock), &e) {
				drawn++
				switch {
				case s.scene[id] == nil:
					t.Fatalf("at %v entity %d is drawn, and has not appeared", m.now, id)
				case e.Class == rocketClass:
					rockets[id] = true
				case math.IsNaN(e.Values[ammoValue]) == (id == s.id):
					t.Fatalf("at %v player %d sees that %d has the ammunition %v", m.now, s.id, id, e.Values[ammoValue])
				}
			}
			if drawn != len(s.scene) {
				t.Fatalf("at %v the scene has %d objects, and %d are drawn", m.now, len(s.scene), drawn)
			}
		}
		m.play(15 * time.Second)
		if len(rockets) < 50 {
			t.Errorf("only %d rockets were drawn", len(rockets))
		}
	})
}

// A client aims at the middle of a running target as it is drawn, and not where it now is.
func TestShotsHitWhatTheClientSaw(t *testing.T) {
	for _, c := range []struct {
		name    string
		latency time.Duration
		allHit  bool
	}{
		{"a view that is new enough", 80 * time.Millisecond, true},
		{"a view that is too old", 300 * time.Millisecond, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := newMatch(t, 1, predictor.DefaultMTU, link.Config{Latency: c.latency, Jitter: 10 * time.Millisecond, Loss: 0.05})
			s := m.join("Ada")
			// A respawn would move the gun after the client had aimed it.
			m.onFrame = func(*seat) {
				for _, p := range m.server.world.players {
					p.health = maxHealth
				}
			}
			m.play(30 * time.Second)
			shots := count(m.news, func(n message) bool { return n.Kind == shotMessage && n.Player == s.id })
			hits := count(m.news, func(n message) bool { return n.Kind == hitMessage && n.Player == s.id })
			want := 0
			if c.allHit {
				want = shots
			}
			if shots < 10 || hits != want {
				t.Errorf("%d of %d shots hit, want %d", hits, shots, want)
			}
		})
	}
}

func TestUnderABudgetPlayersAreFresherThanRockets(t *testing.T) {
	m := newMatch(t, 48, wire.MinPacket, link.Config{})
	m.join("Ada")
	m.play(3 * time.Second)
	var age, samples [2]time.Duration // by class
	m.onFrame = func(s *seat) {
		for id, object := range s.scene {
			if sent, ok := s.receiver.Newest(id, new(wire.Entity)); ok {
				age[object.Class] += m.now - sent
				samples[object.Class]++
			}
		}
	}
	m.play(5 * time.Second)
	players, rockets := age[playerClass]/samples[playerClass], age[rocketClass]/samples[rocketClass]
	if 2*players >= rockets {
		t.Errorf("the newest state of a player is %v old on average, and that of a rocket %v", players, rockets)
	}
}

func TestServerRunsOnlyValidInputsAndOneATick(t *testing.T) {
	m := newMatch(t, 0, predictor.DefaultMTU, link.Config{})
	s := m.join("Ada")
	m.play(time.Second)
	p := m.player(s)
	send := func(inputs ...input) error {
		datagram, err := appendInputs([]byte{inputDatagram}, inputs)
		m.check(err)
		return m.server.receive(m.now, s.addr, datagram)
	}
	if send(input{Number: p.lastInput + 1, Aim: aim{Yaw: math.NaN()}}) == nil {
		t.Error("an aim of NaN was taken")
	}
	for range 100 {
		m.check(send(input{Number: p.lastInput + 1, Forward: 1}))
	}
	if ticks := uint32(m.now / tick); p.lastInput > ticks {
		t.Errorf("%d inputs ran in %d ticks", p.lastInput, ticks)
	}
}

func TestASilentClientsPlayerGoes(t *testing.T) {
	m := newMatch(t, 0, predictor.DefaultMTU, link.Config{})
	stays, leaves := m.join("Ada"), m.join("Bo")
	m.play(time.Second)
	if stays.scene[leaves.id] == nil {
		t.Fatal("the other player never appeared")
	}
	leaves.send = func([]byte) {}
	m.play(silence + time.Second)
	if stays.scene[leaves.id] != nil || len(m.server.clients) != 1 {
		t.Errorf("the scene has %d objects, and the server %d clients", len(stays.scene), len(m.server.clients))
	}
}

func hitOn(id uint64) func(message) bool {
	return func(m message) bool { return m.Kind == hitMessage && m.Target == id }
}

func count(messages []message, matches func(message) bool) int {
	n := 0
	for _, m := range messages {
		if matches(m) {
			n++
		}
	}
	return n
}
