package predictor_test

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/sim/link"
	"github.com/mlreckon/mlreckon/trace"
)

// These tests hold what snapshots cost on real links.

const sixtyHertz = time.Second / 60

var realLink = link.Config{Latency: 50 * ms, Jitter: 5 * ms, Loss: 0.02}

// wanderers are synthetic avatars whose movement is hard to foresee far ahead, as people's is.
func wanderers(n uint64, tick int) (all []predictor.Observation) {
	for id := range n {
		t := float64(tick)/9 + float64(id)
		all = append(all, predictor.Observation{ID: id, Pos: trace.Toward(t).Scale(60).Add(trace.Toward(0.37 * t).Scale(200))})
	}
	return all
}

// cost plays wanderers for a time, and returns the payload for each avatar that was sent.
func (m *match) cost(length time.Duration, n uint64) float64 {
	before := m.peer.Stats()
	for range length / m.config.Tick {
		m.step(wanderers(n, m.tick))
	}
	after := m.peer.Stats()
	return float64(after.Payload-before.Payload) / float64(after.Updates-before.Updates)
}

func TestTheChainIsUsedOnlyWhereItPaysAndHolds(t *testing.T) {
	bursty, jittery := realLink, realLink
	bursty.Burst, jittery.Jitter = 3, 45*ms
	cfg := declare(t, sixtyHertz, "pos=1")
	engine := cfg
	engine.Model = engineDeltas(t)
	for _, acks := range []ackKind{ourAcks, ownAcks} {
		m, baseline := newMatchWith(t, cfg, realLink, 1, acks), newMatchWith(t, engine, realLink, 1, acks)
		for _, spell := range []struct {
			name        string
			net         link.Config
			least, most float64 // over acknowledged bases
		}{
			{"some loss", realLink, 0.5, 0.75},
			{"runs of loss", bursty, 0.97, 1.03},
			{"some loss again", realLink, 0.5, 0.75},
			{"jitter of several ticks", jittery, 0.97, 1.03},
			{"no loss", link.Config{Latency: 50 * ms}, 0.3, 0.5},
		} {
			var costs []float64
			for _, m := range []*match{m, baseline} {
				m.setLink(spell.net, 2)
				m.cost(70*time.Second, 12)
				costs = append(costs, m.cost(10*time.Second, 12))
			}
			if ratio := costs[0] / costs[1]; ratio < spell.least || ratio > spell.most {
				t.Errorf("%s, with %s: the payload is %.2f of that with acknowledged bases", spell.name, acks, ratio)
			}
		}
	}
}

func TestALinkThatTurnsBadLeavesTheReceiverInStep(t *testing.T) {
	for _, period := range []time.Duration{sixtyHertz, 50 * ms, 100 * ms} {
		for seed := range uint64(20) {
			m := newMatch(t, declare(t, period, "pos=1"), link.Config{Latency: 30 * ms}, seed)
			m.cost(10*time.Second, 12)
			m.setLink(link.Config{Latency: 300 * ms, Loss: 0.3}, seed)
			m.cost(10*time.Second, 12) // The match fails the test if a packet is refused.
		}
	}
}

func TestHeadersAndAcksAreShort(t *testing.T) {
	for _, c := range []struct {
		name       string
		model      *predictor.Model
		noChecksum bool
		jitter     time.Duration
		most       float64
	}{
		{"a chain", nil, false, 0, 6},
		{"acknowledged bases", engineDeltas(t), false, 0, 6},
		{"no checksum", nil, true, 0, 4},
		{"uneven ticks", nil, false, 2 * ms, 7},
		{"uneven ticks and acknowledged bases", engineDeltas(t), true, 2 * ms, 5},
	} {
		cfg := declare(t, sixtyHertz, "pos=1")
		cfg.Model, cfg.NoChecksum = c.model, c.noChecksum
		m := newMatch(t, cfg, realLink, 0)
		m.mute = true
		acks, ackBytes := 0, 0
		for range 6000 {
			m.behind = time.Duration(math.Mod(float64(m.tick*m.tick)*math.Phi, 1) * float64(c.jitter))
			m.step(wanderers(10, m.tick))
			if ack := m.receiver.AppendAck(nil, m.now()); len(ack) > 0 {
				m.up.Send(m.now(), ack)
				acks, ackBytes = acks+1, ackBytes+len(ack)
			}
		}
		stats := m.peer.Stats()
		header, ack := float64(stats.Bytes-stats.Payload)/float64(stats.Packets), float64(ackBytes)/float64(acks)
		if header > c.most || ack > 5 {
			t.Errorf("%s: a header has %.2f bytes, and an ack %.2f", c.name, header, ack)
		}
	}
}

