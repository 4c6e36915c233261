package predictor_test

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mlreckon/mlreckon/internal/testkit/transcript"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/sim/link"
)

var rewrite = flag.Bool("update", false, "rewrite the golden snapshot packets, which needs a new format version")

const goldenSnapshots = "wire/testdata/snapshots.txt"

// A script writes down the inputs of a match's receiver.
type script struct {
	*match
	lines *[]string
}

func (s script) add(format string, args ...any) {
	*s.lines = append(*s.lines, fmt.Sprintf(format, args...))
}

func newScript(m *match, lines *[]string, about string, o wire.ReceiverOptions) script {
	s := script{m, lines}
	s.add("# %s", about)
	s.add("connect %d %d", o.ViewDelay.Microseconds(), o.MaxViewDelay.Microseconds())
	if model := m.config.Model; model != nil && model.ClientFile() != nil {
		s.add("model %x", model.ClientFile())
	}
	m.arrived = func(at time.Duration, packet []byte) { s.add("apply %d %x", at.Microseconds(), packet) }
	return s
}

// run plays some ticks, and has the client look on some of them.
func (s script) run(ticks, lookEvery int, step func()) {
	for range ticks {
		step()
		if s.tick%lookEvery == 0 {
			s.add("ack %d", s.now().Microseconds())
			s.add("look %d", (s.now() + s.config.Tick/3).Microseconds())
			s.add("newest %d", s.tick%3)
		}
	}
}

// goldenInputs returns the inputs of connections that between them use every part of the format.
func goldenInputs(t *testing.T) (lines []string) {
	t.Helper()
	for _, connect := range []func(*testing.T, *[]string){
		goldenStorm, goldenChain, goldenOddities, goldenOwner, goldenBudget, goldenClocks, goldenDamage, goldenSpawns, goldenTimeout,
	} {
		connect(t, &lines)
	}
	return lines
}

func goldenStorm(t *testing.T, lines *[]string) {
	cfg, net := arena(t), link.Config{Latency: 60 * ms, Jitter: 45 * ms, Loss: 0.1, Duplicate: 0.05}
	cfg.Model = engineDeltas(t)
	s := newScript(newMatch(t, cfg, net, 0), lines, "delta: spawns, removals and teleports; loss, reordering, duplicates and damage; a hitch; a timeout", wire.ReceiverOptions{})
	c := &crowd{rand.New(rand.NewPCG(2, 2)), map[uint64]float64{0: 0, 3: 0, 5: 0}, 6}
	note := s.arrived
	s.arrived = func(at time.Duration, packet []byte) {
		if s.tick%16 == 0 {
			note(at, packet[:len(packet)-1])
		}
		note(at, packet)
	}
	step := func() { s.step(c.observe(s.match)) }
	s.tick = 10_000
	s.run(70, 3, step)
	s.tick += 80
	s.run(12, 3, step)
	s.cutOff(net, func() { s.run(400, 130, step) })
	s.run(20, 2, step)
}

func goldenChain(t *testing.T, lines *[]string) {
	cfg := arena(t)
	cfg.Tick, cfg.Model, cfg.Axes = time.Second/60, fitted(t, 0), predictor.Unreal
	net := link.Config{Latency: 60 * ms, Jitter: 10 * ms, Loss: 0.05}
	s := newScript(newMatch(t, cfg, net, 4), lines, "a shipped model on a chain with parity, at uneven ticks; Unreal's axes; a capped delay", wire.ReceiverOptions{MaxViewDelay: 45 * ms})
	s.run(160, 16, func() { s.play(1, 4) })
	s.run(20, 5, func() {
		s.behind = time.Duration(s.tick%5) * 173 * time.Microsecond
		s.play(1, 4)
	})
}

func goldenOddities(t *testing.T, lines *[]string) {
	cfg := arena(t)
	cfg.Model, cfg.TeleportSpeed = fitted(t, 0), 1e18
	m := newMatch(t, cfg, link.Config{Latency: 10 * ms}, 0)
	s := newScript(m, lines, "a shipped model that meets rest, wild steps, an unknown angle and a change of class", wire.ReceiverOptions{})
	s.run(40, 2, func() {
		all := append(actors(3, s.tick), actor(4, 0), actor(5, s.tick))
		all[0].Facing = map[bool]float64{true: math.NaN(), false: 1}[s.tick < 12]
		if s.tick%8 == 7 {
			all[1].Pos.X += math.Pow(40, float64(s.tick/8+1))
		}
		if s.tick >= 20 {
			all[2] = actor(3, s.tick)
			all[2].ID = 2
		}
		s.step(all)
	})
}

func goldenOwner(t *testing.T, lines *[]string) {
	cfg := arena(t)
	cfg.Axes, cfg.NoChecksum, cfg.MTU = predictor.Unity, true, wire.MinPacket
	more, err := predictor.ParseFields("aim=owner:vector:0.5,ammo=owner:discrete,turret=rotation:1")
	if err != nil {
		t.Fatal(err)
	}
	cfg.Classes[ball].Fields = append(cfg.Classes[ball].Fields, more...)
	m := newMatch(t, cfg, link.Config{Latency: 110 * ms, Jitter: 30 * ms, Loss: 0.04}, 1)
	s := newScript(m, lines, "models in the stream, with a class that they lack; owned entities; messages; Unity's axes; no checksums", wire.ReceiverOptions{})
	step := func() {
		all := actors(8, s.tick+1)
		for i := range all {
			all[i] = inAxes(predictor.Unity, all[i])
			if t := float64(s.tick); all[i].Class == ball {
				all[i].Values = []float64{t, 2 * t, 7, float64(s.tick / 4), math.Sin(t / 9), 0.3, -0.2, math.Cos(t / 9)}
			}
		}
		if s.tick%7 == 0 {
			s.check(s.peer.Send(bytes.Repeat([]byte{byte(s.tick)}, s.tick%5*s.tick%8*60)))
		}
		s.step(all)
	}
	s.check(errors.Join(s.peer.Own(3), s.sender.SetModel(fitted(t, 0))))
	s.run(60, 12, step)
	s.check(s.peer.Own(7))
	s.run(30, 12, step)
	if stats := s.peer.Stats(); stats.OverDelta == 1 {
		t.Errorf("no model came into use: %+v", stats)
	}
}

func goldenBudget(t *testing.T, lines *[]string) {
	cfg := arena(t)
	cfg.Tick, cfg.MTU = 10*ms, wire.MinPacket
	m := newMatch(t, cfg, link.Config{Latency: 35 * ms, Jitter: 2 * ms, Loss: 0.03}, 3)
	s := newScript(m, lines, "several packets a tick, and then a budget so tight that bases leave the window; a fixed delay", wire.ReceiverOptions{ViewDelay: 30 * ms})
	s.check(s.peer.Own(2))
	s.run(20, 10, func() { s.play(1, 70) })
	s.budget = 46
	s.run(130, 150, func() { s.play(1, 70) })
}

func goldenClocks(t *testing.T, lines *[]string) {
	cfg, net := arena(t), link.Config{Latency: 20 * ms, Loss: 0.3}
	cfg.Axes = predictor.Godot
	s := newScript(newMatch(t, cfg, net, 5), lines, "fast spins under loss; a brief life; a pause; slow motion; Godot's axes", wire.ReceiverOptions{})
	spinners := func() []predictor.Observation {
		all := []predictor.Observation{actor(0, s.tick), actor(3, s.tick)}
		turned := s.gameTime().Seconds() * 8 * math.Pi
		all[0].Facing = turned
		all[1].Rotation.Z, all[1].Rotation.W = math.Sincos(turned / 2)
		return all
	}
	s.run(60, 1, func() { s.step(spinners()) })
	s.setLink(link.Config{Latency: 20 * ms}, 0)
	s.run(90, 10, func() {
		s.sender.Remove(1)
		if s.tick == 132 {
			s.step(append(spinners(), actor(1, 0)))
			return
		}
		s.step(spinners())
	})
	s.run(12, 3, func() { s.pause(actors(2, 0)) })
	s.run(70, 4, func() {
		s.behind += cfg.Tick / 2
		s.step(spinners())
	})
}

func goldenDamage(t *testing.T, lines *[]string) {
	m := newMatch(t, arena(t), link.Config{Latency: 10 * ms}, 0)
	s := newScript(m, lines, "damage that the checksum misses", wire.ReceiverOptions{})
	s.run(10, 10, func() { s.play(1, 2) })
	s.tolerant = true
	for _, damage := range []func([]byte){
		func(bytes []byte) { bytes[len(bytes)-2] ^= 1 },
		func(bytes []byte) { binary.LittleEndian.PutUint16(bytes, wire.Sequence(bytes)+200) },
	} {
		s.sent = func(packet []byte) {
			forge(packet, damage)
			s.sent = nil
		}
		s.run(60, 10, func() { s.play(1, 2) })
	}

	s = newScript(newMatch(t, arena(t), link.Config{}, 0), lines, "a fixed delay that is too long", wire.ReceiverOptions{ViewDelay: 4 * time.Second})
	s.run(2, 2, func() { s.play(1, 1) })
}