func TestALargeWorldReturnsToItsCostAfterAnOutage(t *testing.T) {
	const entities = 1200
	net := link.Config{Latency: 125 * ms}
	for _, budget := range []int{math.MaxInt, 150} {
		cfg := declare(t, sixtyHertz, "pos=1")
		cfg.MTU = wire.MinPacket
		m := newMatch(t, cfg, net, 0)
		m.cost(time.Second, entities)
		m.budget = budget
		m.cost(4*time.Second, entities)
		before := m.cost(2*time.Second, entities)
		m.cutOff(net, func() { m.cost(2*time.Second, entities) })
		m.cost(5*time.Second, entities)
		after := m.cost(2*time.Second, entities)
		m.join()
		m.setLink(net, 0)
		m.cost(5*time.Second, entities)
		if joined := m.cost(2*time.Second, entities); max(after, joined) > 1.1*before {
			t.Errorf("with a budget of %d an entity cost %.2f bytes, %.2f after an outage, and %.2f for a new client", budget, before, after, joined)
		}
	}
}

func TestDamageThatTheChecksumMissesIsMendedWithinSeconds(t *testing.T) {
	for _, acks := range []ackKind{ourAcks, ownAcks} {
		for bit := range 8 * 24 {
			m := newMatchWith(t, arena(t), link.Config{Latency: 110 * ms}, 0, acks)
			m.play(30, 8)
			m.tolerant = true
			m.sent = func(packet []byte) {
				forge(packet, func(bytes []byte) { bytes[bit/8] ^= 1 << (bit % 8) })
				m.sent = nil
			}
			m.play(int(6*time.Second/fastTick), 8)
			m.wantInStep(8)
			for id, e := range m.drawn(wire.View{Time: m.now() - 10*fastTick}) {
				wantRounded(t, e, actor(id, m.tick-10))
			}
		}
	}
}

func TestADamagedAckLosesNoMessage(t *testing.T) {
	m := newMatch(t, arena(t), link.Config{}, 0)
	m.play(10, 2)
	m.mute = true
	m.play(1, 2)
	ack := m.receiver.AppendAck(nil, m.now())
	m.check(m.peer.Send([]byte("lost")))
	m.cutOff(link.Config{}, func() { m.play(1, 2) })
	binary.LittleEndian.PutUint16(ack, binary.LittleEndian.Uint16(ack)+1) // so that it names the lost packet
	m.check(m.peer.Ack(m.now(), ack))

	m.mute, m.tolerant = false, true
	m.check(m.peer.Send([]byte("next")))
	m.play(100, 2)
	if got := m.events(); !slices.Contains(got, "lost at 12") || !slices.Contains(got, "next at 13") {
		t.Errorf("got %q", got)
	}
}

func TestAcksMayUseAClockThatRanOnInAPause(t *testing.T) {
	m := newMatch(t, arena(t), link.Config{Latency: 50 * ms}, 0)
	m.mute = true
	for m.tick < 400 {
		if m.tick/100 == 1 {
			m.pause(nil)
		} else {
			m.play(1, 2)
		}
		if ack := m.receiver.AppendAck(nil, m.now()); len(ack) > 0 {
			m.check(m.peer.Ack(m.now(), ack))
		}
	}
	if got := m.peer.Stats().RoundTrip; got != 50*ms {
		t.Errorf("the round trip is put at %v", got)
	}
}

func TestALostSpawnIsSoonSentAgainUnderABudget(t *testing.T) {
	const entities = 1000
	net := link.Config{Latency: 30 * ms}
	m := newMatch(t, declare(t, fastTick, "pos=1"), net, 0)
	m.cost(time.Second, entities)
	m.budget = 100
	m.cost(2*time.Second, entities)
	m.cutOff(net, func() { m.cost(fastTick, entities+1) })
	m.cost(time.Second/2, entities+1)
	if _, ok := m.receiver.Newest(entities, new(wire.Entity)); !ok {
		t.Error("it has not arrived")
	}
}