func goldenSpawns(t *testing.T, lines *[]string) {
	net := link.Config{Latency: 40 * ms}
	s := newScript(newMatch(t, galleryConfig(t), net, 0), lines, "spawns beside others, with ids that pass 2^64; parity in four parts; rockets with one snapshot", wire.ReceiverOptions{})
	g := gallery{id: func(n int) uint64 {
		const firstPastTheEnd = 40
		if n == firstPastTheEnd+1 { // which would be the walker's
			return hashedID(n)
		}
		return uint64(n - firstPastTheEnd)
	}}
	step := func() { g.step(s.match) }
	s.run(79, 13, step)
	for _, lost := range []int{1, 2, 1} {
		s.run(14, 1, step)
		s.drops = true
		s.run(lost, 1, step)
		s.drops = false
	}
	s.run(12, 2, step)

	cfg := galleryConfig(t)
	cfg.Model = engineDeltas(t)
	s = newScript(newMatch(t, cfg, net, 0), lines, "origins that have gone since the acknowledged base", wire.ReceiverOptions{})
	s.run(24, 12, step)
}

func goldenTimeout(t *testing.T, lines *[]string) {
	cfg, net := arena(t), link.Config{Latency: 10 * ms}
	cfg.Tick, cfg.Heartbeat = 10*ms, 100*ms
	s := newScript(newMatch(t, cfg, net, 0), lines, "a timeout, and then packets with room for only some entities", wire.ReceiverOptions{})
	step := func() { s.play(1, 12) }
	s.run(10, 10, step)
	s.cutOff(net, func() { s.run(150, 160, step) })
	s.budget = 70
	s.run(12, 4, step)
}

// forge changes a packet that has a checksum of two bytes, and mends that.
func forge(packet []byte, change func(bytes []byte)) {
	bytes, sum := packet[:len(packet)-2], packet[len(packet)-2:]
	id := binary.LittleEndian.Uint16(sum) ^ uint16(crc32.ChecksumIEEE(bytes))
	change(bytes)
	binary.LittleEndian.PutUint16(sum, id^uint16(crc32.ChecksumIEEE(bytes)))
}

func goldenLines(tb testing.TB) (text string, lines []string) {
	tb.Helper()
	file, err := os.ReadFile(goldenSnapshots)
	if err != nil {
		tb.Fatal(err)
	}
	return string(file), strings.Split(string(file), "\n")
}

// TestGoldenSnapshots pins what stored packets decode to, and what is drawn of them to the last bit.
func TestGoldenSnapshots(t *testing.T) {
	replay := func(lines []string) string {
		var text strings.Builder
		w := transcript.NewWriter(&text)
		for _, line := range lines {
			if err := w.Replay(line); err != nil {
				t.Fatal(err)
			}
		}
		return text.String()
	}
	if *rewrite {
		if err := os.WriteFile(goldenSnapshots, []byte(replay(goldenInputs(t))), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, lines := goldenLines(t)
	if diff := cmp.Diff(want, replay(lines)); diff != "" {
		t.Errorf("the format changed (-want +got):\n%s", diff)
	}
}

// FuzzSnapshots changes one packet of the golden connection that has no checksums, so as to reach the decoders.
func FuzzSnapshots(f *testing.F) {
	text, _ := goldenLines(f)
	_, connection, _ := strings.Cut(text, "no checksums\n")
	connection, _, _ = strings.Cut(connection, "\n#")
	var packets [][]byte
	for line := range strings.Lines(connection) {
		if words := strings.Fields(line); words[0] == "apply" {
			packet, _ := hex.DecodeString(words[2])
			packets = append(packets, packet)
		}
	}
	for i := 0; i < len(packets); i += 7 {
		f.Add(uint8(i), packets[i][:len(packets[i])-1], int64(i))
	}
	f.Fuzz(func(t *testing.T, which uint8, changed []byte, now int64) {
		r := wire.NewReceiver(wire.ReceiverOptions{})
		for i, packet := range packets[:min(int(which)+9, len(packets))] {
			at := time.Duration(i) * fastTick
			if i == int(which) {
				packet, at = slices.Clone(changed), time.Duration(now)
			}
			_ = r.Apply(at, packet)
			_ = slices.Collect(r.Events(r.View(at)))
			for id, pose := range r.All(at) {
				if sum := pose.Pos.X + pose.Pos.Y + pose.Pos.Z; math.IsNaN(sum) || math.IsInf(sum, 0) {
					t.Errorf("entity %d is at %v", id, pose.Pos)
				}
			}
		}
	})
}