func TestModelsMayBeSwappedInAnyOrder(t *testing.T) {
	a, b, c := fitted(t, 0), fitted(t, 1), fitted(t, 2)
	net := link.Config{Latency: 50 * ms, Jitter: 60 * ms, Loss: 0.05}
	for _, acks := range ackKinds {
		for name, swaps := range map[string]struct {
			shipped, order []*predictor.Model
			ticks          int
		}{
			"back to the shipped one":    {[]*predictor.Model{a}, []*predictor.Model{a, nil, b, nil, c, a}, 200},
			"three shipped":              {[]*predictor.Model{a, b, c}, []*predictor.Model{c, nil, b, nil, a}, 50},
			"in the midst of a download": {nil, []*predictor.Model{b, nil, c, nil, b}, 15},
		} {
			cfg := arena(t)
			cfg.MTU = wire.MinPacket
			m := newMatchWith(t, cfg, net, 1, acks)
			for _, model := range swaps.shipped {
				m.ship(model)
			}
			for _, model := range swaps.order {
				m.check(m.sender.SetModel(model))
				m.play(swaps.ticks, 12)
			}
			m.play(600, 12)
			m.wantInStep(12)
			if stats := m.peer.Stats(); stats.OverDelta > 0.8 || (stats.ModelBytes == 0) != (len(swaps.shipped) == 3) {
				t.Errorf("%s, with %s: got %+v", name, acks, stats)
			}
		}
	}
}

func TestADownloadGoesOnAfterAnOutage(t *testing.T) {
	net, model := link.Config{Latency: 30 * ms}, fitted(t, 0)
	size := int64(len(model.ClientFile()))
	for _, acks := range []ackKind{ourAcks, ownAcks} {
		m := newMatchWith(t, arena(t), net, 0, acks)
		m.budget = 120
		m.check(m.sender.SetModel(model))
		for m.peer.Stats().ModelBytes < size/2 && m.tick < 2000 {
			m.play(1, 8)
		}
		m.cutOff(net, func() { m.play(60, 8) })
		m.play(2, 8)
		atItsEnd := m.peer.Stats().ModelBytes
		m.budget = math.MaxInt
		m.play(600, 8)
		if stats := m.peer.Stats(); stats.OverDelta > 0.8 || stats.ModelBytes-atItsEnd > 3*size/4 {
			t.Errorf("with %s, a model of %d bytes took %d by the end of the outage, and then %+v", acks, size, atItsEnd, stats)
		}
	}
}

func TestAModelIsSentOnlyIfItPaysBack(t *testing.T) {
	model := fitted(t, 0)
	m := newMatch(t, arena(t), link.Config{}, 0)
	m.check(m.sender.SetModel(model))
	m.peer.SetRelevant(nil)
	m.play(200, 12)
	if stats := m.peer.Stats(); stats.ModelBytes > 0 {
		t.Errorf("a peer that sees nobody was sent a model: %+v", stats)
	}
	m.peer.SetRelevant(ids(12))
	m.play(200, 12)
	if stats := m.peer.Stats(); stats.ModelBytes == 0 {
		t.Errorf("a peer that sees everyone was not: %+v", stats)
	}
}

func TestASilentPeerIsSentLittle(t *testing.T) {
	m := newMatch(t, arena(t), link.Config{}, 0)
	m.play(20, 4)
	m.mute = true
	m.play(60, 4)
	before := m.peer.Stats().Packets
	m.play(200, 4)
	if packets := m.peer.Stats().Packets - before; packets != 40 {
		t.Errorf("it was sent %d packets in ten seconds", packets)
	}
}

func TestAcksPutOffTheRefresh(t *testing.T) {
	m := newMatch(t, arena(t), link.Config{}, 0)
	m.play(5, 4)
	var sizes []int
	m.sent = func(packet []byte) { sizes = append(sizes, len(packet)) }
	m.play(2500, 4)
	first := m.sender.Join()
	m.play(1, 4)
	if whole := len(first.AppendPacket(nil, math.MaxInt)) - 150; slices.Max(sizes) >= whole { // which is about the schema's size
		t.Errorf("a packet has %d bytes, as one with every entity whole has %d", slices.Max(sizes), whole)
	}
}

func TestSlotsAreReused(t *testing.T) {
	m := newMatch(t, declare(t, fastTick, "pos=1"), link.Config{Latency: 30 * ms}, 0)
	churn := func(ticks int) int64 {
		before := m.peer.Stats().Payload
		for range ticks {
			m.sender.Remove(uint64(1<<20 + m.tick - 1))
			m.step([]predictor.Observation{{ID: uint64(1<<20 + m.tick)}})
		}
		return m.peer.Stats().Payload - before
	}
	churn(200)
	early := churn(500)
	churn(5000)
	if late := churn(500); late > early+early/50 {
		t.Errorf("the same churn took %d bytes at first, and later %d", early, late)
	}
}
